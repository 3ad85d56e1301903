#include "check/specimen.h"

#include <string.h>
#include <xhost/kit/feed.h>
#include <xhost/kit/map.h>

enum { SERVE, REQUEST, PARSE, CHECKSUM, REHASH, COMPILED, AWKWARD = COMPILED, FUNCTIONS };
enum { THREADS = 3, READS = 24, REQUESTS_PER_READ = 25, SLOW_EVERY = 97, SAMPLES_PER_READ = 50 };

typedef struct specimen {
  const xh_feed *feed;
  bool has_samples;
  uint32_t module;
  uint64_t addresses[COMPILED];
  uint32_t functions[FUNCTIONS];
  uint32_t thread;
  uint32_t reads;
  uint64_t times[THREADS];
  uint64_t events;
} specimen;

static uint64_t next_random(specimen *self, uint64_t below) {
  return xh_hash(++self->events) % below;
}

static void emit(specimen *self, uint8_t kind, uint32_t function, const xh_detail *detail) {
  const xh_feed *feed = self->feed;
  uint64_t *time = &self->times[self->thread];
  *time += 20 + next_random(self, 200);
  xh_record record = {.time = *time,
                      .place = self->events,
                      .function = function < FUNCTIONS ? self->functions[function] : 0,
                      .thread = feed->thread(feed, 100, 100 + self->thread),
                      .detail = detail ? feed->add_detail(feed, detail, sizeof *detail) : 0,
                      .kind = kind};
  xh_feed_record(feed, &record);
}

static void emit_leaf(specimen *self, uint32_t function, uint64_t work) {
  emit(self, XH_RECORD_ENTRY, function, NULL);
  self->times[self->thread] += work;
  emit(self, XH_RECORD_EXIT, function, NULL);
}

static void emit_request(specimen *self, uint64_t id) {
  emit(self, XH_RECORD_ENTRY_WITH_ARGUMENTS, REQUEST,
       &(xh_detail){.arguments = xh_array_of(&id, 1, sizeof id)});
  for (uint64_t depth = 0; depth <= id % 3; depth++)
    emit(self, XH_RECORD_ENTRY, PARSE, NULL);
  emit_leaf(self, CHECKSUM, 500);
  // Now and then the exits are missing, as after an exception.
  for (uint64_t depth = 0; id % 41 && depth <= id % 3; depth++)
    emit(self, XH_RECORD_EXIT, PARSE, NULL);
  if (id % SLOW_EVERY == 0)
    emit_leaf(self, REHASH, 80000);
  if (id % 10 == 0) {
    emit_leaf(self, AWKWARD, 0);
    emit(self, id % 20 ? XH_RECORD_CUSTOM_EVENT : XH_RECORD_TYPED_EVENT, FUNCTIONS,
         &(xh_detail){.data = (const uint8_t *)"a,\"b\"\xff", .data_size = 6, .event_type = 7});
  }
  emit(self, XH_RECORD_EXIT, REQUEST, NULL);
}

static void emit_sample(specimen *self) {
  const uint64_t *at = self->addresses;
  uint32_t module = self->module;
  uint32_t caller = next_random(self, 8) ? PARSE : REHASH;
  uint64_t address = at[CHECKSUM] + next_random(self, 16);
  const xh_address chain[] = {
      {at[caller] + 8, module, 0}, {at[REQUEST] + 8, module, 0}, {at[SERVE] + 8, module, 0}};
  const xh_branch branches[] = {{at[CHECKSUM] + 12, at[CHECKSUM] + 4, module, module, 0, 0, 0},
                                {at[caller] + 4, at[CHECKSUM], module, module, 0, 0, 0},
                                {at[REQUEST] + 4, at[caller], module, module, 0, 0, 0}};
  xh_sample sample = {.time = self->times[self->thread] += 250000,
                      .period = 250000,
                      .address = address,
                      .module = module,
                      .thread = self->feed->thread(self->feed, 100, 100 + self->thread),
                      .chain = XH_ARRAY(chain),
                      .branches = XH_ARRAY(branches)};
  self->feed->add_samples(self->feed, xh_array_of(&sample, 1, sizeof sample));
}

static int32_t specimen_read(void *state, const xh_feed *feed) {
  specimen *self = state;
  self->feed = feed;
  self->thread = self->reads % THREADS;
  if (self->has_samples) {
    for (unsigned i = 0; i < SAMPLES_PER_READ; i++)
      emit_sample(self);
  } else {
    if (self->reads < THREADS)
      emit(self, XH_RECORD_ENTRY, SERVE, NULL);
    for (unsigned i = 0; i < REQUESTS_PER_READ; i++)
      emit_request(self, self->reads * REQUESTS_PER_READ + i);
    // The last thread's root stays open.
    if (self->reads >= READS - THREADS && self->reads != READS - 1)
      emit(self, XH_RECORD_EXIT, SERVE, NULL);
  }
  return ++self->reads < READS ? XH_OK : XH_DONE;
}

static bool starts_with(const xh_probe *probe, const char *line) {
  return strncmp((const char *)probe->head, line, strlen(line)) == 0;
}

static int32_t specimen_probe(const xh_probe *probe) {
  return starts_with(probe, SPECIMEN_CALLS) || starts_with(probe, SPECIMEN_SAMPLES) ? XH_PROBE_SURE
                                                                                    : XH_PROBE_NO;
}

static int32_t specimen_open(void *state, const xh_feed *feed, xh_format *format) {
  static const char *const compiled[COMPILED] = {"serve", SPECIMEN_FUNCTION, "parse", "checksum",
                                                 "rehash"};
  specimen *self = state;
  const char *path = strchr((const char *)feed->probe->head, '\n') + 1;
  self->has_samples = starts_with(feed->probe, SPECIMEN_SAMPLES);
  self->module = feed->module(feed, path, NULL);
  for (size_t i = 0; i < COMPILED; i++) {
    if (feed->find_symbol(feed, self->module, compiled[i], &self->addresses[i]) != XH_OK)
      return xh_feed_fail(feed, XH_NO_PLACE,
                          "%s is missing or stripped; it is packaged in xhost-trace-dev", path);
    self->functions[i] = feed->function_at(feed, self->module, self->addresses[i]);
  }
  xh_function awkward = {.size = sizeof awkward, .symbol = "=operator\"\" <{a|b};\t&\\>"};
  self->functions[AWKWARD] = feed->named_function(feed, &awkward, NULL);
  format->contents = self->has_samples ? XH_INPUT_SAMPLES : XH_INPUT_RECORDS;
  format->frequency = 1000000000;
  format->place_unit = XH_PLACE_EVENT;
  return XH_OK;
}

const xh_source specimen_source = {
    .head = XH_SOURCE_HEAD("specimen", specimen, "the built-in input of --check-plugin"),
    .probe = specimen_probe,
    .open = specimen_open,
    .read = specimen_read,
};
