/* Replays a perf.data recording in time order, so that each sample meets the mappings of its own
 * moment. */
#include "perf/perf.h"

#include "perf/choice.h"
#include "perf/metrics.h"
#include "perf/parts.h"
#include "perf/sample.h"

#include <xhost/kit/feed.h>

typedef struct perf_reader {
  event_table events;
  machine machine;
  intake input;
  sample_batch *batch; // NULL until the first read
  bool has_chosen;
  uint64_t last_sample_time;
  uint64_t last_change_time; // of a mapping, fork or name
  uint64_t unchosen_samples;
} perf_reader;

static uint32_t traits_of(const event_table *events) {
  uint64_t fields = 0;
  for (size_t i = 0; i < events->all.count; i++)
    fields |= events->all.items[i].fields;
  return (fields & SAMPLE_CPU ? XH_FORMAT_CPUS : 0) |
         (fields & SAMPLE_TIME ? 0 : XH_FORMAT_NO_TIMES);
}

static int32_t open_recording(void *state, const xh_feed *feed, xh_format *format) {
  perf_reader *reader = state;
  reader->events.feed = feed;
  shared_files_init(&reader->machine.addresses.files, feed);
  reader->input.header.events = &reader->events;
  reader->input.header.files = &reader->machine.addresses.files;
  format->contents = XH_INPUT_SAMPLES;
  format->frequency = 1000000000;
  format->place_unit = XH_PLACE_OFFSET;
  if (find_parts(&reader->input, feed) != XH_OK || !mark_wished_events(&reader->events) ||
      !declare_metrics(&reader->events))
    return XH_FAILED;
  format->flags = traits_of(&reader->events);
  return XH_OK;
}

// Samples that only swap places with each other are translated rightly all the same.
static void check_order(perf_reader *reader, const queued_record *queued) {
  const xh_feed *feed = reader->events.feed;
  bool is_sample = queued->type == RECORD_SAMPLE;
  uint64_t *latest = is_sample ? &reader->last_sample_time : &reader->last_change_time;
  if (queued->time > *latest)
    *latest = queued->time;
  else if (!queued->time)
    return;
  if (queued->time < (is_sample ? reader->last_change_time : reader->last_sample_time))
    feed->repair(feed, "late_records", "records used out of time order", 1, queued->place);
}

static bool replay(perf_reader *reader, const queued_record *queued) {
  const perf_event *event = &reader->events.all.items[queued->event];
  bool is_sample = queued->type == RECORD_SAMPLE;
  if (is_sample && !event->wanted_count && !carries_counters(event)) {
    reader->unchosen_samples++;
    return true;
  }
  check_order(reader, queued);
  bool is_big_endian = reader->input.parts.items[0].source.is_big_endian;
  perf_record record = {
      .type = queued->type,
      .misc = queued->misc,
      .body = {(const uint8_t *)(queued + 1), queued->body_size, is_big_endian, false}};
  bool is_good =
      is_sample ? sample_batch_add(reader->batch, &reader->machine, &reader->events, event, &record)
                : machine_apply(&reader->machine, &record);
  if (record.body.is_overrun)
    count_malformed_record(reader->events.feed, queued->place);
  return is_good;
}

static bool has_samples(const perf_reader *reader) {
  for (size_t i = 0; i < reader->events.all.count; i++)
    if (reader->events.all.items[i].sample_count)
      return true;
  return false;
}

#define DECODE_ADVICE "'perf inject --itrace=i100usl --strip -i OLD -o NEW' turns it into samples"

static const char *why_no_samples(const perf_reader *reader) {
  const intake *input = &reader->input;
  if (input->damage_place || input->header.is_unfinished)
    return "it is damaged or cut short before the first one";
  if (input->has_aux_trace)
    return "it holds a hardware trace; " DECODE_ADVICE;
  if (input->header.is_part_of_directory && !input->parts.items[0].source.member_path)
    return "they are in the files beside it, so name their directory";
  return "the program may have ended before the first one; record for longer, or with a higher -F";
}

static int32_t finish(perf_reader *reader, const xh_feed *feed) {
  uint64_t damage_place = reader->input.damage_place;
  if (!has_samples(reader))
    return xh_feed_fail(feed, damage_place ? damage_place : XH_NO_PLACE,
                        "the recording has no samples: %s", why_no_samples(reader));
  if (reader->input.has_aux_trace)
    feed->report(feed, XH_WARNING, XH_NO_PLACE, "its hardware trace is not used; " DECODE_ADVICE);
  return explain_choice(&reader->events) ? XH_DONE : XH_FAILED;
}

// A pipe's records wait until it is clear which event is the first with samples.
static void choose_when_ready(perf_reader *reader) {
  const intake *input = &reader->input;
  if (reader->has_chosen)
    return;
  bool can_wait = !input->is_surveyed && !input->has_ended && !intake_is_full(input);
  reader->has_chosen = can_wait ? can_choose_events(&reader->events) : has_samples(reader);
  if (reader->has_chosen)
    choose_events(&reader->events);
}

static int32_t fill_batch(perf_reader *reader) {
  intake *input = &reader->input;
  while (!sample_batch_is_full(reader->batch)) {
    bool may_replay = reader->has_chosen || intake_is_full(input);
    const queued_record *queued = may_replay ? intake_peek(input) : NULL;
    if (queued) {
      if (!replay(reader, queued))
        return XH_FAILED;
      record_queue_drop_first(&input->queue);
    } else if (input->has_ended) {
      return XH_DONE;
    } else if (intake_read_block(input)) {
      choose_when_ready(reader);
    } else {
      return XH_FAILED;
    }
  }
  return XH_OK;
}

static int32_t read_recording(void *state, const xh_feed *feed) {
  perf_reader *reader = state;
  if (!reader->batch) {
    if (!(reader->batch = calloc(1, sizeof *reader->batch)))
      return xh_feed_out_of_memory(feed);
    if (!intake_start(&reader->input))
      return XH_FAILED;
  }
  int32_t status = XH_OK;
  for (int i = 0; i < BATCHES_IN_READ && status == XH_OK; i++) {
    status = fill_batch(reader);
    sample_batch_flush(reader->batch, feed);
  }
  feed->add_counts(feed, 0, reader->unchosen_samples);
  reader->unchosen_samples = 0;
  return status == XH_DONE ? finish(reader, feed) : status;
}

static void close_recording(void *state) {
  perf_reader *reader = state;
  sample_batch_destroy(reader->batch);
  intake_deinit(&reader->input);
  machine_deinit(&reader->machine);
  events_deinit(&reader->events);
}

const xh_source perf_source = {
    .head = XH_SOURCE_HEAD("perf", perf_reader, "perf.data: a file, a pipe or a directory"),
    .probe = probe_perf_data,
    .open = open_recording,
    .read = read_recording,
    .close = close_recording,
};
