/* What the files of a module hold. Each part is loaded when it is first asked for, and then stays
 * as it is. Several modules, also of different analyses, may have the same contents. Any thread may
 * call the functions, and one that loads makes only those wait that want the same contents. */
#ifndef SYMBOLS_CONTENTS_H
#define SYMBOLS_CONTENTS_H

#include "symbols/debug_info.h"
#include "symbols/listings.h"
#include "symbols/search_places.h"
#include "symbols/xray_map.h"

#include <pthread.h>
#include <stdatomic.h>

typedef enum contents_kind {
  CONTENTS_ELF,
  CONTENTS_YAML_MAP,
  CONTENTS_LISTING,      /* from nm, or kallsyms */
  CONTENTS_LISTING_PART, /* the symbols of one kernel module, from 0 at the start of its code */
  CONTENTS_JIT,
} contents_kind;

typedef struct contents {
  /* These never change once a second thread may see them. */
  contents_kind kind;
  elf_file *file; /* NULL unless it is ELF; its `elf` needs the lock */
  const search_places *places;
  const char *listing_path; /* of one that is read when it is needed */
  struct {
    struct contents *whole;
    const char *name;
    uint64_t address; /* in `whole`; 0 if unknown */
  } part;
  bool has_xray_map;

  pthread_mutex_t lock;
  atomic_bool has_loaded_symbols;
  atomic_bool has_loaded_map;
  bool has_sought_debug_file;
  bool has_loaded_plt;
  bool has_loaded_debug;
  elf_file *debug_file;
  elf_file *mini_debug_file;
  file_text text;
  unpacked_sections unpacked;
  arena kept;
  symbol_index symbols;
  symbol_names names;
  listing_parts parts;
  symbol_index plt;
  XH_VECTOR(xh_extent) extents;
  xray_map map;
  debug_info *debug;
} contents;

/* Each is NULL when memory runs out. The second takes the file over, even then. */
contents *contents_create(contents_kind kind);
contents *contents_of_elf(elf_file *file, const search_places *places);
/* Of a file that the user named, whose kind its bytes tell. NULL after a failure. */
contents *contents_read_given(const char *path, const search_places *places, failure *error);
void contents_destroy(contents *doomed);

/* From here on, NULL stands for contents with nothing in them. */

/* NULL after a failure. */
const xray_map *contents_xray_map(contents *held, failure *error);
/* NULL if it has none. */
const elf_file *contents_debug_file(contents *held);
/* As the functions of xh_symbols_service. */
xh_array contents_section(contents *held, const char *name);
xh_array contents_inline_stack(contents *held, uint64_t address, uint64_t *end);
const char *contents_why_no_lines(contents *held);
/* The line of the function that occupies the addresses from `start` up to `end`. */
bool contents_function_line(contents *held, uint64_t start, uint64_t end, xh_source_line *line);

/* Never NULL. */
const symbol_index *contents_symbols(contents *held);
/* Each is NULL if there is none. The first also knows the entries of the PLT. */
const code_symbol *contents_symbol_at(contents *held, uint64_t address);
const code_symbol *contents_last_named(contents *held, const char *name);
bool contents_find_symbol(contents *held, const char *name, uint64_t *address);
/* Of xh_extent. */
xh_array contents_extents(contents *held);

#endif
