#include <xhost/symbols.h>
#include <xhost/views/blocks.h>

// Parts and the gaps around them are numbered together as zones: part i is zone 2i + 1.
typedef uint64_t zone;

// Where a zone's count per block changes. A fall is an addition that wraps around.
typedef struct step {
  zone zone;
  uint64_t block;
  uint64_t change;
} step;

typedef XH_VECTOR(step) steps;

static uint64_t lesser(uint64_t left, uint64_t right) { return left < right ? left : right; }

static uint32_t part_of(zone its) { return its % 2 ? (uint32_t)(its / 2) : XH_NONE; }

static zone zone_at(const xh_breakdown *breakdown, uint64_t address) {
  size_t begun = 0;
  for (size_t limit = breakdown->parts.count; begun < limit;) {
    size_t middle = begun + (limit - begun) / 2;
    if (breakdown->parts.items[middle].address <= address)
      begun = middle + 1;
    else
      limit = middle;
  }
  return 2 * (zone)begun - (begun && address < breakdown->parts.items[begun - 1].end);
}

static uint64_t last_address(const xh_breakdown *breakdown, zone its) {
  const xh_part *parts = breakdown->parts.items;
  size_t next = (size_t)((its + 1) / 2);
  uint64_t last = next < breakdown->parts.count ? parts[next].address - 1 : UINT64_MAX;
  return its % 2 ? lesser(last, parts[its / 2].end - 1) : last;
}

uint32_t xh_part_at(const xh_breakdown *breakdown, uint64_t address) {
  return part_of(zone_at(breakdown, address));
}

static bool copy_parts(xh_breakdown *result, xh_array extents) {
  XH_EACH (xh_extent, extent, extents) {
    size_t count = result->parts.count;
    uint64_t size = lesser(extent->code_size, UINT64_MAX - extent->address);
    if (size == 0 || (count && result->parts.items[count - 1].address == extent->address))
      continue;
    xh_part part = {
        .address = extent->address, .end = extent->address + size, .name = extent->name};
    if (!XH_PUSH(result->parts, part))
      return false;
  }
  return true;
}

static bool add_steps(steps *all, zone its, uint64_t first, uint64_t last, uint64_t count) {
  step *rise = all->count ? &all->items[all->count - 2] : NULL;
  // Ranges mostly come by address, so this spares the sort most of them.
  if (rise && rise->zone == its && rise[0].block == first && rise[1].block == last + 1) {
    rise[0].change += count;
    rise[1].change -= count;
    return true;
  }
  return XH_PUSH(*all, (step){its, first, count}) && XH_PUSH(*all, (step){its, last + 1, -count});
}

static int by_zone_and_block(const void *left, const void *right) {
  const step *a = left, *b = right;
  return a->zone != b->zone ? XH_COMPARE(a->zone, b->zone) : XH_COMPARE(a->block, b->block);
}

static bool sweep(xh_spans *result, steps *all) {
  XH_SORT(*all, by_zone_and_block);
  uint64_t count = 0;
  for (size_t i = 0; i + 1 < all->count; i++) {
    const step *here = &all->items[i], *next = here + 1;
    count += here->change;
    if (count && next->block != here->block &&
        !XH_PUSH(*result, (xh_span){here->block, next->block - 1, count, part_of(here->zone)}))
      return false;
  }
  return true;
}

// A range's first block belongs where the range starts. Each later one belongs where the block
// starts, whatever the range, so those are added up before they are cut along the zones.
static bool add_first_blocks(const xh_breakdown *breakdown, xh_array ranges, uint64_t size,
                             steps *zoned, steps *later) {
  XH_EACH (xh_range, range, ranges) {
    uint64_t first = range->start / size, last = range->end / size;
    if (!add_steps(zoned, zone_at(breakdown, range->start), first, first, range->count) ||
        (last > first && !add_steps(later, 0, first + 1, last, range->count)))
      return false;
  }
  return true;
}

static bool add_later_blocks(const xh_breakdown *breakdown, const xh_spans *later, uint64_t size,
                             steps *zoned) {
  for (size_t i = 0; i < later->count; i++) {
    const xh_span *span = &later->items[i];
    for (uint64_t first = span->first, last; first <= span->last; first = last + 1) {
      zone its = zone_at(breakdown, first * size);
      last = lesser(span->last, last_address(breakdown, its) / size);
      if (!add_steps(zoned, its, first, last, span->count))
        return false;
    }
  }
  return true;
}

static void total_parts(xh_breakdown *breakdown) {
  for (size_t i = 0; i < breakdown->spans.count; i++) {
    const xh_span *span = &breakdown->spans.items[i];
    uint64_t total = span->count * xh_span_blocks(span);
    if (span->part == XH_NONE) {
      breakdown->unclaimed += total;
      continue;
    }
    xh_part *part = &breakdown->parts.items[span->part];
    part->total += total;
    part->used_blocks += xh_span_blocks(span);
    if (part->peak_count < span->count) {
      part->peak_count = span->count;
      part->peak_block = span->first;
    }
  }
}

bool xh_break_down(xh_breakdown *result, xh_array ranges, xh_array extents, uint64_t block_size) {
  steps zoned = {0}, later_steps = {0};
  xh_spans later = {0};
  bool done = copy_parts(result, extents) &&
              add_first_blocks(result, ranges, block_size, &zoned, &later_steps) &&
              sweep(&later, &later_steps) && add_later_blocks(result, &later, block_size, &zoned) &&
              sweep(&result->spans, &zoned);
  total_parts(result);
  free(zoned.items);
  free(later_steps.items);
  free(later.items);
  return done;
}

void xh_breakdown_deinit(xh_breakdown *breakdown) {
  free(breakdown->parts.items);
  free(breakdown->spans.items);
  *breakdown = (xh_breakdown){0};
}

// The parts of a block come one after another, so the latest need only be compared with the best.
typedef struct merger {
  xh_spans *result;
  xh_part_total latest;
  uint64_t best_total;
} merger;

static bool add_to_block(merger *state, uint64_t block, uint64_t count, uint32_t part) {
  xh_spans *spans = state->result;
  if (!spans->count || spans->items[spans->count - 1].last != block) {
    *state = (merger){spans, {0, part}, 0};
    if (!XH_PUSH(*spans, (xh_span){block, block, 0, part}))
      return false;
  }
  xh_span *open = &spans->items[spans->count - 1];
  open->count += count;
  uint64_t earlier = state->latest.part == part ? state->latest.total : 0;
  state->latest = (xh_part_total){earlier + count, part};
  if (state->best_total < state->latest.total) {
    state->best_total = state->latest.total;
    open->part = part;
  }
  return true;
}

static bool merge_span(merger *state, const xh_span *span, uint64_t factor) {
  uint64_t first = span->first / factor, last = span->last / factor;
  if (first == last)
    return add_to_block(state, first, span->count * xh_span_blocks(span), span->part);
  xh_span middle = {first + 1, last - 1, span->count * factor, span->part};
  return add_to_block(state, first, span->count * (factor - span->first % factor), span->part) &&
         (middle.first > middle.last || XH_PUSH(*state->result, middle)) &&
         add_to_block(state, last, span->count * (span->last % factor + 1), span->part);
}

bool xh_merge_blocks(xh_spans *result, const xh_spans *spans, uint64_t factor) {
  merger state = {.result = result};
  for (size_t i = 0; i < spans->count; i++)
    if (!merge_span(&state, &spans->items[i], factor))
      return false;
  return true;
}

static size_t first_span_reaching(const xh_spans *spans, uint64_t block) {
  size_t low = 0;
  for (size_t high = spans->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (spans->items[middle].last < block)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static size_t rank(xh_part_total entry, xh_part_total *hottest, size_t count, size_t room) {
  if (entry.part == XH_NONE)
    return count;
  size_t at = count;
  for (; at > 0 && hottest[at - 1].total < entry.total; at--)
    if (at < room)
      hottest[at] = hottest[at - 1];
  if (at < room)
    hottest[at] = entry;
  return count + (count < room);
}

size_t xh_hottest_parts(const xh_breakdown *breakdown, uint64_t first, uint64_t last,
                        xh_part_total *hottest, size_t room) {
  const xh_spans *spans = &breakdown->spans;
  xh_part_total latest = {0, XH_NONE};
  size_t count = 0;
  for (size_t i = first_span_reaching(spans, first);
       i < spans->count && spans->items[i].first <= last; i++) {
    const xh_span *span = &spans->items[i];
    if (span->part != latest.part) {
      count = rank(latest, hottest, count, room);
      latest = (xh_part_total){0, span->part};
    }
    uint64_t from = span->first > first ? span->first : first;
    latest.total += span->count * (lesser(span->last, last) - from + 1);
  }
  return rank(latest, hottest, count, room);
}
