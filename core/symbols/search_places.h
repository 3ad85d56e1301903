/* Where a recorded file, or a debug file, is looked for. Nothing changes it once the folders are
 * added, so any thread may search. A zeroed one knows this machine alone. */
#ifndef SYMBOLS_SEARCH_PLACES_H
#define SYMBOLS_SEARCH_PLACES_H

#include "base/arena.h"
#include "symbols/elf_file.h"

#include <limits.h>

typedef struct found_path {
  const char *name; /* its last part */
  const char *path;
} found_path;

typedef struct search_places {
  const char *symfs; /* stands for the recorded machine's root, or NULL */
  XH_VECTOR(const char *) folders;
  XH_VECTOR(found_path) files; /* all that lie below the folders, by name and then path */
  arena text;
} search_places;

bool search_places_add_folder(search_places *places, const char *folder, failure *error);
void search_places_deinit(search_places *places);

/* Of found_path: the files of this base name below the folders. */
xh_array search_places_named(const search_places *places, const char *name);

/* Spells the path of `leaf`, such as "/elf", in the entry for an id in one of the caches that perf
 * fills. False if there are no more caches than `rank`. */
bool search_places_in_cache(const search_places *places, size_t rank, const char *build_id,
                            const char *leaf, char path[PATH_MAX]);

/* The file with the code that was recorded, or NULL. Either of `path` and `build_id` may be NULL.
 * If another build lies at the path, `*other_id` is set to its id, for the caller to free. */
elf_file *binary_find(const search_places *places, const char *path, const char *build_id,
                      char **other_id);

/* Whether `debug` belongs to `file`, by build id or by the checksum in its .gnu_debuglink. */
bool debug_file_fits(const elf_file *file, const elf_file *debug);
/* Looks where GDB and perf do. NULL if there is none. */
elf_file *debug_file_find(const search_places *places, const elf_file *file);

#endif
