#include "perf/replay.h"

#include <xhost/kit/feed.h>

static bool add_to_batch(void *context, const taken_sample *sample) {
  replayer *replay = context;
  if (!sample->copy.size)
    census_count(&replay->census, sample->end, sample->place);
  return batch_add(replay->batch, &replay->machine, sample);
}

void replayer_init(replayer *replay, const xh_feed *feed) {
  replay->events.feed = feed;
  shared_files_init(&replay->machine.addresses.files, feed);
  replay->deferred = (deferred_chains){add_to_batch, .context = replay};
  replay->waits =
      (wait_tracker){&replay->events, &replay->machine, .destination = &replay->deferred};
}

// Samples that only swap places with each other are translated rightly all the same.
static void check_order(replayer *replay, const queued_record *queued) {
  const xh_feed *feed = replay->events.feed;
  bool is_sample = !changes_machine(queued->type);
  uint64_t *latest = is_sample ? &replay->last_sample_time : &replay->last_change_time;
  if (queued->time > *latest)
    *latest = queued->time;
  else if (!queued->time)
    return;
  if (queued->time < (is_sample ? replay->last_change_time : replay->last_sample_time))
    feed->repair(feed, "late_records", "records used out of time order", 1, queued->place);
}

static bool take_sample(replayer *replay, const perf_event *event, perf_record *record,
                        user_copy copy) {
  taken_sample sample;
  sample_fields *fields = &sample.fields;
  fields->process_id = fields->thread_id = replay->machine.last_mapping_process;
  take_sample_fields(event, &record->body, fields);
  if (record->body.is_overrun)
    return true;
  if (!replay->needs_callers)
    fields->chain.left = 0;
  replay->weights.count = 0;
  sample.task = machine_find_task(&replay->machine, fields->process_id, fields->thread_id);
  if (sample.task == XH_NONE ||
      !weigh_sample(&replay->counters, &replay->events, event, fields, &replay->weights))
    return false;
  sample.event = event;
  sample.copy = copy;
  sample.place = record->place;
  sample.mode = record->misc & MISC_MODE;
  sample.command = machine_task(&replay->machine, sample.task)->name;
  sample.weights = XH_VIEW(replay->weights);
  sample.user_chain = (cursor){0};
  sample.end = END_REACHED;
  replay->unused_count += !sample.weights.count;
  return (!sample.weights.count || deferred_submit(&replay->deferred, &sample)) &&
         (!replay->tracks_waits || waits_see_sample(&replay->waits, &sample));
}

// False when memory runs out.
static bool follow_threads(replayer *replay, const queued_record *queued, perf_record *record) {
  const perf_event *event = &replay->events.all.items[queued->event];
  if (record->type == RECORD_SAMPLE)
    return take_sample(replay, event, record, queued_copy(queued));
  if (record->type == RECORD_DEFERRED_CHAIN)
    return deferred_apply(&replay->deferred, event, &record->body);
  bool is_of_waits = record->type == RECORD_FORK || is_only_of_waits(record->type);
  return !replay->tracks_waits || !is_of_waits ||
         waits_apply(&replay->waits, event, record, queued->time);
}

bool replay_record(replayer *replay, const queued_record *queued) {
  const xh_feed *feed = replay->events.feed;
  const perf_event *event = &replay->events.all.items[queued->event];
  if (queued->type == RECORD_SAMPLE && !event->wanted_count && !carries_counters(event) &&
      !replay->tracks_waits) {
    replay->unused_count++;
    return true;
  }
  check_order(replay, queued);
  perf_record record = queued_contents(queued, replay->is_big_endian);
  if (!follow_threads(replay, queued, &record))
    return xh_feed_no_memory(feed);
  if (changes_machine(record.type)) {
    record = queued_contents(queued, replay->is_big_endian);
    if (!machine_apply(&replay->machine, &record))
      return false;
  }
  if (record.body.is_overrun)
    count_malformed_record(feed, queued->place);
  return true;
}

bool replay_finish(replayer *replay, uint64_t last_time) {
  return (waits_finish(&replay->waits, last_time) && deferred_finish(&replay->deferred)) ||
         xh_feed_no_memory(replay->events.feed);
}

void replayer_deinit(replayer *replay) {
  waits_deinit(&replay->waits);
  deferred_deinit(&replay->deferred);
  counters_deinit(&replay->counters);
  free(replay->weights.items);
  machine_deinit(&replay->machine);
  events_deinit(&replay->events);
}
