// The source for files of XRay's profiling mode, which hold a count and a total for each call path.
#include "base/bytes.h"
#include "base/limits.h"
#include "xray/ids.h"
#include "xray/window.h"

#include <inttypes.h>
#include <xhost/kit/feed.h>
#include <xhost/kit/units.h>

#define MAGIC UINT64_C(0x7872617970726f66)
enum { VERSION = 0x20180424, HEADER_SIZE = 32, BLOCK_HEADER_SIZE = 16, FIGURES_SIZE = 16 };

typedef struct profile_source {
  const xh_feed *feed;
  bool is_big_endian;
  int64_t process_id;
  byte_window window;
  uint64_t length;
  uint64_t offset;
  xray_ids ids;
  XH_VECTOR(int32_t) path; // from the leaf to the root
  XH_VECTOR(xh_node) nodes;
  xh_map by_parent; // to nodes, from parent and function
  uint64_t paths;
} profile_source;

static int32_t profile_probe(const xh_probe *probe) {
  bool has_magic = probe->head_size >= sizeof MAGIC &&
                   (load_u64(probe->head, false) == MAGIC || load_u64(probe->head, true) == MAGIC);
  return has_magic ? XH_PROBE_SURE : XH_PROBE_NO;
}

static int32_t profile_open(void *state, const xh_feed *feed, xh_format *format) {
  profile_source *source = state;
  const uint8_t *header = feed->probe->head;
  if (feed->probe->head_size < HEADER_SIZE)
    return xh_feed_fail(feed, feed->probe->head_size, "the XRay profile is cut inside its header");
  source->feed = feed;
  source->is_big_endian = load_u64(header, true) == MAGIC;
  source->process_id = (int64_t)load_u64(header + 24, source->is_big_endian);
  source->offset = HEADER_SIZE;
  uint64_t version = load_u64(header + 8, source->is_big_endian);
  if (version != VERSION)
    return xh_feed_fail(feed, 8, "unknown version %#" PRIx64 " of an XRay profile", version);
  format->contents = XH_INPUT_TREE;
  format->place_unit = XH_PLACE_OFFSET;
  return XH_OK;
}

static const uint8_t *take(profile_source *source, size_t size) {
  source->offset += size;
  return byte_window_view(&source->window, source->feed, source->offset - size, size,
                          source->length);
}

// Reads ids up to their closing 0. XH_DONE if the record does not end before `end`.
static int32_t read_path(profile_source *source, uint64_t end) {
  source->path.count = 0;
  while (end - source->offset >= sizeof(int32_t) + FIGURES_SIZE) {
    const uint8_t *bytes = take(source, sizeof(int32_t));
    if (!bytes)
      return XH_FAILED;
    int32_t id = (int32_t)load_u32(bytes, source->is_big_endian);
    if (id == 0)
      return source->path.count ? XH_OK : XH_DONE;
    if (source->path.count == MAX_STACK_DEPTH)
      return xh_feed_fail(source->feed, source->offset,
                          "a call path is deeper than the limit of %d", MAX_STACK_DEPTH);
    if (!XH_PUSH(source->path, id))
      return xh_feed_out_of_memory(source->feed);
  }
  return XH_DONE;
}

// Each call of a root starts a tree of its own in the file, so equal paths repeat.
static int32_t add_path(profile_source *source, uint32_t thread, uint64_t count, uint64_t ticks) {
  const xh_feed *feed = source->feed;
  uint32_t index = XH_NONE;
  for (size_t i = source->path.count; i--;) {
    xh_node node = {.function = xray_function_index(&source->ids, feed, source->path.items[i]),
                    .thread = thread,
                    .parent = index};
    uint32_t above = index == XH_NONE ? MAX_TREE_NODES + thread : index;
    index = xh_map_number(&source->by_parent, xh_pair_key(above, node.function));
    if (index == MAX_TREE_NODES)
      return xh_feed_fail(feed, source->offset, "there are more than the limit of %d call paths",
                          MAX_TREE_NODES);
    if (index == XH_NONE || (index == source->nodes.count && !XH_PUSH(source->nodes, node)))
      return xh_feed_out_of_memory(feed);
  }
  // The runtime's sum can go below zero in a function that catches an exception.
  if (ticks > INT64_MAX) {
    feed->repair(feed, "negative_durations", "negative durations taken as 0", 1,
                 source->offset - sizeof ticks);
    ticks = 0;
  }
  xh_node *leaf = &source->nodes.items[index];
  leaf->partial_count |= count == 0;
  leaf->count = xh_add_saturating(leaf->count, count);
  leaf->sum = xh_add_saturating(leaf->sum, ticks);
  source->paths++;
  return XH_OK;
}

static int32_t read_record(profile_source *source, uint32_t thread, uint64_t end) {
  int32_t status = read_path(source, end);
  if (status != XH_OK)
    return status;
  const uint8_t *figures = take(source, FIGURES_SIZE);
  if (!figures)
    return XH_FAILED;
  return add_path(source, thread, load_u64(figures, source->is_big_endian),
                  load_u64(figures + 8, source->is_big_endian));
}

static void skip_to(profile_source *source, uint64_t from, uint64_t end) {
  if (from < end)
    xh_feed_stray_bytes(source->feed, end - from, from);
  source->offset = end;
}

static int32_t read_block(profile_source *source) {
  const xh_feed *feed = source->feed;
  uint64_t start = source->offset, left = source->length - start;
  const uint8_t *header = take(source, left < BLOCK_HEADER_SIZE ? (size_t)left : BLOCK_HEADER_SIZE);
  if (!header)
    return XH_FAILED;
  uint64_t size = left < BLOCK_HEADER_SIZE ? 0 : load_u32(header, source->is_big_endian);
  if (size < BLOCK_HEADER_SIZE) {
    skip_to(source, start, source->length);
    return XH_OK;
  }
  uint32_t thread =
      feed->thread(feed, source->process_id, (int64_t)load_u64(header + 8, source->is_big_endian));
  uint64_t end = size < left ? start + size : source->length, whole;
  int32_t status;
  do {
    whole = source->offset;
    status = read_record(source, thread, end);
  } while (status == XH_OK);
  if (status == XH_FAILED)
    return status;
  if (size > left)
    xray_count_cut_buffer(feed, whole);
  skip_to(source, whole, end);
  return XH_OK;
}

// Each call of a root has a record of its own, with a count of 0 if it had not returned. Only below
// such a call can others be open.
static void mark_what_may_be_open(xh_node *nodes, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t parent = nodes[i].parent;
    nodes[i].partial_count |=
        nodes[i].count == 0 || (parent != XH_NONE && nodes[parent].partial_count);
  }
}

// The totals include callees. A call that had not returned when the file was written is in no total
// of its own, and all that is known of it is the time of its callees.
static void derive_figures(const xh_feed *feed, xh_node *node, uint64_t callees) {
  if (callees == 0) {
    node->leaf_count = node->count;
    node->leaf_sum = node->sum;
  }
  uint64_t missing = callees > node->sum ? callees - node->sum : 0;
  node->partial_count &= node->count == 0 || missing || node->parent == XH_NONE;
  node->count = xh_add_saturating(node->count, node->partial_count);
  node->sum += missing;
  if (node->partial_count)
    node->partial_sum = missing;
  else if (missing)
    feed->repair(feed, "short_totals",
                 "totals raised to those of their callees (exceptions upset profiling mode)", 1,
                 XH_NO_PLACE);
  node->self = node->sum - callees;
}

static void pass_tree(profile_source *source) {
  mark_what_may_be_open(source->nodes.items, source->nodes.count);
  // Callees come after their caller, whose `self` gathers their totals until its own turn.
  for (size_t i = source->nodes.count; i--;) {
    xh_node *node = &source->nodes.items[i];
    derive_figures(source->feed, node, node->self);
    if (node->parent != XH_NONE) {
      xh_node *caller = &source->nodes.items[node->parent];
      caller->self = xh_add_saturating(caller->self, node->sum);
    }
  }
  source->feed->add_tree(source->feed, XH_VIEW(source->nodes));
  source->feed->add_counts(source->feed, source->paths, 0);
}

static int32_t profile_read(void *state, const xh_feed *feed) {
  profile_source *source = state;
  int64_t length = feed->length(feed);
  if (length < 0)
    return XH_FAILED;
  source->length = (uint64_t)length;
  if (source->offset < source->length)
    return read_block(source);
  pass_tree(source);
  return XH_DONE;
}

static void profile_close(void *state) {
  profile_source *source = state;
  byte_window_deinit(&source->window);
  xray_ids_deinit(&source->ids);
  free(source->path.items);
  free(source->nodes.items);
  xh_map_deinit(&source->by_parent);
}

const xh_source xray_profile_source = {
    .head = XH_SOURCE_HEAD("xray-profile", profile_source, "files of XRay's profiling mode"),
    .probe = profile_probe,
    .open = profile_open,
    .read = profile_read,
    .close = profile_close,
};
