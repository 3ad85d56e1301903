#include "mappings.h"

#define STILL_MAPPED UINT64_MAX

bool mappings_process(mapping_table *table, int64_t process_id, uint32_t *index) {
  *index = xh_map_number(&table->processes_by_id, (uint64_t)process_id);
  return (*index != XH_NONE && XH_EXTEND(table->processes, (size_t)*index + 1)) ||
         xh_feed_no_memory(table->feed);
}

static bool holds(const mapping *holder, uint64_t address) {
  return address - holder->base < holder->size;
}

static mapping *mapped_at(const process *state, uint64_t base) {
  for (size_t i = state->mappings.count; i-- > 0;)
    if (state->mappings.items[i].until == STILL_MAPPED && state->mappings.items[i].base == base)
      return &state->mappings.items[i];
  return NULL;
}

bool mappings_add(mapping_table *table, uint32_t owner, mapping added, uint64_t time) {
  process *state = &table->processes.items[owner];
  added.until = STILL_MAPPED;
  if (!(added.path = xh_strings_keep(&table->texts, added.path)))
    return xh_feed_no_memory(table->feed);
  const mapping *known = mapped_at(state, added.base);
  if (known && known->path == added.path && known->size == added.size)
    return true;
  for (size_t i = 0; i < state->mappings.count; i++) {
    mapping *old = &state->mappings.items[i];
    if (old->until == STILL_MAPPED && (holds(old, added.base) || holds(&added, old->base)))
      old->until = time;
  }
  state->functions_until = 0;
  return XH_PUSH(state->mappings, added) || xh_feed_no_memory(table->feed);
}

bool mappings_set_build_id(mapping_table *table, uint32_t owner, uint64_t base, const char *hex) {
  mapping *known = mapped_at(&table->processes.items[owner], base);
  if (!known || !known->awaits_build_id)
    return true;
  known->awaits_build_id = false;
  known->build_id = xh_strings_keep(&table->texts, hex);
  return known->build_id || xh_feed_no_memory(table->feed);
}

void mappings_remove(mapping_table *table, uint32_t owner, uint64_t base, uint64_t time) {
  process *state = &table->processes.items[owner];
  mapping *known = mapped_at(state, base);
  if (known) {
    known->until = time;
    state->functions_until = 0;
  }
}

// A mapping is announced after it came to be, so it counts from the end of the one before it.
static mapping *find_own(const process *state, uint64_t address, uint64_t time) {
  for (size_t i = 0; i < state->mappings.count; i++)
    if (state->mappings.items[i].until > time && holds(&state->mappings.items[i], address))
      return &state->mappings.items[i];
  return NULL;
}

// A child of fork may have no state dump of its own, but its parent's addresses.
static mapping *find_inherited(const mapping_table *table, uint32_t child, uint64_t address,
                               uint64_t time) {
  mapping *found = NULL;
  while (!found && child-- > 0)
    found = find_own(&table->processes.items[child], address, time);
  return found;
}

bool mappings_note_address(mapping_table *table, uint32_t owner, uint64_t address, uint64_t time) {
  process *state = &table->processes.items[owner];
  if (xh_map_find(&state->noted_addresses, address) != XH_NONE)
    return true;
  return (xh_map_put(&state->noted_addresses, address, 0) &&
          (find_own(state, address, time) || find_inherited(table, owner, address, time) ||
           XH_PUSH(state->strays, address))) ||
         xh_feed_no_memory(table->feed);
}

static bool guess_for(const xh_feed *feed, process *state) {
  xh_segment loaded;
  for (uint32_t module;
       state->strays.count && (module = feed->locate(feed, XH_VIEW(state->strays), &loaded));) {
    mapping guessed = {.base = loaded.address,
                       .size = loaded.length,
                       .until = STILL_MAPPED,
                       .module = module,
                       .is_movable = true};
    size_t kept = 0;
    for (size_t i = 0; i < state->strays.count; i++)
      if (!holds(&guessed, state->strays.items[i]))
        state->strays.items[kept++] = state->strays.items[i];
    state->strays.count = kept;
    state->functions_until = 0;
    if (!XH_PUSH(state->mappings, guessed))
      return xh_feed_no_memory(feed);
  }
  return true;
}

bool mappings_guess(mapping_table *table) {
  for (size_t i = 0; i < table->processes.count; i++)
    if (!guess_for(table->feed, &table->processes.items[i]))
      return false;
  return true;
}

static uint32_t function_in(mapping_table *table, mapping *holder, uint64_t address) {
  const xh_feed *feed = table->feed;
  if (!holder)
    return feed->function_at(feed, 0, address);
  if (!holder->module)
    holder->module = feed->module(feed, holder->path, holder->build_id);
  return feed->function_at(feed, holder->module, address - (holder->is_movable ? holder->base : 0));
}

uint32_t mappings_look_up(mapping_table *table, uint32_t owner, uint64_t address, uint64_t time,
                          bool may_wait) {
  process *state = &table->processes.items[owner];
  if (time >= state->functions_until) {
    xh_map_deinit(&state->functions);
    state->functions_until = STILL_MAPPED;
  }
  mapping *holder = find_own(state, address, time);
  if (may_wait && (!holder || holder->awaits_build_id))
    return XH_NONE;
  if (!holder)
    holder = find_inherited(table, owner, address, time);
  if (holder && holder->until < state->functions_until)
    state->functions_until = holder->until;
  uint32_t function = function_in(table, holder, address);
  if (function && !xh_map_put(&state->functions, address, function))
    return xh_feed_no_memory(table->feed);
  return function;
}

void mappings_deinit(mapping_table *table) {
  for (size_t i = 0; i < table->processes.count; i++) {
    free(table->processes.items[i].mappings.items);
    xh_map_deinit(&table->processes.items[i].functions);
    free(table->processes.items[i].strays.items);
    xh_map_deinit(&table->processes.items[i].noted_addresses);
  }
  free(table->processes.items);
  xh_map_deinit(&table->processes_by_id);
  xh_strings_deinit(&table->texts);
}
