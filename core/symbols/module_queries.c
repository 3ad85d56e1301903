// The part of symbols.h that is about modules.
#include "symbols/symbol_table.h"

// Takes the lock. NULL if there is no such module.
static module *lock_module(struct symbols *symbols, uint32_t index) {
  pthread_mutex_lock(&symbols->lock);
  return module_list_at(&symbols->modules, index);
}

static xh_array unlock_with(struct symbols *symbols, xh_array answer) {
  pthread_mutex_unlock(&symbols->lock);
  return answer;
}

#define NO_ITEMS(type) xh_array_of(NULL, 0, sizeof(type))

uint32_t symbols_recorded_module(struct symbols *symbols, const char *path, const char *build_id,
                                 bool is_strict, failure *error) {
  pthread_mutex_lock(&symbols->lock);
  const module *found = module_list_recorded(&symbols->modules, path, build_id, is_strict, error);
  pthread_mutex_unlock(&symbols->lock);
  return found ? found->index : 0;
}

uint32_t symbols_module_limit(struct symbols *symbols) {
  pthread_mutex_lock(&symbols->lock);
  size_t count = symbols->modules.all.count;
  pthread_mutex_unlock(&symbols->lock);
  return (uint32_t)count + 1;
}

const xh_module *symbols_module(struct symbols *symbols, uint32_t module_index) {
  const module *owner = lock_module(symbols, module_index);
  pthread_mutex_unlock(&symbols->lock);
  return owner ? &owner->facts : NULL;
}

xh_array symbols_segments(struct symbols *symbols, uint32_t module_index) {
  module *owner = lock_module(symbols, module_index);
  return unlock_with(symbols, owner ? module_segments(owner) : NO_ITEMS(xh_segment));
}

const char *symbols_module_file(struct symbols *symbols, uint32_t module_index, uint32_t which) {
  module *owner = lock_module(symbols, module_index);
  const elf_file *file = !owner                  ? NULL
                         : which == XH_FILE_CODE ? owner->file
                                                 : module_debug_file(owner);
  pthread_mutex_unlock(&symbols->lock);
  return file ? file->path : NULL;
}

xh_array symbols_code_sections(struct symbols *symbols, uint32_t module_index) {
  const module *owner = lock_module(symbols, module_index);
  return unlock_with(symbols,
                     owner && owner->file ? XH_VIEW(owner->file->sections) : NO_ITEMS(xh_extent));
}

xh_array symbols_code_symbols(struct symbols *symbols, uint32_t module_index) {
  module *owner = lock_module(symbols, module_index);
  return unlock_with(symbols, owner ? module_extents(owner) : NO_ITEMS(xh_extent));
}

bool symbols_find_symbol(struct symbols *symbols, uint32_t module_index, const char *symbol,
                         uint64_t *address) {
  module *owner = lock_module(symbols, module_index);
  bool is_found = owner && module_find_symbol(owner, symbol, address);
  pthread_mutex_unlock(&symbols->lock);
  return is_found;
}

xh_array symbols_inline_stack(struct symbols *symbols, uint32_t module_index, uint64_t address,
                              uint64_t *end) {
  module *owner = lock_module(symbols, module_index);
  debug_info *debug = owner ? module_debug_info(owner) : NULL;
  *end = UINT64_MAX;
  return unlock_with(symbols, debug ? debug_info_inline_stack(debug, address, end)
                                    : NO_ITEMS(xh_inline_frame));
}
