// Finds single rows, and scans blocks.
#include "tracks.h"

uint64_t xh_store_track_size(const xh_store *store, uint32_t lane, uint32_t depth) {
  bool exists = depth == XH_STORE_SAMPLES || depth < store->lanes.items[lane].depths;
  return exists ? track_at(store, lane, depth)->count : 0;
}

uint64_t xh_store_id(const xh_store *store, xh_store_place place) {
  return track_at(store, place.lane, place.depth)->first_id + place.index;
}

// Sets `found` to the last index below `count` for which `test` of `at` holds, or to 0. Those for
// which it holds come first.
#define LAST_WHERE(found, count, at, test)                                                         \
  do {                                                                                             \
    (found) = 0;                                                                                   \
    for (size_t end_ = (count); end_ - (found) > 1;) {                                             \
      size_t(at) = (found) + (end_ - (found)) / 2;                                                 \
      *((test) ? &(found) : &end_) = (at);                                                         \
    }                                                                                              \
  } while (0)

bool xh_store_find(const xh_store *store, uint64_t id, bool is_sample, xh_store_place *place) {
  if (store->lanes.count == 0)
    return false;
  size_t lane, depth = is_sample ? XH_STORE_SAMPLES : 0;
  LAST_WHERE(lane, store->lanes.count, at,
             track_at(store, (uint32_t)at, (uint32_t)depth)->first_id <= id);
  if (!is_sample)
    LAST_WHERE(depth, store->lanes.items[lane].depths, at,
               track_at(store, (uint32_t)lane, (uint32_t)at)->first_id <= id);
  const store_track *track = track_at(store, (uint32_t)lane, (uint32_t)depth);
  *place = (xh_store_place){id - track->first_id, (uint32_t)lane, (uint32_t)depth};
  return place->index < track->count;
}

bool xh_store_get(xh_store *store, xh_store_place place, xh_store_row *row) {
  store_track *track = track_at(store, place.lane, place.depth);
  const store_block *blocks = track->blocks.items;
  if (place.index - blocks[track->recent_block].first_index >= blocks[track->recent_block].count)
    LAST_WHERE(track->recent_block, track->blocks.count, at, blocks[at].first_index <= place.index);
  const store_block *block = &blocks[track->recent_block];
  const xh_store_column *columns = xh_store_cached_block(store, block);
  for (size_t column = 0; columns && column < XH_COLUMNS; column++)
    row->cells[column] = xh_store_cell(columns[column], (size_t)(place.index - block->first_index));
  return columns;
}

bool xh_store_first_callee(xh_store *store, xh_store_place call, xh_store_place *callee) {
  *callee = (xh_store_place){0, call.lane, call.depth + 1};
  if (xh_store_track_size(store, call.lane, callee->depth) == 0)
    return true;
  const store_track *track = track_at(store, call.lane, callee->depth);
  size_t found, row;
  LAST_WHERE(found, track->blocks.count, at, track->blocks.items[at].first_parent < call.index);
  const store_block *block = &track->blocks.items[found];
  const xh_store_column *columns = xh_store_cached_block(store, block);
  if (!columns)
    return false;
  // How many of its rows have an earlier parent.
  LAST_WHERE(row, (size_t)block->count + 1, at,
             xh_store_cell(columns[XH_COLUMN_PARENT], at - 1) < call.index);
  callee->index = block->first_index + row;
  return true;
}

void xh_store_scan_init(xh_store_scan *scan, xh_store *store) {
  *scan = (xh_store_scan){.to = UINT64_MAX,
                          .end_lane = store->contents.lane_count,
                          .most_depth = XH_NONE,
                          .column_count = XH_COLUMNS,
                          .store = store,
                          .functions = {UINT64_MAX, UINT64_MAX}};
}

void xh_store_scan_window(xh_store_scan *scan, xh_store_window window) {
  scan->from = window.from;
  scan->to = window.to;
  if (window.lane != XH_NONE) {
    scan->first_lane = window.lane;
    scan->end_lane = window.lane + 1;
  }
}

void xh_store_scan_functions(xh_store_scan *scan, xh_array functions) {
  uint32_t least = XH_NONE, most = 0;
  scan->functions[0] = scan->functions[1] = 0;
  XH_EACH (uint32_t, function, functions) {
    if (*function >= scan->store->depths.count || !scan->store->depths.items[*function].end)
      continue;
    depth_range range = scan->store->depths.items[*function];
    note_function(scan->functions, *function);
    least = range.least < least ? range.least : least;
    most = range.end - 1 > most ? range.end - 1 : most;
  }
  scan->least_depth = least > scan->least_depth ? least : scan->least_depth;
  scan->most_depth = most < scan->most_depth ? most : scan->most_depth;
}

static void begin_lane(xh_store_scan *scan, uint32_t lane) {
  scan->first.lane = lane;
  scan->first.depth = scan->store->contents.has_samples ? XH_STORE_SAMPLES : scan->least_depth;
  scan->next_block = 0;
}

// NULL at the end of the track.
static const store_block *next_in_track(xh_store_scan *scan) {
  const store_track *track = track_at(scan->store, scan->first.lane, scan->first.depth);
  for (store_run run; xh_store_next_run(track, &scan->next_block, scan->from, scan->to, 0, &run);) {
    const store_block *block = &track->blocks.items[run.longest];
    if (block->functions[0] & scan->functions[0] || block->functions[1] & scan->functions[1])
      return block;
  }
  return NULL;
}

// NULL at the end of the lane.
static const store_block *next_in_lane(xh_store_scan *scan) {
  if (scan->store->contents.has_samples)
    return next_in_track(scan);
  uint32_t depths = scan->store->lanes.items[scan->first.lane].depths;
  for (uint32_t *depth = &scan->first.depth; *depth < depths && *depth <= scan->most_depth;
       ++*depth, scan->next_block = 0) {
    const store_block *block = next_in_track(scan);
    if (block)
      return block;
  }
  return NULL;
}

bool xh_store_scan_next(xh_store_scan *scan) {
  if (!scan->has_begun)
    begin_lane(scan, scan->first_lane);
  scan->has_begun = true;
  const store_block *block = NULL;
  while (scan->first.lane < scan->end_lane && !(block = next_in_lane(scan)))
    begin_lane(scan, scan->first.lane + 1);
  if (!block)
    return false;
  scan->first.index = block->first_index;
  scan->count = block->count;
  scan->flags = block->flags;
  scan->is_inside = block->from >= scan->from && block->to <= scan->to;
  size_t room = xh_store_block_size(block, scan->column_count) + sizeof(uint64_t);
  scan->has_failed = !(XH_RESERVE(scan->bytes, room) || lacks_memory(scan->store)) ||
                     !xh_store_read_block(scan->store, block, scan->column_count, scan->bytes.items,
                                          scan->columns);
  return !scan->has_failed;
}

bool xh_store_scan_deinit(xh_store_scan *scan) {
  bool has_failed = scan->has_failed;
  free(scan->bytes.items);
  *scan = (xh_store_scan){0};
  return !has_failed;
}
