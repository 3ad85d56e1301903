#include "run/stages.h"

#include "base/clock.h"
#include "base/message.h"
#include "input/reader.h"

enum { PROGRESS_INTERVAL = NANOSECONDS_PER_SECOND / 10 };

static void show_progress(struct pass *pass) {
  uint64_t now = monotonic_nanoseconds();
  if (now < pass->progress_due)
    return;
  pass->progress_due = now + PROGRESS_INTERVAL;
  input_set *set = &pass->analysis->inputs;
  const xh_input *input = &set->inputs[pass->input];
  uint64_t done = pass->input;
  uint64_t total = set->trace.inputs.count;
  if (total == 1)
    input_file_progress(set->states[pass->input].file, &done, &total);
  pthread_mutex_lock(&set->lock);
  uint64_t events = input->records + input->samples;
  pthread_mutex_unlock(&set->lock);
  message_show_progress(input_name(input->path), total ? done : events, total);
}

static struct reader *reader_in(const struct pass *pass) {
  return pass->analysis->inputs.states[pass->input].reader;
}

bool stage_read(void *context, struct piece *piece, failure *error) {
  struct pass *pass = context;
  piece->is_last = pass->takers == 0;
  if (!piece->is_last && !reader_fill(reader_in(pass), piece, error))
    return false;
  show_progress(pass);
  return true;
}

static inline void widen(time_window *seen, uint64_t time) {
  seen->from = time < seen->from ? time : seen->from;
  seen->to = time > seen->to ? time : seen->to;
}

static void note_times(const struct piece *piece, time_window *shared) {
  time_window seen = *shared;
  const xh_record *records = piece->records.items;
  // Times mostly rise, and only the ends of a rising stretch matter.
  for (size_t at = 0, count = piece->records.count; at < count; at++) {
    widen(&seen, records[at].time);
    while (at + 4 < count && records[at].time <= records[at + 1].time &&
           records[at + 1].time <= records[at + 2].time &&
           records[at + 2].time <= records[at + 3].time &&
           records[at + 3].time <= records[at + 4].time)
      at += 4;
    widen(&seen, records[at].time);
  }
  for (size_t i = 0; i < piece->samples.count; i++)
    widen(&seen, piece->samples.items[i].time);
  *shared = seen;
}

bool stage_decode(void *context, struct piece *piece, failure *error) {
  const struct pass *pass = context;
  if (!reader_decode(reader_in(pass), piece, error))
    return false;
  note_times(piece, &pass->times[piece->worker]);
  return true;
}

bool stage_keep_threads(void *context, struct piece *piece, failure *error) {
  (void)error;
  filter_threads(((struct pass *)context)->analysis->lens.filter, &piece->records);
  return true;
}

bool stage_pair_locally(void *context, struct piece *piece, failure *error) {
  local_pairer *local = &((struct pass *)context)->local_pairers[piece->worker];
  return local_pair(local, &piece->records, &piece->calls, error);
}

bool stage_place_calls(void *context, struct piece *piece, failure *error) {
  local_pairer *local = &((struct pass *)context)->local_pairers[piece->worker];
  return local_place_calls(local, &piece->calls) || fail_memory(error);
}

bool stage_pair(void *context, struct piece *piece, failure *error) {
  struct pass *pass = context;
  paired out = {&piece->calls, pass->keeps_balanced ? &piece->balanced : NULL};
  record_list rest = piece->records;
  if (!local_join(&pass->local_pairers[piece->worker], &pass->pairer, &rest, &piece->calls,
                  error) ||
      !pairer_take(&pass->pairer, &rest, out, error) ||
      (piece->is_last && pass->takers && !pairer_end_input(&pass->pairer, out, error)) ||
      (watch_wants_calls(&pass->watch) && !stage_place_calls(pass, piece, error)))
    return false;
  if (!pass->is_reframed)
    pass->analysis->inputs.trace.calls += piece->calls.count;
  return watch_take(&pass->watch, &piece->records, &piece->calls, &pass->pairer) ||
         fail_memory(error);
}

bool stage_pair_again(void *context, struct piece *piece, failure *error) {
  struct pass *pass = context;
  piece->calls.count = 0;
  return pairer_take(&pass->second_pairer, &piece->records, (paired){&piece->calls, NULL}, error);
}

static bool take_names(const struct pass *pass, const struct piece *piece, failure *error) {
  for (size_t i = 0; i < piece->namings.count; i++)
    if (!inputs_take_name(&pass->analysis->inputs, pass->input, piece->namings.items[i], error))
      return false;
  return true;
}

bool stage_reframe(void *context, struct piece *piece, failure *error) {
  struct pass *pass = context;
  piece->records.count = 0;
  if (!take_names(pass, piece, error) || !reframer_take(&pass->reframer, piece, error) ||
      !stage_pair_again(pass, piece, error))
    return false;
  piece->balanced.count = 0;
  pass->analysis->inputs.trace.calls += piece->calls.count;
  return true;
}

static void convert_records(clock_change clock, record_list *records) {
  for (size_t i = 0; i < records->count; i++)
    records->items[i].time = convert_ticks(clock, records->items[i].time);
}

// A duration is converted as a whole, not as the difference of two rounded times. That way it comes
// out the same whether it is converted here or from a summary.
bool stage_convert_ticks(void *context, struct piece *piece, failure *error) {
  (void)error;
  const struct pass *pass = context;
  clock_change clock = inputs_clock(&pass->analysis->inputs, pass->input);
  for (size_t i = 0; i < piece->calls.count; i++) {
    xh_call *call = &piece->calls.items[i];
    call->start = convert_ticks(clock, call->start);
    call->duration = convert_ticks(clock, call->duration);
    call->self = convert_ticks(clock, call->self);
  }
  for (size_t i = 0; i < piece->samples.count; i++)
    piece->samples.items[i].time = convert_ticks(clock, piece->samples.items[i].time);
  if (pass->wants & WANT_ANY_STREAM) {
    convert_records(clock, &piece->records);
    convert_records(clock, &piece->balanced);
  }
  return true;
}

static struct figures *figures_in(void *context) {
  return &((struct pass *)context)->analysis->results.plain;
}

bool stage_count_stats(void *context, struct piece *piece, failure *error) {
  return figures_count(figures_in(context), piece->worker, &piece->calls, error);
}

bool stage_count_tree(void *context, struct piece *piece, failure *error) {
  call_trees *trees = &figures_in(context)->trees;
  if (!trees_count_cached(trees, piece->worker, piece->calls.items, piece->calls.count, error))
    return false;
  piece->turn->take(piece->turn);
  return trees_count_missed(trees, piece->worker, piece->calls.items, error);
}

// Naming goes in order, and would load one file after another. Any that this misses, it still does.
bool stage_load_symbols(void *context, struct piece *piece, failure *error) {
  const struct analysis *analysis = ((struct pass *)context)->analysis;
  uint32_t modules[64] = {0};
  for (size_t i = 0; i < piece->samples.count; i++) {
    const xh_sample *sample = &piece->samples.items[i];
    if (!sample->frames.count)
      modules[sample->module % (sizeof modules / sizeof *modules)] = sample->module;
  }
  return symbols_load(analysis->symbols, (xh_array)XH_ARRAY(modules), analysis_workers(analysis),
                      error);
}

bool stage_take_samples(void *context, struct piece *piece, failure *error) {
  struct pass *pass = context;
  return take_names(pass, piece, error) && samples_take(&pass->samples, piece, error);
}

bool stage_count_ranges(void *context, struct piece *piece, failure *error) {
  return samples_count_ranges(&((struct pass *)context)->samples, piece, error);
}

static const record_list *records_in(const struct pass *pass, const struct piece *piece,
                                     record_form form) {
  return form == BALANCED && !pass->is_reframed ? &piece->balanced : &piece->records;
}

bool stage_keep_values(void *context, struct piece *piece, failure *error) {
  struct pass *pass = context;
  const record_list *balanced = pass->merging ? &piece->records : records_in(pass, piece, BALANCED);
  return value_keeper_take(&pass->values, balanced, piece) || fail_memory(error);
}

bool stage_keep_for_time_order(void *context, struct piece *piece, failure *error) {
  const struct pass *pass = context;
  for (record_form form = 0; form < RECORD_FORMS; form++)
    if (pass->orders[form] &&
        !time_order_add(pass->orders[form], piece, records_in(pass, piece, form), error))
      return false;
  return true;
}

bool stage_merge(void *context, struct piece *piece, failure *error) {
  const struct pass *pass = context;
  piece->is_last = pass->takers == 0;
  return piece->is_last || time_order_next(pass->merging, piece, error);
}

static void deliver_stream(delivery *route, const struct piece *piece, uint32_t stream,
                           xh_array items) {
  if (!(route->streams & stream))
    return;
  const subscriber *to = route->to;
  xh_batch batch = {
      .size = sizeof batch, .input = piece->input, .details = XH_VIEW(piece->details)};
  for (size_t at = 0; at < items.count && !route->has_ended; at += batch.items.count) {
    size_t left = items.count - at;
    batch.items =
        xh_array_of(xh_item(items, at), left < XH_BATCH_SIZE ? left : XH_BATCH_SIZE, items.stride);
    if (stream == XH_WANT_CALLS && to->wants & XH_WANT_VALUES)
      batch.call_values =
          xh_array_of(piece->call_values.items + at, batch.items.count, sizeof(xh_array));
    if (to->deliver(to->context, stream, batch, piece->worker))
      continue;
    bool reads_results = to->wants & WANT_ANY_RESULT && to->is_alive(to->context);
    if (!atomic_exchange(&route->has_ended, true) && !reads_results)
      route->pass->takers--;
  }
}

bool stage_deliver(void *context, struct piece *piece, failure *error) {
  (void)error;
  delivery *route = context;
  deliver_stream(route, piece, XH_WANT_RECORDS,
                 XH_VIEW(*records_in(route->pass, piece, route->form)));
  deliver_stream(route, piece, XH_WANT_CALLS, XH_VIEW(piece->calls));
  deliver_stream(route, piece, XH_WANT_SAMPLES, XH_VIEW(piece->samples));
  return true;
}
