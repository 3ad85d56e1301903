// Fills the store with samples, and joins them into spans.
//
// A sample is a moment. It is drawn until its thread's next sample, if that comes within twice the
// usual gap; otherwise the thread has paused, and the sample lasts the usual gap.
#include "tracks.h"

enum { MOST_GAPS = 1 << 16 };

static bool find_path(xh_store *store, xh_array frames, uint32_t *path) {
  *path = XH_NONE;
  for (uint32_t depth = 0; depth < frames.count; depth++) {
    xh_store_path next = {*path, XH_AT(xh_frame, frames, frames.count - 1 - depth)->function,
                          depth};
    *path = xh_map_number(&store->sample_paths, xh_pair_key(next.parent, next.function));
    if (*path == XH_NONE || (*path == store->paths.count && !XH_PUSH(store->paths, next)))
      return lacks_memory(store);
  }
  return true;
}

static bool note_gap(xh_store *store, store_thread *thread, uint64_t time) {
  uint64_t last = thread->last_sample_time;
  thread->last_sample_time = time;
  return !thread->samples.count || time <= last || store->sample_gaps.count == MOST_GAPS ||
         XH_PUSH(store->sample_gaps, time - last) || lacks_memory(store);
}

static bool add_sample(xh_store *store, const xh_sample *sample) {
  uint32_t path;
  uint64_t values = 0;
  store_track *track = xh_store_track_for(store, sample->thread, XH_STORE_SAMPLES);
  if (!track || !find_path(store, sample->frames, &path) ||
      !note_gap(store, &store->threads.items[sample->thread], sample->time) ||
      (sample->values.count && !xh_store_write_values(store, sample->values, &values)))
    return false;
  uint64_t cpu = sample->traits & XH_SAMPLE_HAS_CPU ? (uint64_t)sample->cpu + 1 : 0;
  xh_store_row row = {{[XH_COLUMN_PATH] = path,
                       [XH_COLUMN_CPU] = cpu,
                       [XH_COLUMN_START] = sample->time,
                       [XH_COLUMN_WEIGHT] = sample->weight,
                       [XH_COLUMN_COUNT] = sample->count,
                       [XH_COLUMN_VALUES] = values}};
  return xh_store_append(store, track, &row, store->paths.items[path].function);
}

int32_t xh_store_add_samples(xh_store *store, const xh_host *host, const xh_batch *batch) {
  store->host = host;
  XH_EACH (xh_sample, sample, batch->items)
    if (sample->frames.count && !add_sample(store, sample))
      return XH_FAILED;
  return XH_OK;
}

typedef struct open_span {
  uint64_t start;
  uint32_t path;
} open_span;

struct joiner {
  xh_store *store;
  uint32_t thread;
  uint64_t usual_gap;
  uint64_t last_time;
  XH_VECTOR(open_span) open; // by depth
};

static bool close_spans(struct joiner *joiner, size_t kept, uint64_t end) {
  xh_store *store = joiner->store;
  while (joiner->open.count > kept) {
    open_span span = joiner->open.items[--joiner->open.count];
    uint32_t depth = (uint32_t)joiner->open.count;
    store_track *track = xh_store_track_for(store, joiner->thread, depth);
    if (!track)
      return false;
    xh_store_row row = {{[XH_COLUMN_PATH] = span.path,
                         [XH_COLUMN_DURATION] = end - span.start,
                         [XH_COLUMN_START] = span.start,
                         [XH_COLUMN_PARENT] = depth ? track[-1].count : 0}};
    if (!xh_store_append(store, track, &row, store->paths.items[span.path].function))
      return false;
  }
  return true;
}

static bool pause_thread(struct joiner *joiner) {
  return close_spans(joiner, 0, xh_add_saturating(joiner->last_time, joiner->usual_gap));
}

static bool join_sample(struct joiner *joiner, uint32_t path, uint64_t time) {
  bool follows = time >= joiner->last_time && (time - joiner->last_time) / 2 <= joiner->usual_gap;
  if (!follows && !pause_thread(joiner))
    return false;
  joiner->last_time = time;
  const xh_store_path *paths = joiner->store->paths.items;
  uint32_t shared = path;
  while (shared != XH_NONE && (paths[shared].depth >= joiner->open.count ||
                               joiner->open.items[paths[shared].depth].path != shared))
    shared = paths[shared].parent;
  if (!close_spans(joiner, shared == XH_NONE ? 0 : paths[shared].depth + 1, time))
    return false;
  if (!XH_EXTEND(joiner->open, (size_t)paths[path].depth + 1))
    return lacks_memory(joiner->store);
  for (; path != shared; path = paths[path].parent)
    joiner->open.items[paths[path].depth] = (open_span){time, path};
  return true;
}

static bool join_thread(struct joiner *joiner) {
  xh_store *store = joiner->store;
  XH_EACH (store_block, block, XH_VIEW(store->threads.items[joiner->thread].samples.blocks)) {
    const xh_store_column *columns = xh_store_cached_block(store, block);
    if (!columns)
      return false;
    for (size_t i = 0; i < block->count; i++)
      if (!join_sample(joiner, (uint32_t)xh_store_cell(columns[XH_COLUMN_PATH], i),
                       xh_store_cell(columns[XH_COLUMN_START], i)))
        return false;
  }
  return pause_thread(joiner);
}

bool xh_store_make_spans(xh_store *store) {
  XH_SORT(store->sample_gaps, xh_compare_numbers);
  size_t gaps = store->sample_gaps.count;
  struct joiner joiner = {.store = store,
                          .usual_gap = gaps ? store->sample_gaps.items[gaps / 2] : 1};
  bool is_joined = true;
  for (; is_joined && joiner.thread < store->threads.count; joiner.thread++)
    is_joined = join_thread(&joiner);
  free(joiner.open.items);
  return is_joined;
}
