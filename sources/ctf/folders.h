/* Finds the traces in a session folder. A trace is a folder with a file named `metadata`. */
#ifndef CTF_FOLDERS_H
#define CTF_FOLDERS_H

#include <dirent.h>
#include <xhost/kit/vector.h>

typedef XH_VECTOR(char *) path_list;

/* NULL when memory runs out. The caller frees it. */
char *join_path(const char *folder, const char *name);
/* As scandir: the entries that are not hidden, by name. Free them with free_entries. */
int list_folder(const char *path, struct dirent ***entries);
void free_entries(struct dirent **entries, int count);

/* Whether the bytes begin a metadata file, one that comes in packets, or a stream file. */
bool is_metadata(const uint8_t *head, size_t size);
bool is_metadata_packet(const uint8_t *head, size_t size, bool *swaps_bytes);
bool is_stream(const uint8_t *head, size_t size, bool *swaps_bytes);

/* Adds the traces at or below `path`, by name, until there are `most`. False when memory runs out.
 */
bool find_traces(const char *path, size_t most, path_list *traces);
/* Takes over `path`. False if that is NULL, or memory runs out. */
bool path_list_take(path_list *paths, char *path);
void path_list_deinit(path_list *paths);

#endif
