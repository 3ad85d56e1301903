#include <inttypes.h>
#include <stdio.h>
#include <xhost/formats/node_samples.h>

enum { MOST_NODES = 1 << 24, DEEPEST_STACK = 1 << 14, FRAMES_PER_READ = 1 << 15 };

// What tells functions apart. The texts are numbers in `texts`.
typedef struct function_key {
  uint32_t name;
  uint32_t file;
  uint32_t line;
  uint32_t column;
} function_key;

uint32_t xh_node_of(xh_node_samples *set, uint32_t tree, uint64_t id) {
  const xh_feed *feed = set->threads->feed;
  uint32_t node = xh_map_number(&set->nodes_by_id, id + tree * UINT64_C(0x9e3779b97f4a7c15));
  if (node == MOST_NODES)
    (void)xh_feed_fail(feed, XH_NO_PLACE, "the stacks have over %d nodes", MOST_NODES);
  else if (node != XH_NONE && (node < set->nodes.count ||
                               XH_PUSH(set->nodes, (xh_sampled_node){XH_NONE, XH_NONE, false})))
    return node;
  else
    (void)xh_feed_out_of_memory(feed);
  return XH_NONE;
}

bool xh_define_node(xh_node_samples *set, uint32_t node, const xh_node_function *function) {
  set->nodes.items[node].is_defined = true;
  if (!function)
    return true;
  function_key key = {.line = function->line, .column = function->column};
  key.name = xh_strings_number(&set->texts, function->name.bytes, function->name.size);
  key.file = xh_strings_number(&set->texts, function->file.bytes, function->file.size);
  size_t known = set->functions.texts.count;
  uint32_t number = xh_strings_number(&set->functions, &key, sizeof key);
  if (key.name == XH_NONE || key.file == XH_NONE || number == XH_NONE ||
      !XH_EXTEND(set->name_uses, set->texts.texts.count) ||
      !XH_EXTEND(set->function_frames, (size_t)number + 1))
    return xh_feed_no_memory(set->threads->feed);
  set->name_uses.items[key.name] += number == known;
  set->nodes.items[node].function = number;
  return true;
}

bool xh_add_node_sample(xh_node_samples *set, const xh_node_sample *sample) {
  set->samples.feed = set->threads->feed;
  return xh_stash_append(&set->samples, sample, sizeof *sample);
}

// NULL when memory runs out.
static char *make_symbol(const xh_node_samples *set, function_key key) {
  const char *name = set->texts.texts.items[key.name].bytes,
             *file = set->texts.texts.items[key.file].bytes;
  const char *shown = *name ? name : "(anonymous)", *slash = strrchr(file, '/');
  char *symbol;
  if (!*file || (*name && set->name_uses.items[key.name] == 1))
    return strdup(shown);
  const char *base = slash && slash[1] ? slash + 1 : file;
  int size = key.line ? asprintf(&symbol, "%s %s:%u", shown, base, key.line)
                      : asprintf(&symbol, "%s %s", shown, base);
  return size < 0 ? NULL : symbol;
}

static bool make_frame(xh_node_samples *set, uint32_t number) {
  const xh_feed *feed = set->threads->feed;
  function_key key;
  memcpy(&key, set->functions.texts.items[number].bytes, sizeof key);
  char *text = make_symbol(set, key);
  uint32_t symbol = text ? xh_strings_number(&set->symbols, text, strlen(text)) : XH_NONE;
  free(text);
  if (symbol == XH_NONE || !XH_EXTEND(set->symbol_uses, (size_t)symbol + 1))
    return xh_feed_no_memory(feed);
  const char *file = set->texts.texts.items[key.file].bytes;
  xh_function function = {.size = sizeof function,
                          .ordinal = set->symbol_uses.items[symbol]++,
                          .symbol = set->symbols.texts.items[symbol].bytes};
  xh_source_line line = {.size = sizeof line, .line = key.line, .column = key.column, .file = file};
  xh_frame *frame = &set->function_frames.items[number];
  *frame = (xh_frame){.function = feed->named_function(feed, &function, *file ? &line : NULL),
                      .line = key.line,
                      .file = *file ? feed->keep_text(feed, file) : NULL};
  return frame->function;
}

// Leaves the frames in `stack`. It is empty if a node is missing.
static bool find_stack(xh_node_samples *set, const xh_node_sample *sample) {
  const xh_feed *feed = set->threads->feed;
  set->stack.count = 0;
  for (uint32_t at = sample->node, depth = 0; at != XH_NONE; at = set->nodes.items[at].parent) {
    const xh_sampled_node *node = &set->nodes.items[at];
    if (!node->is_defined) {
      set->stack.count = 0;
      return true;
    }
    if (++depth > DEEPEST_STACK)
      return xh_feed_refuse(feed, sample->place,
                            "a sample's stack is over %d deep, or its nodes form a loop",
                            DEEPEST_STACK);
    if (node->function == XH_NONE)
      continue;
    const xh_frame *frame = &set->function_frames.items[node->function];
    if (!frame->function && !make_frame(set, node->function))
      return false;
    if (!XH_PUSH(set->stack, *frame))
      return xh_feed_no_memory(feed);
  }
  return true;
}

static void pass_on(xh_node_samples *set, const xh_node_sample *sample) {
  const xh_feed *feed = set->threads->feed;
  if (!set->stack.count) {
    feed->repair(feed, "samples_without_stack", "samples skipped whose stack is not in the file", 1,
                 sample->place);
    return;
  }
  set->unwanted += !feed->wants_metric(feed, sample->metric);
  xh_weight weight = {.amount = sample->weight, .metric = sample->metric};
  bool has_cpu = sample->cpu != XH_NONE;
  xh_sample whole = {.time = sample->time,
                     .period = sample->weight,
                     .thread = xh_thread_index(set->threads, sample->thread),
                     .cpu = has_cpu ? sample->cpu : 0,
                     .traits = has_cpu ? XH_SAMPLE_HAS_CPU : 0,
                     .weights = xh_array_of(&weight, 1, sizeof weight),
                     .frames = XH_VIEW(set->stack)};
  feed->add_samples(feed, xh_array_of(&whole, 1, sizeof whole));
}

static int32_t finish(const xh_node_samples *set) {
  if (set->unwanted)
    xh_feed_report(set->threads->feed, XH_NOTE, XH_NO_PLACE,
                   "left out: samples of other metrics (%" PRIu64
                   "); `xhost info` lists those for --metric",
                   set->unwanted);
  return XH_DONE;
}

int32_t xh_pass_on_node_samples(xh_node_samples *set) {
  xh_node_sample sample;
  for (size_t frames = 0; frames < FRAMES_PER_READ; frames += set->stack.count + 1) {
    if (set->passed == xh_stash_size(&set->samples))
      return finish(set);
    if (!xh_stash_read(&set->samples, set->passed, &sample, sizeof sample) ||
        !find_stack(set, &sample))
      return XH_FAILED;
    set->passed += sizeof sample;
    pass_on(set, &sample);
  }
  return XH_OK;
}

void xh_node_samples_deinit(xh_node_samples *set) {
  free(set->nodes.items);
  xh_map_deinit(&set->nodes_by_id);
  xh_strings_deinit(&set->texts);
  free(set->name_uses.items);
  xh_strings_deinit(&set->functions);
  free(set->function_frames.items);
  xh_strings_deinit(&set->symbols);
  free(set->symbol_uses.items);
  free(set->stack.items);
  xh_stash_deinit(&set->samples);
}
