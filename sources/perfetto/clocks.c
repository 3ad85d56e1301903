#include "clocks.h"

enum { LONGEST_PATH = 8 };

typedef Perfetto__ClockSnapshot__Clock snapshot_clock;

static bool is_of_sequence(uint32_t id) { return id >= 64 && id < 128; }

static uint64_t key_of(uint32_t sequence, uint32_t id) {
  return xh_pair_key(is_of_sequence(id) ? sequence : 0, id);
}

static clock_state *find(const clock_set *set, uint32_t sequence, uint32_t id) {
  uint32_t number = xh_map_find(&set->numbers, key_of(sequence, id));
  return number == XH_NONE ? NULL : &set->clocks.items[number];
}

static uint32_t trace_clock_of(const clock_set *set) {
  return set->trace_clock ? set->trace_clock : BOOT_CLOCK;
}

static uint64_t unit_of(const snapshot_clock *clock) {
  return clock->unit_multiplier_ns ? clock->unit_multiplier_ns : 1;
}

static int fitness_as_anchor(const clock_set *set, uint32_t sequence, uint32_t id) {
  const clock_state *known = find(set, sequence, id);
  return id == trace_clock_of(set)
             ? 4
             : 2 * (known && known->ties.count && !is_of_sequence(id)) + !is_of_sequence(id);
}

bool clocks_take_snapshot(clock_set *set, uint32_t sequence,
                          const Perfetto__ClockSnapshot *snapshot) {
  if (!set->trace_clock)
    set->trace_clock = snapshot->primary_trace_clock;
  if (!snapshot->n_clocks)
    return true;
  const snapshot_clock *anchor = snapshot->clocks[0];
  for (size_t i = 1; i < snapshot->n_clocks; i++)
    if (fitness_as_anchor(set, sequence, snapshot->clocks[i]->clock_id) >
        fitness_as_anchor(set, sequence, anchor->clock_id))
      anchor = snapshot->clocks[i];
  for (size_t i = 0; i < snapshot->n_clocks; i++) {
    const snapshot_clock *read = snapshot->clocks[i];
    uint32_t number = xh_map_number(&set->numbers, key_of(sequence, read->clock_id));
    if (number == XH_NONE || !XH_EXTEND(set->clocks, (size_t)number + 1))
      return false;
    clock_state *clock = &set->clocks.items[number];
    clock->unit = unit_of(read);
    clock->last = read->timestamp * clock->unit;
    clock->is_incremental = read->is_incremental;
    if (read == anchor)
      continue;
    if (clock->is_incremental ||
        (clock->ties.count && clock->ties.items[clock->ties.count - 1].own > clock->last))
      clock->ties.count = 0;
    if (!XH_PUSH(clock->ties,
                 (clock_tie){clock->last, anchor->timestamp * unit_of(anchor), anchor->clock_id}))
      return false;
  }
  return true;
}

static const clock_tie *tie_for(const clock_state *clock, uint64_t time) {
  size_t low = 0;
  for (size_t high = clock->ties.count; high - low > 1;) {
    size_t middle = low + (high - low) / 2;
    *(clock->ties.items[middle].own <= time ? &low : &high) = middle;
  }
  return &clock->ties.items[low];
}

clock_reading clocks_read(clock_set *set, uint32_t sequence, uint32_t id, uint64_t *time) {
  if (!id)
    return TIME_EXACT;
  clock_state *clock = find(set, sequence, id);
  if (!clock && is_of_sequence(id))
    return TIME_UNKNOWN;
  if (clock)
    *time = clock->last = *time * clock->unit + (clock->is_incremental ? clock->last : 0);
  for (int steps = 0; id != trace_clock_of(set); steps++) {
    if (!clock || !clock->ties.count || steps == LONGEST_PATH)
      return TIME_UNRELATED;
    const clock_tie *tie = tie_for(clock, *time);
    *time += tie->other - tie->own;
    id = tie->other_id;
    clock = find(set, sequence, id);
  }
  return TIME_EXACT;
}

void clocks_deinit(clock_set *set) {
  for (size_t i = 0; i < set->clocks.count; i++)
    free(set->clocks.items[i].ties.items);
  free(set->clocks.items);
  xh_map_deinit(&set->numbers);
}
