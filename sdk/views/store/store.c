// Fills the store with calls, and seals it.
#include "tracks.h"

// Past this many rows of room, as thousands of threads would take, all tracks write short blocks.
enum { MOST_WAITING_ROWS = 1 << 20 };
// These are on most calls, and a column of zeros takes no room.
#define FLAGS_OF_PATHS (XH_CALL_NESTED | XH_CALL_RECURSES | XH_CALL_LEAF)

uint32_t xh_store_wants(uint32_t contents) {
  return contents & XH_INPUT_RECORDS   ? XH_WANT_CALLS | XH_WANT_TREE
         : contents & XH_INPUT_SAMPLES ? XH_WANT_SAMPLES | XH_WANT_FRAMES
                                       : 0;
}

xh_store *xh_store_create(void) { return calloc(1, sizeof(xh_store)); }

static bool each_track(xh_store *store, bool (*visit)(xh_store *store, store_track *track)) {
  for (size_t i = 0; i < store->threads.count; i++) {
    store_thread *thread = &store->threads.items[i];
    for (size_t depth = 0; depth < thread->tracks.count; depth++)
      if (!visit(store, &thread->tracks.items[depth]))
        return false;
    if (!visit(store, &thread->samples))
      return false;
  }
  return true;
}

static bool free_track(xh_store *store, store_track *track) {
  (void)store;
  free(track->waiting.items);
  free(track->blocks.items);
  free(track->runs.items);
  return true;
}

void xh_store_destroy(xh_store *store) {
  if (!store)
    return;
  each_track(store, free_track);
  for (size_t i = 0; i < store->threads.count; i++)
    free(store->threads.items[i].tracks.items);
  for (size_t i = 0; i < CACHED_BLOCKS; i++)
    free(store->cache[i].bytes.items);
  xh_store_file_deinit(&store->file);
  xh_map_deinit(&store->sample_paths);
  free(store->threads.items);
  free(store->paths.items);
  free(store->lanes.items);
  free(store->depths.items);
  free(store->sample_gaps.items);
  free(store->values.items);
  free(store);
}

static bool empty_track(xh_store *store, store_track *track) {
  if (!xh_store_write_block(store, track))
    return false;
  store->waiting_room -= track->waiting.capacity;
  free(track->waiting.items);
  track->waiting.items = NULL;
  track->waiting.capacity = 0;
  return true;
}

static bool make_room(xh_store *store, store_track *track) {
  if (track->waiting.count >= BLOCK_ROWS)
    return xh_store_write_block(store, track);
  if (store->waiting_room > MOST_WAITING_ROWS && !each_track(store, empty_track))
    return false;
  // By hand, since most tracks of a deep recursion hold one row.
  size_t capacity = track->waiting.capacity ? 2 * track->waiting.capacity : 1;
  xh_store_row *rows = realloc(track->waiting.items, capacity * sizeof *rows);
  if (!rows)
    return lacks_memory(store);
  store->waiting_room += capacity - track->waiting.capacity;
  track->waiting.items = rows;
  track->waiting.capacity = capacity;
  return true;
}

// NULL on failure.
static inline xh_store_row *next_row(xh_store *store, store_track *track, uint32_t function) {
  if (track->waiting.count == track->waiting.capacity && !make_room(store, track))
    return NULL;
  note_function(track->functions, function);
  track->count++;
  return &track->waiting.items[track->waiting.count++];
}

bool xh_store_append(xh_store *store, store_track *track, const xh_store_row *row,
                     uint32_t function) {
  xh_store_row *room = next_row(store, track, function);
  if (room)
    *room = *row;
  return room;
}

store_track *xh_store_track_for(xh_store *store, uint32_t thread, uint32_t depth) {
  if (XH_EXTEND(store->threads, (size_t)thread + 1)) {
    store_thread *its = &store->threads.items[thread];
    if (depth == XH_STORE_SAMPLES)
      return &its->samples;
    if (XH_EXTEND(its->tracks, (size_t)depth + 1))
      return &its->tracks.items[depth];
  }
  lacks_memory(store);
  return NULL;
}

int32_t xh_store_add_calls(xh_store *store, const xh_host *host, const xh_batch *batch) {
  store->host = host;
  bool has_values = XH_HAS(xh_batch, batch, call_values) && batch->call_values.count;
  store_track *tracks = NULL;
  size_t depths = 0, index = 0;
  uint32_t thread = XH_NONE;
  XH_EACH (xh_call, call, batch->items) {
    if (call->thread != thread || call->depth >= depths) {
      if (!xh_store_track_for(store, thread = call->thread, call->depth))
        return XH_FAILED;
      tracks = store->threads.items[thread].tracks.items;
      depths = store->threads.items[thread].tracks.count;
    }
    uint64_t values = 0;
    const xh_array *given = has_values ? XH_AT(xh_array, batch->call_values, index++) : NULL;
    if (given && given->count && !xh_store_write_values(store, *given, &values))
      return XH_FAILED;
    xh_store_row *row = next_row(store, &tracks[call->depth], call->function);
    if (!row)
      return XH_FAILED;
    // Its caller is still running, and so is the next call to join the track above.
    *row = (xh_store_row){{[XH_COLUMN_PATH] = call->node,
                           [XH_COLUMN_DURATION] = call->duration,
                           [XH_COLUMN_FLAGS] = call->flags & ~FLAGS_OF_PATHS,
                           [XH_COLUMN_START] = call->start,
                           [XH_COLUMN_SELF] = call->self,
                           [XH_COLUMN_PARENT] = call->depth ? tracks[call->depth - 1].count : 0,
                           [XH_COLUMN_VALUES] = values}};
  }
  return XH_OK;
}

static bool finish_track(xh_store *store, store_track *track) {
  XH_EACH (store_block, block, XH_VIEW(track->blocks)) {
    store->contents.from = xh_least(store->contents.from, block->from);
    store->contents.to = greater_of(store->contents.to, block->to);
  }
  return xh_store_build_pyramid(track) || lacks_memory(store);
}

static bool copy_call_paths(xh_store *store) {
  XH_EACH (xh_node, node, xh_results(store->host)->tree(store->host, XH_WANT_TREE))
    if (!XH_PUSH(store->paths, (xh_store_path){node->parent, node->function, node->depth}))
      return lacks_memory(store);
  return true;
}

static bool find_depths(xh_store *store) {
  XH_EACH (xh_store_path, path, XH_VIEW(store->paths)) {
    if (!XH_EXTEND(store->depths, (size_t)path->function + 1))
      return lacks_memory(store);
    depth_range *range = &store->depths.items[path->function];
    range->least = range->end && range->least < path->depth ? range->least : path->depth;
    range->end = range->end > path->depth ? range->end : path->depth + 1;
  }
  return true;
}

static int compare_lanes(const void *left, const void *right, void *host) {
  return xh_compare_threads(xh_thread_of(host, ((const xh_store_lane *)left)->thread),
                            xh_thread_of(host, ((const xh_store_lane *)right)->thread));
}

static bool list_lanes(xh_store *store) {
  for (uint32_t i = 0; i < store->threads.count; i++) {
    xh_store_lane lane = {.thread = i, .depths = (uint32_t)store->threads.items[i].tracks.count};
    if (lane.depths && !XH_PUSH(store->lanes, lane))
      return lacks_memory(store);
  }
  if (store->lanes.count)
    qsort_r(store->lanes.items, store->lanes.count, sizeof *store->lanes.items, compare_lanes,
            (void *)store->host);
  uint64_t next_id = 1, next_sample_id = 1;
  for (uint32_t i = 0; i < store->lanes.count; i++) {
    xh_store_lane *lane = &store->lanes.items[i];
    for (uint32_t depth = 0; depth < lane->depths; depth++) {
      store_track *track = track_at(store, i, depth);
      track->first_id = next_id;
      next_id += track->count;
      lane->count += track->count;
    }
    store_track *samples = track_at(store, i, XH_STORE_SAMPLES);
    samples->first_id = next_sample_id;
    next_sample_id += samples->count;
    lane->count = samples->count ? samples->count : lane->count;
    store->contents.count += lane->count;
  }
  return true;
}

int32_t xh_store_seal(xh_store *store, const xh_host *host) {
  store->host = host;
  xh_store_contents *contents = &store->contents;
  contents->has_samples = xh_trace_of(host)->contents & XH_INPUT_SAMPLES;
  contents->from = UINT64_MAX;
  if (!each_track(store, empty_track) ||
      !(contents->has_samples ? xh_store_make_spans(store) : copy_call_paths(store)) ||
      !each_track(store, empty_track) || !each_track(store, finish_track) || !find_depths(store) ||
      !list_lanes(store))
    return XH_FAILED;
  contents->from = xh_least(contents->from, contents->to);
  contents->paths = store->paths.items;
  contents->path_count = (uint32_t)store->paths.count;
  contents->lanes = store->lanes.items;
  contents->lane_count = (uint32_t)store->lanes.count;
  return XH_OK;
}

const xh_store_contents *xh_store_contents_of(const xh_store *store) { return &store->contents; }
