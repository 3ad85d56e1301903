/* One executable or library, and what has been loaded of it so far. Not for two threads at once. */
#ifndef SYMBOLS_MODULE_H
#define SYMBOLS_MODULE_H

#include "symbols/debug_info.h"
#include "symbols/symbol_index.h"
#include "symbols/xray_map.h"

typedef struct module {
  xh_module facts;
  uint32_t index;
  elf_file *file;         /* NULL for a YAML map, a listing, or a file that is not at hand */
  elf_file *debug_file;   /* NULL if there is none, or it has not been looked for */
  char *listing;          /* the text of an nm listing */
  char *changed_build_id; /* of the file at the recorded path, until the user has been told */
  bool is_yaml_map;
  bool has_sought_debug_file;
  bool has_loaded_symbols;
  bool has_loaded_map;
  bool has_loaded_debug;
  symbol_index symbols;
  XH_VECTOR(xh_extent) extents;
  xray_map map;
  debug_info *debug;
} module;

/* Fills in a zeroed module from a file that the user named, whose kind its content tells. */
bool module_read_given(module *given, const char *path, failure *error);
void module_destroy(module *doomed);

bool module_has_xray_map(const module *owner);
/* Reads well after the file's name. */
const char *module_why_no_xray_map(const module *owner);
/* NULL after a failure. */
const xray_map *module_xray_map(module *owner, failure *error);
/* Never NULL. */
const symbol_index *module_symbols(module *owner);
/* Each is NULL if it has none. */
const elf_file *module_debug_file(module *owner);
debug_info *module_debug_info(module *owner);
/* The symbol of a sled's function, or NULL. */
const code_symbol *module_symbol_of_sled(module *owner, const xray_sled *sled);
bool module_find_symbol(module *owner, const char *name, uint64_t *address);
/* Of xh_extent and xh_segment. */
xh_array module_extents(module *owner);
xh_array module_segments(module *owner);

#endif
