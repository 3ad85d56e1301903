// The part of symbols.h that is about modules.
#include "symbols/symbol_table.h"

// Takes the lock. NULL if there is no such module.
static module *lock_module(symbols *table, uint32_t index) {
  pthread_mutex_lock(&table->lock);
  return module_list_at(&table->modules, index);
}

static xh_array unlock_with(symbols *table, xh_array answer) {
  pthread_mutex_unlock(&table->lock);
  return answer;
}

#define NO_ITEMS(type) xh_array_of(NULL, 0, sizeof(type))

uint32_t symbols_recorded_module(symbols *table, const char *path, const char *build_id,
                                 bool is_strict, failure *error) {
  pthread_mutex_lock(&table->lock);
  const module *found = module_list_recorded(&table->modules, path, build_id, is_strict, error);
  pthread_mutex_unlock(&table->lock);
  return found ? found->index : 0;
}

uint32_t symbols_module_limit(symbols *table) {
  pthread_mutex_lock(&table->lock);
  size_t count = table->modules.all.count;
  pthread_mutex_unlock(&table->lock);
  return (uint32_t)count + 1;
}

const xh_module *symbols_module(symbols *table, uint32_t module_index) {
  const module *owner = lock_module(table, module_index);
  pthread_mutex_unlock(&table->lock);
  return owner ? &owner->facts : NULL;
}

xh_array symbols_segments(symbols *table, uint32_t module_index) {
  module *owner = lock_module(table, module_index);
  return unlock_with(table, owner ? module_segments(owner) : NO_ITEMS(xh_segment));
}

xh_array symbols_code_sections(symbols *table, uint32_t module_index) {
  const module *owner = lock_module(table, module_index);
  return unlock_with(table,
                     owner && owner->file ? XH_VIEW(owner->file->sections) : NO_ITEMS(xh_extent));
}

xh_array symbols_code_symbols(symbols *table, uint32_t module_index) {
  module *owner = lock_module(table, module_index);
  return unlock_with(table, owner ? module_extents(owner) : NO_ITEMS(xh_extent));
}

bool symbols_find_symbol(symbols *table, uint32_t module_index, const char *symbol,
                         uint64_t *address) {
  module *owner = lock_module(table, module_index);
  bool is_found = owner && module_find_symbol(owner, symbol, address);
  pthread_mutex_unlock(&table->lock);
  return is_found;
}

xh_array symbols_inline_stack(symbols *table, uint32_t module_index, uint64_t address,
                              uint64_t *end) {
  module *owner = lock_module(table, module_index);
  debug_info *debug = owner ? module_debug_info(owner) : NULL;
  *end = UINT64_MAX;
  return unlock_with(table, debug ? debug_info_inline_stack(debug, address, end)
                                  : NO_ITEMS(xh_inline_frame));
}
