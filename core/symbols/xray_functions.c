// From XRay ids to functions.
#include "symbols/symbol_table.h"

static uint32_t object_of(int32_t id) { return (uint32_t)id >> XRAY_OBJECT_SHIFT; }

// The ids in a YAML map are taken as written, so they may include an object's number.
module *xray_owner_of(const struct symbols *symbols, int32_t id) {
  module *owner = symbols->modules.objects[object_of(id)];
  module *executable = symbols->modules.objects[0];
  return !owner && executable && module_is(executable, CONTENTS_YAML_MAP) ? executable : owner;
}

const xray_sled *xray_sled_of(const struct symbols *symbols, int32_t id) {
  const module *owner = xray_owner_of(symbols, id);
  bool has_own_map = symbols->modules.objects[object_of(id)];
  int32_t id_in_map = has_own_map ? id & ((1 << XRAY_OBJECT_SHIFT) - 1) : id;
  return owner ? xray_map_find(&owner->contents->map, id_in_map) : NULL;
}

// A library's `helper` is not the executable's, so ordinals go on from one object to the next.
static uint32_t namesakes_before(struct symbols *symbols, uint32_t object, const char *symbol) {
  uint32_t count = 0;
  for (uint32_t earlier = 0; earlier < object; earlier++) {
    module *owner = symbols->modules.objects[earlier];
    const code_symbol *last = owner ? contents_last_named(owner->contents, symbol) : NULL;
    count += last ? last->ordinal + 1 : 0;
  }
  return count;
}

xh_function describe_xray_id(struct symbols *symbols, int32_t id) {
  xh_function facts = {.flags = XH_FUNCTION_XRAY_ID, .id = id};
  const xray_sled *sled = xray_sled_of(symbols, id);
  if (!sled)
    return facts;
  module *owner = xray_owner_of(symbols, id);
  facts.module = owner->index;
  facts.address = sled->function;
  const code_symbol *symbol = module_symbol_of_sled(owner, sled);
  if (!symbol && object_of(id) == 0)
    symbol = find_in_listings(symbols, sled->function);
  if (symbol) {
    facts.symbol = symbol->name;
    facts.code_size = symbol->address == sled->function ? code_size_of(symbol) : 0;
    facts.ordinal = symbol->ordinal;
    if (symbols->modules.objects[object_of(id)])
      facts.ordinal += namesakes_before(symbols, object_of(id), facts.symbol);
  }
  return facts;
}

static void count_use(struct symbols *symbols, int32_t id, bool is_named) {
  object_usage *usage = &symbols->objects[object_of(id)];
  usage->count++;
  if (is_named)
    return;
  if (!usage->unmapped_count++ || id < usage->least_unmapped)
    usage->least_unmapped = id;
}

static uint32_t add_function(struct symbols *symbols, const xh_function *facts, failure *error) {
  if (symbols->settings.joins_by_name && facts->symbol)
    return function_list_join(&symbols->functions, &symbols->modules, facts, error);
  uint32_t index = function_list_add_numbered(&symbols->functions, facts->id, error);
  if (!index || !facts->symbol ||
      function_list_publish(&symbols->functions, function_list_at(&symbols->functions, index),
                            facts))
    return index;
  (void)fail_memory(error);
  return 0;
}

static uint32_t meet_id(struct symbols *symbols, int32_t id, const char *name, failure *error) {
  module *owner = xray_owner_of(symbols, id);
  if (owner && !module_xray_map(owner, error))
    return 0;
  if (owner)
    owner->facts.flags |= XH_MODULE_RECORDED;
  bool is_mapped = xray_sled_of(symbols, id);
  count_use(symbols, id, is_mapped || (name && !owner));
  xh_function facts = {.flags = XH_FUNCTION_XRAY_ID, .id = id};
  if (is_mapped && symbols->settings.joins_by_name)
    facts = describe_xray_id(symbols, id);
  if (!is_mapped && name && !(facts.symbol = xh_strings_keep(&symbols->texts, name)))
    return fail_memory(error);
  return add_function(symbols, &facts, error);
}

// Two traces may give one id different names, and then mean different functions.
static uint64_t key_of(struct symbols *symbols, int32_t id, const char *name) {
  if (!name || !symbols->settings.joins_by_name)
    return (uint32_t)id;
  return xh_pair_key(xh_strings_number(&symbols->texts, name, strlen(name)) + 1, (uint32_t)id);
}

uint32_t symbols_xray_function(struct symbols *symbols, int32_t id, const char *name,
                               failure *error) {
  if (symbols->settings.ignores_trace_names || (name && !*name))
    name = NULL;
  pthread_mutex_lock(&symbols->lock);
  uint64_t key = key_of(symbols, id, name);
  uint32_t index = xh_map_find(&symbols->by_xray_id, key);
  if (index == XH_NONE) {
    index = meet_id(symbols, id, name, error);
    if (index && !xh_map_put(&symbols->by_xray_id, key, index))
      index = fail_memory(error);
  }
  pthread_mutex_unlock(&symbols->lock);
  return index;
}
