#include "symbols/function_list.h"

void function_list_deinit(function_list *list) {
  for (size_t i = 0; i < MAX_FUNCTIONS / FUNCTION_BLOCK_SIZE; i++)
    free(list->blocks[i]);
  for (size_t i = 0; i < list->allocations.count; i++)
    free(list->allocations.items[i]);
  free(list->allocations.items);
  free(list->by_key.items);
  xh_strings_deinit(&list->keys);
  xh_map_deinit(&list->by_id);
}

void *function_list_own(function_list *list, void *allocation) {
  if (allocation && XH_PUSH(list->allocations, allocation))
    return allocation;
  free(allocation);
  return NULL;
}

bool function_list_publish(function_list *list, function_entry *entry, const xh_function *facts) {
  xh_function *copy = function_list_own(list, malloc(sizeof *copy));
  if (!copy)
    return false;
  *copy = *facts;
  copy->size = sizeof *copy;
  atomic_store_explicit(&entry->facts, copy, memory_order_release);
  return true;
}

// The entry behind the last. It counts once `count` is raised.
static function_entry *next_entry(function_list *list, failure *error) {
  uint32_t count = list->count;
  if (count + 1 >= MAX_FUNCTIONS) {
    (void)fail(error, "more than %d different functions", MAX_FUNCTIONS - 1);
    return NULL;
  }
  function_entry **block = &list->blocks[count / FUNCTION_BLOCK_SIZE];
  if (!*block && !(*block = calloc(FUNCTION_BLOCK_SIZE, sizeof **block))) {
    (void)fail_memory(error);
    return NULL;
  }
  return &(*block)[count % FUNCTION_BLOCK_SIZE];
}

static bool is_taken(const xh_map *by_id, int32_t id) {
  return xh_map_find(by_id, (uint32_t)id) != XH_NONE;
}

static bool take_id(function_list *list, int32_t id) {
  list->ids_clash |= is_taken(&list->by_id, id);
  return xh_map_put(&list->by_id, (uint32_t)id, 0);
}

// FNV-1a, which is the same in either byte order, and then mixed.
static int32_t hashed_id(const xh_function *facts, uint64_t attempt) {
  uint64_t hash = 0xcbf29ce484222325u;
  for (const char *next = facts->symbol; next && *next; next++)
    hash = (hash ^ (uint8_t)*next) * 0x100000001b3u;
  hash += facts->symbol ? facts->ordinal : facts->address;
  hash += (uint64_t)(facts->flags & XH_FUNCTION_GROUP) << 32;
  return (int32_t)(xh_hash(hash + (attempt << 40)) % INT32_MAX) + 1;
}

static int32_t free_id(const xh_map *by_id, const xh_function *facts) {
  for (uint64_t attempt = 0;; attempt++)
    if (!is_taken(by_id, hashed_id(facts, attempt)))
      return hashed_id(facts, attempt);
}

uint32_t function_list_add_numbered(function_list *list, int32_t id, failure *error) {
  function_entry *entry = next_entry(list, error);
  if (!entry || !(take_id(list, id) || fail_memory(error)))
    return 0;
  entry->wanted_id = id;
  entry->has_xray_id = true;
  return ++list->count;
}

static uint32_t add_named(function_list *list, xh_function facts, failure *error) {
  function_entry *entry = next_entry(list, error);
  if (!entry)
    return 0;
  entry->has_xray_id = facts.flags & XH_FUNCTION_XRAY_ID;
  entry->wanted_id = facts.id;
  if (!entry->has_xray_id) {
    facts.id = hashed_id(&facts, 0);
    if (is_taken(&list->by_id, facts.id)) {
      list->ids_clash = true;
      facts.id = free_id(&list->by_id, &facts);
    }
  }
  if (take_id(list, facts.id) && function_list_publish(list, entry, &facts))
    return ++list->count;
  (void)fail_memory(error);
  return 0;
}

// Of the places that inputs give for one function, the same one wins in any order.
static bool is_better_place(const module_list *modules, const xh_function *offered,
                            const xh_function *known) {
  const module *left = module_list_at(modules, offered->module);
  const module *right = module_list_at(modules, known->module);
  if (!left || !right)
    return left;
  if ((offered->flags ^ known->flags) & XH_FUNCTION_NO_ADDRESS)
    return known->flags & XH_FUNCTION_NO_ADDRESS;
  if (left != right && (left->facts.flags | right->facts.flags) & XH_MODULE_GIVEN)
    return left->index < right->index;
  int order = strcmp(left->facts.path, right->facts.path);
  if (order == 0 && left->facts.build_id && right->facts.build_id)
    order = strcmp(left->facts.build_id, right->facts.build_id);
  if (order)
    return order < 0;
  return offered->address != known->address ? offered->address < known->address
                                            : offered->code_size > known->code_size;
}

static bool lie_in_different_files(const module_list *modules, const xh_function *offered,
                                   const xh_function *known) {
  const module *left = module_list_at(modules, offered->module);
  const module *right = module_list_at(modules, known->module);
  return left && right && left != right && strcmp(left->facts.name, right->facts.name) != 0;
}

static bool take_in(function_list *list, const module_list *modules, function_entry *entry,
                    const xh_function *offered) {
  xh_function facts = *entry->facts;
  bool is_moved = is_better_place(modules, offered, &facts);
  bool is_renumbered = offered->flags & XH_FUNCTION_XRAY_ID &&
                       (!entry->has_xray_id || offered->id < entry->wanted_id);
  facts.flags |= offered->flags & XH_FUNCTION_IN_SEVERAL_MODULES;
  if (lie_in_different_files(modules, offered, &facts))
    facts.flags |= XH_FUNCTION_IN_SEVERAL_MODULES;
  if (is_moved) {
    facts.flags =
        (facts.flags & ~XH_FUNCTION_NO_ADDRESS) | (offered->flags & XH_FUNCTION_NO_ADDRESS);
    facts.module = offered->module;
    facts.address = offered->address;
    facts.code_size = offered->code_size;
    entry->line = (xh_source_line){0};
  }
  if (is_renumbered) {
    entry->has_xray_id = true;
    entry->wanted_id = facts.id = offered->id;
    facts.flags |= XH_FUNCTION_XRAY_ID;
    list->ids_clash = true; // its old id may be free for another
  }
  return !(is_moved || is_renumbered || facts.flags != entry->facts->flags) ||
         function_list_publish(list, entry, &facts);
}

// A function without a symbol has an empty one here, and its module and address for an ordinal.
static uint32_t key_number(function_list *list, const xh_function *facts) {
  uint64_t place[2] = {facts->symbol ? facts->ordinal : facts->address,
                       facts->symbol ? ~(uint64_t)(facts->flags & XH_FUNCTION_GROUP)
                                     : facts->module};
  xh_buffer buffer;
  xh_output *out = xh_buffer_init(&buffer);
  xh_put(out, facts->symbol ? facts->symbol : "");
  xh_put_char(out, '\0');
  xh_put_bytes(out, place, sizeof place);
  xh_text key = xh_buffer_text(&buffer);
  uint32_t number =
      out->flags & XH_OUTPUT_BROKEN ? XH_NONE : xh_strings_number(&list->keys, key.bytes, key.size);
  xh_buffer_deinit(&buffer);
  return number;
}

uint32_t function_list_join(function_list *list, const module_list *modules,
                            const xh_function *facts, failure *error) {
  uint32_t key = key_number(list, facts);
  if (key == XH_NONE || !XH_EXTEND(list->by_key, (size_t)key + 1)) {
    (void)fail_memory(error);
    return 0;
  }
  uint32_t *index = &list->by_key.items[key];
  if (*index)
    return take_in(list, modules, function_list_at(list, *index), facts) || fail_memory(error)
               ? *index
               : 0;
  xh_function added = *facts;
  added.symbol = facts->symbol ? list->keys.texts.items[key].bytes : NULL;
  return *index = add_named(list, added, error);
}

// A function without a symbol comes first, because its id is all the name it has.
static int by_claim(const void *left, const void *right) {
  const function_entry *a = *(function_entry *const *)left, *b = *(function_entry *const *)right;
  const xh_function *first = a->facts, *second = b->facts;
  if (a->has_xray_id != b->has_xray_id)
    return a->has_xray_id ? -1 : 1;
  int order = strcmp(first->symbol ? first->symbol : "", second->symbol ? second->symbol : "");
  if (order)
    return order;
  return first->ordinal != second->ordinal ? XH_COMPARE(first->ordinal, second->ordinal)
                                           : XH_COMPARE(first->address, second->address);
}

static bool settle(function_list *list, function_entry *entry, int32_t id, bool is_xray_id) {
  xh_function facts = *entry->facts;
  uint32_t flags = facts.flags & ~(XH_FUNCTION_XRAY_ID | XH_FUNCTION_RENUMBERED);
  if (entry->has_xray_id)
    flags |= is_xray_id ? XH_FUNCTION_XRAY_ID : XH_FUNCTION_RENUMBERED;
  facts.xray_id = entry->wanted_id;
  bool is_same = facts.id == id && facts.flags == flags;
  facts.id = id;
  facts.flags = flags;
  return xh_map_put(&list->by_id, (uint32_t)id, 0) &&
         (is_same || function_list_publish(list, entry, &facts));
}

bool function_list_settle_ids(function_list *list) {
  XH_VECTOR(function_entry *) waiting = {0};
  bool has_memory = true;
  for (uint32_t index = 1; has_memory && index <= list->count; index++)
    has_memory = XH_PUSH(waiting, function_list_at(list, index));
  XH_SORT(waiting, by_claim);
  xh_map_deinit(&list->by_id);
  size_t unserved = 0;
  for (size_t i = 0; has_memory && i < waiting.count; i++) {
    function_entry *entry = waiting.items[i];
    if (entry->has_xray_id && !is_taken(&list->by_id, entry->wanted_id))
      has_memory = settle(list, entry, entry->wanted_id, true);
    else
      waiting.items[unserved++] = entry;
  }
  for (size_t i = 0; has_memory && i < unserved; i++)
    has_memory =
        settle(list, waiting.items[i], free_id(&list->by_id, waiting.items[i]->facts), false);
  free(waiting.items);
  list->ids_clash = false;
  return has_memory;
}
