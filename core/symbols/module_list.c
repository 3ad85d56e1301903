#include "symbols/module_list.h"

#include "base/limits.h"

module *module_list_at(const module_list *list, uint32_t index) {
  return index && index <= list->all.count ? list->all.items[index - 1] : NULL;
}

module *module_list_append(module_list *list, const char *path, contents *held, failure *error) {
  if (list->all.count + 1 >= MAX_MODULES) {
    (void)fail(error, "more than %d binaries and libraries", MAX_MODULES - 1);
    return NULL;
  }
  const char *kept = xh_strings_keep(&list->texts, path);
  module *added = kept ? calloc(1, sizeof *added) : NULL;
  if (!added || !XH_PUSH(list->all, added)) {
    free(added);
    (void)fail_memory(error);
    return NULL;
  }
  added->facts = (xh_module){.size = sizeof added->facts, .path = kept, .name = basename(kept)};
  added->index = (uint32_t)list->all.count;
  added->contents = held;
  return added;
}

contents *module_list_own(module_list *list, contents *held, failure *error) {
  if (held && XH_PUSH(list->owned, held))
    return held;
  contents_destroy(held);
  (void)fail_memory(error);
  return NULL;
}

bool module_list_copy_given(module_list *list, const module_list *given, failure *error) {
  list->places = given->places;
  for (size_t i = 0; i < given->given_count; i++) {
    const module *original = given->all.items[i];
    module *copy = module_list_append(list, original->facts.path, original->contents, error);
    if (!copy)
      return false;
    copy->facts = original->facts;
  }
  list->given_count = given->given_count;
  for (size_t object = 0; object < XRAY_OBJECT_COUNT; object++)
    if (given->objects[object])
      list->objects[object] = module_list_at(list, given->objects[object]->index);
  return true;
}

static bool add_listed(contents *held, xh_array symbols, failure *error) {
  XH_EACH (xh_extent, symbol, symbols) {
    size_t length = symbol->name ? strnlen(symbol->name, MAX_NAME_BYTES + 1) : 0;
    if (!length || length > MAX_NAME_BYTES)
      return fail(error, "a listed function's name is empty, or longer than %d bytes",
                  MAX_NAME_BYTES);
    const char *name = arena_copy(&held->kept, symbol->name, length + 1);
    if (!name || !symbol_index_add(&held->symbols, name, symbol->address,
                                   symbol->code_size ? symbol->code_size : 1, symbol->address))
      return fail_memory(error);
  }
  held->has_loaded_symbols = true;
  return symbol_index_complete_layers(&held->symbols) || fail_memory(error);
}

module *module_list_listed(module_list *list, const char *name, xh_array symbols, failure *error) {
  contents *held = module_list_own(list, contents_create(CONTENTS_JIT), error);
  module *added =
      held && add_listed(held, symbols, error) ? module_list_append(list, name, held, error) : NULL;
  if (added)
    added->facts.flags = XH_MODULE_RECORDED;
  return added;
}

void module_list_deinit(module_list *list) {
  for (size_t i = 0; i < list->all.count; i++)
    module_destroy(list->all.items[i]);
  free(list->all.items);
  for (size_t i = 0; i < list->owned.count; i++)
    contents_destroy(list->owned.items[i]);
  free(list->owned.items);
  search_places_deinit(&list->own_places);
  xh_strings_deinit(&list->texts);
  xh_map_deinit(&list->by_identity);
}
