#include "run/stages.h"

#include "base/message.h"
#include "input/reader.h"

#include <time.h>

enum { PROGRESS_INTERVAL = 100000000 };

uint64_t monotonic_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
  return (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec;
}

static void show_progress(pass *run, uint32_t index) {
  uint64_t now = monotonic_nanoseconds();
  if (now < run->progress_due)
    return;
  run->progress_due = now + PROGRESS_INTERVAL;
  const analysis *study = run->study;
  const xh_input *input = &study->inputs[index];
  uint64_t done = index;
  uint64_t total = study->trace.inputs.count;
  if (total == 1)
    input_file_progress(study->input_states[index].file, &done, &total);
  message_show_progress(input_name(input->path), total ? done : input->records + input->samples,
                        total);
}

bool stage_read(void *context, piece *work, failure *error) {
  pass *run = context;
  analysis *study = run->study;
  if (run->takers == 0) {
    work->is_last = true;
    return true;
  }
  if (!reader_fill(study->input_states[run->input].reader, work, error))
    return false;
  if (filter_has_threads(study->rules)) {
    stage_note_times(run, work, error); // the trace begins and ends where it did
    filter_threads(study->rules, &work->records);
  }
  show_progress(run, run->input);
  return true;
}

static inline void widen(time_window *seen, uint64_t time) {
  seen->from = time < seen->from ? time : seen->from;
  seen->to = time > seen->to ? time : seen->to;
}

bool stage_note_times(void *context, piece *work, failure *error) {
  (void)error;
  time_window *shared = &((pass *)context)->times[work->worker];
  time_window seen = *shared;
  const xh_record *records = work->records.items;
  // Times mostly rise, and only the ends of a rising stretch matter.
  for (size_t at = 0, count = work->records.count; at < count; at++) {
    widen(&seen, records[at].time);
    while (at + 4 < count && records[at].time <= records[at + 1].time &&
           records[at + 1].time <= records[at + 2].time &&
           records[at + 2].time <= records[at + 3].time &&
           records[at + 3].time <= records[at + 4].time)
      at += 4;
    widen(&seen, records[at].time);
  }
  for (size_t i = 0; i < work->samples.count; i++)
    widen(&seen, work->samples.items[i].time);
  *shared = seen;
  return true;
}

bool stage_pair(void *context, piece *work, failure *error) {
  pass *run = context;
  paired out = {&work->calls, run->keeps_balanced ? &work->balanced : NULL};
  if (!pairer_take(&run->pairs, &work->records, out, error) ||
      (work->is_last && run->takers && !pairer_end_input(&run->pairs, out, error)))
    return false;
  threshold_watch_take(&run->watch, &work->calls, run->pairs.input->frequency);
  if (!depth_watch_take(&run->depths, &work->calls, &run->pairs))
    return fail_memory(error);
  if (!run->is_filtered)
    run->study->trace.calls += work->calls.count;
  return true;
}

bool stage_pair_again(void *context, piece *work, failure *error) {
  pass *run = context;
  work->calls.count = 0;
  return pairer_take(&run->second_pairs, &work->records, (paired){&work->calls, NULL}, error);
}

bool stage_filter(void *context, piece *work, failure *error) {
  pass *run = context;
  work->records.count = 0;
  if (!filter_records(run->study->rules, &work->balanced, &work->records, error) ||
      !stage_pair_again(run, work, error))
    return false;
  work->balanced.count = 0;
  run->study->trace.calls += work->calls.count;
  return true;
}

static void convert_records(clock_change clock, record_list *records) {
  for (size_t i = 0; i < records->count; i++)
    records->items[i].time = convert_ticks(clock, records->items[i].time);
}

// A duration is converted as a whole, not as the difference of two rounded times. That way it comes
// out the same whether it is converted here or from a summary.
bool stage_convert_ticks(void *context, piece *work, failure *error) {
  (void)error;
  const pass *run = context;
  clock_change clock = analysis_clock(run->study, work->input);
  for (size_t i = 0; i < work->calls.count; i++) {
    xh_call *call = &work->calls.items[i];
    call->start = convert_ticks(clock, call->start);
    call->duration = convert_ticks(clock, call->duration);
    call->self = convert_ticks(clock, call->self);
  }
  for (size_t i = 0; i < work->samples.count; i++)
    work->samples.items[i].time = convert_ticks(clock, work->samples.items[i].time);
  if (run->wants & WANT_ANY_STREAM) {
    convert_records(clock, &work->records);
    convert_records(clock, &work->balanced);
  }
  return true;
}

bool stage_count_stats(void *context, piece *work, failure *error) {
  return results_count(&((pass *)context)->study->results, work->worker, &work->calls, error);
}

bool stage_count_tree(void *context, piece *work, failure *error) {
  return trees_count(&((pass *)context)->study->results.trees, work->worker, work->calls.items,
                     work->calls.count, error);
}

bool stage_take_samples(void *context, piece *work, failure *error) {
  return samples_take(((pass *)context)->study->samples, work, error);
}

bool stage_count_ranges(void *context, piece *work, failure *error) {
  return samples_count_ranges(((pass *)context)->study->samples, work, error);
}

static const record_list *records_in(const pass *run, const piece *work, record_form form) {
  return form == BALANCED && !run->is_filtered ? &work->balanced : &work->records;
}

bool stage_keep_for_time_order(void *context, piece *work, failure *error) {
  const pass *run = context;
  for (record_form form = 0; form < RECORD_FORMS; form++)
    if (run->orders[form] &&
        !time_order_add(run->orders[form], work, records_in(run, work, form), error))
      return false;
  return true;
}

bool stage_merge(void *context, piece *work, failure *error) {
  const pass *run = context;
  work->is_last = run->takers == 0;
  return work->is_last || time_order_next(run->merging, work, error);
}

static void deliver_stream(delivery *route, const piece *work, uint32_t stream, xh_array items) {
  if (!(route->streams & stream))
    return;
  const subscriber *to = route->to;
  xh_batch batch = {.size = sizeof batch, .input = work->input, .details = XH_VIEW(work->details)};
  for (size_t at = 0; at < items.count && !route->has_ended; at += batch.items.count) {
    size_t left = items.count - at;
    batch.items =
        xh_array_of(xh_item(items, at), left < XH_BATCH_SIZE ? left : XH_BATCH_SIZE, items.stride);
    if (to->deliver(to->context, stream, batch, work->worker))
      continue;
    bool reads_results = to->wants & WANT_ANY_RESULT && to->is_alive(to->context);
    if (!atomic_exchange(&route->has_ended, true) && !reads_results)
      route->run->takers--;
  }
}

bool stage_deliver(void *context, piece *work, failure *error) {
  (void)error;
  delivery *route = context;
  deliver_stream(route, work, XH_WANT_RECORDS, XH_VIEW(*records_in(route->run, work, route->form)));
  deliver_stream(route, work, XH_WANT_CALLS, XH_VIEW(work->calls));
  deliver_stream(route, work, XH_WANT_SAMPLES, XH_VIEW(work->samples));
  return true;
}
