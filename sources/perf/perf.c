/* The source for perf.data. `read` replays the records in time order, and `decode` unwinds the
 * stacks of --call-graph dwarf. */
#include "perf/perf.h"

#include "perf/choice.h"
#include "perf/metrics.h"
#include "perf/parts.h"
#include "perf/replay.h"

#include <xhost/kit/feed.h>

typedef struct perf_reader {
  replayer replay;
  intake input;
  bool has_started;
  bool has_chosen;

  unwind_tables tables;
  pthread_mutex_t census_lock;
  stack_census census; // of all workers
} perf_reader;

typedef struct perf_worker {
  sample_batch batch;
  struct unwinder unwinder;
} perf_worker;

static uint32_t traits_of(const event_table *events) {
  uint64_t fields = 0;
  for (size_t i = 0; i < events->all.count; i++)
    fields |= events->all.items[i].fields;
  return (fields & SAMPLE_CPU ? XH_FORMAT_CPUS : 0) |
         (fields & SAMPLE_TIME ? 0 : XH_FORMAT_NO_TIMES);
}

static int32_t open_recording(void *state, const xh_feed *feed, xh_format *format) {
  perf_reader *reader = state;
  event_table *events = &reader->replay.events;
  replayer_init(&reader->replay, feed);
  unwind_tables_init(&reader->tables);
  pthread_mutex_init(&reader->census_lock, NULL);
  reader->input.header.events = events;
  reader->input.header.files = &reader->replay.machine.addresses.files;
  format->contents = XH_INPUT_SAMPLES;
  format->frequency = 1000000000;
  format->place_unit = XH_PLACE_OFFSET;
  if (find_parts(&reader->input, feed) != XH_OK || !mark_wished_events(events) ||
      !declare_metrics(events))
    return XH_FAILED;
  waits_declare(&reader->replay.waits);
  format->flags = traits_of(events);
  return XH_OK;
}

static bool has_samples(const event_table *events) {
  for (size_t i = 0; i < events->all.count; i++)
    if (events->all.items[i].sample_count)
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
  return "the program may have ended before the first one; record for longer, or with a higher -F "
         "for perf record";
}

static int32_t finish(perf_reader *reader, const xh_feed *feed) {
  uint64_t damage_place = reader->input.damage_place;
  if (!has_samples(&reader->replay.events))
    return xh_feed_fail(feed, damage_place ? damage_place : XH_NO_PLACE,
                        "the recording has no samples: %s", why_no_samples(reader));
  if (reader->input.has_aux_trace)
    feed->report(feed, XH_WARNING, XH_NO_PLACE, "its hardware trace is not used; " DECODE_ADVICE);
  const char *other_metric = reader->replay.tracks_waits ? OFF_CPU_METRIC : NULL;
  return explain_choice(&reader->replay.events, other_metric) ? XH_DONE : XH_FAILED;
}

// Without a survey, records wait until it is clear which event is the first with samples.
static void choose_when_ready(perf_reader *reader) {
  const intake *input = &reader->input;
  event_table *events = &reader->replay.events;
  if (reader->has_chosen)
    return;
  bool can_wait = !input->is_surveyed && !input->has_ended && !intake_is_full(input);
  reader->has_chosen = can_wait ? can_choose_events(events) : has_samples(events);
  if (reader->has_chosen)
    choose_events(events);
}

// The host copies a batch that needs no unwinding, so that is kept small enough for the cache.
static bool is_full(const sample_batch *batch) {
  enum { SAMPLES = 64, PLACES = 512, JOBS = 256, COPIED_BYTES = 1 << 20 };
  if (batch->jobs.count)
    return batch->jobs.count >= JOBS || batch->copied_bytes >= COPIED_BYTES ||
           batch->samples.count >= XH_BATCH_SIZE;
  return batch->samples.count >= SAMPLES || batch->frames.count + batch->branches.count >= PLACES;
}

static int32_t fill_batch(perf_reader *reader) {
  intake *input = &reader->input;
  while (!is_full(reader->replay.batch)) {
    bool may_replay = reader->has_chosen || intake_is_full(input);
    const queued_record *queued = may_replay ? intake_peek(input) : NULL;
    if (queued) {
      if (!replay_record(&reader->replay, queued))
        return XH_FAILED;
      record_queue_drop_first(&input->queue);
    } else if (input->has_ended) {
      return replay_finish(&reader->replay, input->latest_time) ? XH_DONE : XH_FAILED;
    } else if (intake_read_block(input)) {
      choose_when_ready(reader);
    } else {
      return XH_FAILED;
    }
  }
  return XH_OK;
}

static bool start(perf_reader *reader, const xh_feed *feed) {
  replayer *replay = &reader->replay;
  reader->has_started = true;
  replay->is_big_endian = reader->input.parts.items[0].source.is_big_endian;
  replay->tracks_waits = replay->waits.has_metric && feed->wants_metric(feed, replay->waits.metric);
  reader->input.keeps_switches = replay->tracks_waits;
  reader->input.keeps_user_copies = replay->needs_callers = feed->wanted & XH_FEED_CALLERS;
  return intake_start(&reader->input);
}

static int32_t read_recording(void *state, const xh_feed *feed) {
  enum { BATCHES_IN_READ = 64 };
  perf_reader *reader = state;
  replayer *replay = &reader->replay;
  perf_worker *worker = feed->worker;
  if (!reader->has_started && !start(reader, feed))
    return XH_FAILED;
  sample_batch *batch = replay->batch = &worker->batch;
  batch_clear(batch, &replay->machine.addresses);
  int32_t status = XH_OK;
  for (int i = 0; i < BATCHES_IN_READ && status == XH_OK; i++) {
    status = fill_batch(reader);
    if (batch->jobs.count)
      break;
    batch_pass_on(batch, NULL, feed);
    batch_clear(batch, &replay->machine.addresses);
  }
  worker->unwinder.files = &replay->machine.addresses.files;
  worker->unwinder.tables = &reader->tables;
  worker->unwinder.machine = replay->events.machine;
  feed->add_counts(feed, 0, replay->unused_count);
  replay->unused_count = 0;
  return status == XH_DONE ? finish(reader, feed) : status;
}

static int32_t unwind_batch(void *state, const xh_feed *feed) {
  perf_reader *reader = state;
  perf_worker *worker = feed->worker;
  if (!batch_pass_on(&worker->batch, &worker->unwinder, feed))
    return XH_FAILED;
  pthread_mutex_lock(&reader->census_lock);
  census_merge(&reader->census, &worker->unwinder.census);
  pthread_mutex_unlock(&reader->census_lock);
  return XH_OK;
}

static void review_recording(void *state, const xh_feed *feed, const xh_review *review) {
  perf_reader *reader = state;
  census_merge(&reader->census, &reader->replay.census);
  census_report(&reader->census, feed);
  waits_report(&reader->replay.waits);
  if (review->is_empty && reader->replay.tracks_waits)
    feed->report(feed, XH_ERROR, XH_NO_PLACE, "it shows no thread that blocked and ran again");
}

static void close_worker(void *state, void *worker_state) {
  perf_reader *reader = state;
  perf_worker *worker = worker_state;
  batch_deinit(&worker->batch, &reader->replay.machine.addresses);
  unwinder_deinit(&worker->unwinder);
}

static void close_recording(void *state) {
  perf_reader *reader = state;
  intake_deinit(&reader->input);
  unwind_tables_deinit(&reader->tables);
  replayer_deinit(&reader->replay);
}

const xh_source perf_source = {
    .head = XH_SOURCE_HEAD("perf", perf_reader, "perf.data: a file, a pipe or a directory"),
    .probe = probe_perf_data,
    .open = open_recording,
    .read = read_recording,
    .close = close_recording,
    .worker_size = sizeof(perf_worker),
    .decode = unwind_batch,
    .close_worker = close_worker,
    .review = review_recording,
};
