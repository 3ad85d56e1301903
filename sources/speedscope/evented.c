// An evented profile: frames that open and close.
#include "reading.h"

#include <xhost/kit/records.h>
#include <xhost/kit/units.h>

enum { MOST_PATHS = 1 << 24 };

typedef struct event {
  bool opens;
  uint32_t function;
  uint64_t at;
  uint64_t count; // of the calls or samples that it stands for
  uint64_t offset;
} event;

typedef struct tree_builder {
  XH_VECTOR(xh_node) nodes;
  xh_map children; // by parent and function
  uint32_t open;   // the innermost node, or XH_NONE
  uint64_t now;
  uint64_t count;
} tree_builder;

static void read_time(profile_reading *reading, uint64_t *at) {
  const profile *current = reading->current;
  long double value;
  if (!json_real(&reading->items, "an event's time", &value))
    return;
  value -= current->start < 0 ? current->start : 0;
  json_amount(&reading->items, "an event's time", value, current->scale, at);
  reading->has_rounded |= strcmp(current->unit, XH_UNIT_COUNT) == 0 && (long double)*at != value;
}

// False at the end of the list, and after a failure.
static bool read_event(profile_reading *reading, event *next) {
  enum { TYPE, FRAME, AT, COUNT, REQUIRED = 1 << TYPE | 1 << FRAME | 1 << AT };
  static const char *const keys[] = {"type", "frame", "at", "count", NULL};
  json_reader *reader = &reading->items;
  if (!json_has_more(reader) || !json_expect(reader, JSON_OBJECT, "an event"))
    return false;
  *next = (event){.count = 1, .offset = reader->last.offset};
  unsigned seen = 0;
  for (size_t key; json_next_member(reader, keys, &key); seen |= 1u << key) {
    if (key == TYPE) {
      next->opens = strcmp(json_text(reader), "O") == 0;
      if (!next->opens && strcmp(json_text(reader), "C") != 0)
        json_refuse(reader, "an event's type must be O or C");
    } else if (key == FRAME) {
      const xh_frame *frame = document_frame(&reading->file, reader);
      next->function = frame ? frame->function : 0;
    } else if (key == AT) {
      read_time(reading, &next->at);
    } else {
      json_whole(reader, "an event's count", &next->count);
    }
  }
  if ((seen & REQUIRED) != REQUIRED)
    json_refuse(reader, "an event needs type, frame and at");
  return !reader->has_failed;
}

int32_t pass_records(profile_reading *reading) {
  xh_record_writer out = {.feed = reading->items.parser.feed};
  for (event next; out.total < XH_BATCH_SIZE && read_event(reading, &next);) {
    xh_record record = {.time = next.at,
                        .place = next.offset,
                        .function = next.function,
                        .thread = reading->thread,
                        .kind = next.opens ? XH_RECORD_ENTRY : XH_RECORD_EXIT};
    if (!xh_write_record(&out, record))
      return XH_FAILED;
  }
  xh_flush_records(&out);
  return reading->items.has_failed ? XH_FAILED : out.total < XH_BATCH_SIZE ? XH_DONE : XH_OK;
}

static bool open_node(tree_builder *tree, profile_reading *reading, const event *next) {
  uint32_t index = xh_map_number(&tree->children, xh_pair_key(tree->open, next->function));
  if (index == MOST_PATHS)
    return json_refuse(&reading->items, "a profile has over %d call paths", MOST_PATHS);
  xh_node added = {.function = next->function, .thread = reading->thread, .parent = tree->open};
  if (index == XH_NONE || (index == tree->nodes.count && !XH_PUSH(tree->nodes, added)))
    return json_no_memory(&reading->items);
  xh_add_to(&tree->nodes.items[index].count, next->count);
  xh_add_to(&tree->count, next->count);
  tree->open = index;
  return true;
}

static bool add_event(tree_builder *tree, profile_reading *reading, const event *next) {
  xh_node *open = tree->open == XH_NONE ? NULL : &tree->nodes.items[tree->open];
  if (next->at < tree->now)
    return json_refuse(&reading->items, "an event lies before the one that it follows");
  if (open)
    xh_add_to(&open->self, next->at - tree->now);
  tree->now = next->at;
  if (next->opens)
    return open_node(tree, reading, next);
  if (!open || open->function != next->function)
    return json_refuse(&reading->items, "an event closes a frame that is not the innermost");
  tree->open = open->parent;
  return true;
}

static void sum_up(tree_builder *tree, bool is_sampled) {
  for (size_t i = tree->nodes.count; i--;) {
    xh_node *node = &tree->nodes.items[i];
    node->leaf_count = is_sampled ? node->count : 0;
    xh_add_to(&node->sum, node->self);
    if (node->parent != XH_NONE)
      xh_add_to(&tree->nodes.items[node->parent].sum, node->sum);
  }
}

int32_t pass_tree(profile_reading *reading, bool is_sampled) {
  const xh_feed *feed = reading->items.parser.feed;
  tree_builder tree = {.open = XH_NONE};
  for (event next; read_event(reading, &next) && add_event(&tree, reading, &next);)
    continue;
  if (tree.open != XH_NONE)
    json_refuse(&reading->items, "the events end while frames are open");
  if (!reading->items.has_failed) {
    sum_up(&tree, is_sampled);
    if (reading->metric == XH_NONE)
      feed->add_tree(feed, XH_VIEW(tree.nodes));
    else
      feed->add_weighed_tree(feed, reading->metric, XH_VIEW(tree.nodes));
    feed->add_counts(feed, 0, is_sampled ? tree.count : 0);
    feed->add_span(feed, is_sampled ? 0 : tree.count, 0, 0);
  }
  free(tree.nodes.items);
  xh_map_deinit(&tree.children);
  return reading->items.has_failed ? XH_FAILED : XH_DONE;
}
