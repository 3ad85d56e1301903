/* One executable or library, as one analysis knows it. Not for two threads at once. */
#ifndef SYMBOLS_MODULE_H
#define SYMBOLS_MODULE_H

#include "symbols/contents.h"

/* What stands in the way of a module's names. */
typedef enum name_trouble {
  TROUBLE_NONE,
  TROUBLE_NO_KERNEL,
  TROUBLE_HIDDEN_KERNEL,
  TROUBLE_UNPLACED_KERNEL,
  TROUBLE_NO_KERNEL_MODULE,
} name_trouble;

typedef struct module {
  xh_module facts;
  uint32_t index;
  contents *contents;     /* NULL while nothing is at hand; a list of modules owns it */
  name_trouble trouble;   /* if it has no contents */
  char *changed_build_id; /* of the file at the recorded path, until the user has been told */
} module;

void module_destroy(module *doomed);

/* NULL unless an ELF file is at hand. */
static inline const elf_file *module_elf(const module *owner) {
  return owner && owner->contents ? owner->contents->file : NULL;
}

static inline bool module_is(const module *owner, contents_kind kind) {
  return owner->contents && owner->contents->kind == kind;
}

static inline bool module_has_xray_map(const module *owner) {
  return owner->contents && owner->contents->has_xray_map;
}

/* Reads well after the file's name. */
const char *module_why_no_xray_map(const module *owner);
/* NULL after a failure. */
const xray_map *module_xray_map(module *owner, failure *error);
/* The symbol of a sled's function, or NULL. */
const code_symbol *module_symbol_of_sled(module *owner, const xray_sled *sled);
/* Its contents, for a caller that is about to use them. NULL if `owner` is. */
contents *module_use(module *owner);

#endif
