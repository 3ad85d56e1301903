// An XRay log does not say which build wrote it. But each record comes from a sled of its own kind,
// so one that the map has no sled for shows that the map is of another build.
#include "base/message.h"
#include "symbols/symbol_table.h"

#include <inttypes.h>

enum { SLED_EXIT = 1, SLED_TAIL_EXIT = 2, SLED_ENTRY_WITH_ARGUMENTS = 3 };

// Other processors' runtimes, and old ones, log a tail call as a plain exit.
static bool tells_exits_apart(const module *owner, const xray_sled *sled) {
  const elf_file *file = module_elf(owner);
  return file && file->header.e_machine == EM_X86_64 && sled->version >= 2;
}

// The sleds of a function follow each other.
static bool has_sled(const xray_map *map, const xray_sled *first, uint8_t kind) {
  const xray_sled *end = map->sleds.items + map->sleds.count;
  for (const xray_sled *sled = first; sled < end && sled->id == first->id; sled++)
    if (sled->kind == kind)
      return true;
  return false;
}

// A map that was written by hand, or cut down, may have just a line for each function.
static bool lists_exits(const xray_map *map) {
  for (size_t i = 0; i < map->sleds.count; i++)
    if (map->sleds.items[i].kind == SLED_EXIT || map->sleds.items[i].kind == SLED_TAIL_EXIT)
      return true;
  return false;
}

// What the function did that it cannot do, or NULL.
static const char *contradiction(const struct symbols *symbols, int32_t id, uint8_t record_kind) {
  const xray_sled *first = xray_sled_of(symbols, id);
  const module *owner = xray_owner_of(symbols, id);
  if (!first)
    return NULL;
  const xray_map *map = &owner->contents->map;
  if (record_kind == XH_RECORD_TAIL_EXIT && !has_sled(map, first, SLED_TAIL_EXIT))
    return "ends in a tail call";
  if (record_kind == XH_RECORD_ENTRY_WITH_ARGUMENTS &&
      !has_sled(map, first, SLED_ENTRY_WITH_ARGUMENTS))
    return "logs an argument";
  if (record_kind == XH_RECORD_EXIT && tells_exits_apart(owner, first) &&
      !has_sled(map, first, SLED_EXIT))
    return "returns";
  return NULL;
}

// False unless the function was met by its XRay id.
static bool find_traced_id(struct symbols *symbols, uint32_t function, int32_t *id) {
  const function_entry *entry = function_list_at(&symbols->functions, function);
  if (!entry || !entry->has_xray_id)
    return false;
  *id = entry->wanted_id;
  return xh_map_find(&symbols->by_xray_id, (uint32_t)*id) == function;
}

// True if there is no need to look further.
static bool check_record(struct symbols *symbols, const xh_record *record, const char *input_name) {
  int32_t id;
  const char *deed = record->flags || !find_traced_id(symbols, record->function, &id)
                         ? NULL
                         : contradiction(symbols, id, record->kind);
  const module *owner = deed ? xray_owner_of(symbols, id) : NULL;
  if (!owner)
    return false;
  if (lists_exits(&owner->contents->map))
    message(XH_WARNING,
            "%s: function %" PRId32 " %s, but has no sled for that in the map of %s, so the names "
            "are probably wrong; is it the binary that was traced?",
            input_name, id, deed, owner->facts.path);
  return true;
}

void symbols_check_sleds(struct symbols *symbols, xh_array records, const char *input_name) {
  pthread_mutex_lock(&symbols->lock);
  XH_EACH (xh_record, record, records) {
    if (record->kind != XH_RECORD_ENTRY && check_record(symbols, record, input_name))
      break;
  }
  pthread_mutex_unlock(&symbols->lock);
}
