/* A source that calls every function of the feed. Its input is "probe " and one of the words
 * records, samples or results. Like the stored output, it must never be changed. */
#include <string.h>
#include <xhost/source.h>

enum { RARE = 0x1150, HOT = 0x1160, MAIN = 0x11a0, LOADED_AT = 0x7000000 };

typedef struct probe_source {
  char word[8];
  uint32_t module, thread, main, hot, numbered, named;
} probe_source;

static int32_t recognise(const xh_probe *probe) {
  bool is_ours = !(probe->flags & XH_PROBE_DIRECTORY) && probe->head_size > 6 &&
                 memcmp(probe->head, "probe ", 6) == 0 && probe->path;
  return is_ours ? XH_PROBE_SURE : XH_PROBE_NO;
}

static bool finds_program(const xh_feed *feed, uint32_t module) {
  static const uint64_t traced[] = {LOADED_AT + RARE, LOADED_AT + HOT, LOADED_AT + MAIN};
  xh_segment loaded;
  xh_array segments = feed->segments(feed, module);
  return feed->locate(feed, (xh_array)XH_ARRAY(traced), &loaded) == module &&
         loaded.address == LOADED_AT && loaded.length > MAIN && segments.count == 1 &&
         XH_AT(xh_segment, segments, 0)->offset == 0x1000;
}

static int32_t open_input(void *state, const xh_feed *feed, xh_format *format) {
  probe_source *self = state;
  char magic[6];
  if (feed->length(feed) != 13 || feed->read_at(feed, 6, self->word, 100) != 7 ||
      feed->read(feed, magic, 6) != 6 || memcmp(magic, feed->probe->head, 6) != 0)
    return XH_FAILED;
  self->module =
      feed->module(feed, "/elsewhere/program", "ce5dcb3ac22fa10fe144507c744b4c33f555432e");
  if (!finds_program(feed, self->module))
    return XH_FAILED;
  feed->fact(feed, "word", self->word);
  feed->fact(feed, "asked", feed->event ? feed->event : "nothing");
  format->contents = strcmp(self->word, "records") == 0 ? XH_INPUT_RECORDS
                     : strcmp(self->word, "samples") == 0
                         ? XH_INPUT_SAMPLES
                         : XH_INPUT_TREE | XH_INPUT_DURATIONS | XH_INPUT_RANGES;
  format->frequency = 1000;
  format->place_unit = XH_PLACE_EVENT;
  return XH_OK;
}

static void name_all(probe_source *self, const xh_feed *feed) {
  self->thread = feed->thread(feed, 10, 11);
  feed->name_thread(feed, self->thread, "worker");
  feed->name_process(feed, 10, "server");
  self->main = feed->function_at(feed, self->module, MAIN);
  self->hot = feed->function_at(feed, self->module, HOT);
  self->numbered = feed->xray_function(feed, 7, "numbered");
  self->named = feed->named_function(
      feed,
      &(xh_function){.size = sizeof(xh_function),
                     .flags = XH_FUNCTION_XRAY_ID,
                     .id = 8,
                     .symbol = "_Z5namedi"},
      &(xh_source_line){
          .size = sizeof(xh_source_line), .line = 12, .column = 3, .file = "/src/a.cc"});
}

static int32_t give_records(const probe_source *self, const xh_feed *feed) {
  static const uint64_t values[] = {5, 6};
  xh_detail arguments = {.arguments = XH_ARRAY(values)};
  xh_detail payload = {.data = (const uint8_t *)"abc", .data_size = 3, .event_type = 9};
  const xh_record records[] = {{.time = 100, .function = self->main, .kind = XH_RECORD_ENTRY},
                               {.time = 110,
                                .function = self->hot,
                                .kind = XH_RECORD_ENTRY_WITH_ARGUMENTS,
                                .detail = feed->add_detail(feed, &arguments, sizeof arguments)},
                               {.time = 115, .function = self->hot, .kind = XH_RECORD_ENTRY},
                               {.time = 117, .function = self->hot, .kind = XH_RECORD_TAIL_EXIT},
                               {.time = 120, .function = self->numbered, .kind = XH_RECORD_ENTRY},
                               {.time = 125,
                                .kind = XH_RECORD_TYPED_EVENT,
                                .detail = feed->add_detail(feed, &payload, sizeof payload)},
                               {.time = 130, .function = self->hot, .kind = XH_RECORD_EXIT},
                               {.time = 135, .function = self->named, .kind = XH_RECORD_EXIT},
                               {.time = 140, .function = self->named, .kind = XH_RECORD_ENTRY},
                               {.time = 170, .kind = XH_RECORD_EXIT}};
  uint32_t count = sizeof records / sizeof *records;
  xh_record *room = feed->reserve(feed, count + 5, sizeof *room);
  if (!room)
    return XH_FAILED;
  for (uint32_t i = 0; i < count; i++) {
    room[i] = records[i];
    room[i].thread = self->thread;
    room[i].place = i + 1;
    room[i].cpu = 2;
  }
  feed->commit(feed, count);
  return XH_DONE;
}

static int32_t give_samples(const probe_source *self, const xh_feed *feed) {
  uint32_t module = self->module;
  const xh_address chain[] = {{.address = MAIN + 0x40, .module = module}};
  const xh_branch branches[] = {
      {.from = HOT + 0x30,
       .to = HOT + 0x10,
       .from_module = module,
       .to_module = module,
       .flags = XH_BRANCH_MISPREDICTED},
      {.from = MAIN + 0x3b, .to = HOT, .from_module = module, .to_module = module}};
  const xh_sample samples[] = {
      {.time = 5,
       .period = 50,
       .address = HOT + 0x14,
       .module = module,
       .thread = self->thread,
       .chain = XH_ARRAY(chain),
       .branches = XH_ARRAY(branches)},
      {.time = 9, .period = 60, .address = MAIN + 1, .module = module, .thread = self->thread}};
  feed->add_samples(feed, (xh_array)XH_ARRAY(samples));
  feed->add_counts(feed, 0, 3);
  return XH_DONE;
}

static int32_t give_results(const probe_source *self, const xh_feed *feed) {
  const xh_node nodes[] = {{.count = 1,
                            .sum = 50,
                            .self = 20,
                            .min = 50,
                            .max = 50,
                            .function = self->main,
                            .thread = self->thread,
                            .parent = XH_NONE},
                           {.count = 3,
                            .sum = 30,
                            .self = 30,
                            .min = 5,
                            .max = 20,
                            .function = self->named,
                            .thread = self->thread,
                            .squares = {450, 0}}};
  static const xh_value_count values[] = {{.value = 5, .count = 2}, {.value = 20, .count = 1}};
  xh_stats stats = {
      .self = 30, .outermost = 30, .function = self->named, .values = XH_ARRAY(values)};
  const xh_range ranges[] = {{.start = HOT, .end = HOT + 9, .count = 4, .module = self->module},
                             {.start = MAIN, .end = MAIN + 5, .count = 1, .module = self->module}};
  feed->add_tree(feed, (xh_array)XH_ARRAY(nodes));
  for (uint32_t which = XH_WANT_FUNCTION_STATS; which <= XH_WANT_SELF_STATS; which *= 2) {
    stats.thread = which == XH_WANT_THREAD_STATS ? self->thread : XH_NONE;
    stats.caller = which == XH_WANT_EDGE_STATS ? self->main : 0;
    feed->add_stats(feed, which, xh_array_of(&stats, 1, sizeof stats));
  }
  feed->add_ranges(feed, XH_RANGES_RUNS, (xh_array)XH_ARRAY(ranges));
  feed->add_counts(feed, 8, 0);
  feed->add_span(feed, 4, 200, 250);
  return XH_DONE;
}

static int32_t read_input(void *state, const xh_feed *feed) {
  probe_source *self = state;
  name_all(self, feed);
  feed->report(feed, XH_NOTE, 1, "from the source");
  feed->repair(feed, "probed", "things probed", 2, 4);
  return strcmp(self->word, "records") == 0   ? give_records(self, feed)
         : strcmp(self->word, "samples") == 0 ? give_samples(self, feed)
                                              : give_results(self, feed);
}

static void close_input(void *state) { memset(state, 0, sizeof(probe_source)); }

static const xh_source source = {
    XH_SOURCE_HEAD("probe-source", probe_source, "calls all of the feed"), .probe = recognise,
    .open = open_input, .read = read_input, .close = close_input};
XH_EXPORT(source)
