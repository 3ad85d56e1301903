/* Runs the planned stages over each input, and concludes the results. */
#include "base/clock.h"
#include "base/message.h"
#include "input/reader.h"
#include "run/health.h"
#include "run/read_ahead.h"
#include "run/stage_plan.h"

#define PROGRESS_DELAY NANOSECONDS_PER_SECOND

typedef struct runner {
  struct pass pass;
  stage_plan plan;
  struct piece *pieces;
  time_window window; // in the analysis's ticks
} runner;

static uint32_t wanted_of_sources(const struct pass *pass) {
  const struct lens *lens = &pass->analysis->lens;
  bool needs_values = pass->wants & XH_WANT_VALUES || lens_uses(lens, XH_KEY_ARGUMENT);
  bool needs_callers =
      pass->samples.finds_stacks || pass->wants & (XH_WANT_SAMPLES | XH_WANT_REPAIRS);
  bool needs_names = !pass->analysis->inputs.has_final_names &&
                     (lens_uses(lens, XH_KEY_THREAD) || lens_uses(lens, XH_KEY_PROCESS) ||
                      lens_uses(lens, XH_KEY_COMMAND));
  return (pass->analysis->settings.finds_inlined ? XH_FEED_INLINED : 0) |
         (needs_names ? XH_FEED_EARLY_NAMES : 0) |
         (analysis_workers(pass->analysis) > 1 ? XH_FEED_SPARE_CORE : 0) |
         (needs_values ? XH_FEED_VALUES : 0) | (needs_callers ? XH_FEED_CALLERS : 0);
}

// Without durations the stats come from the tree, and a call's `node` must always exist.
static uint32_t needed_levels(const xh_trace *trace, xh_array subscribers) {
  uint32_t levels = 0;
  XH_EACH (subscriber, who, subscribers) {
    bool may_be_cut = who->levels && !(who->wants & XH_WANT_CALLS);
    if (who->wants & WANT_ANY_TREE)
      levels = !may_be_cut ? UINT32_MAX : who->levels > levels ? who->levels : levels;
  }
  return trace->contents & XH_INPUT_DURATIONS ? levels : UINT32_MAX;
}

static bool prepare(runner *run, xh_array subscribers, failure *error) {
  struct pass *pass = &run->pass;
  struct analysis *analysis = pass->analysis;
  unsigned workers = analysis_workers(analysis);
  pass->keeps_balanced = pass->is_reframed =
      lens_is_active(&analysis->lens) || analysis_has_window(analysis);
  pass->progress_due = monotonic_nanoseconds() + PROGRESS_DELAY;
  pass->times = calloc(workers, sizeof *pass->times);
  run->pieces = calloc(workers, sizeof *run->pieces);
  pass->local_pairers = aligned_alloc(_Alignof(local_pairer), workers * sizeof(local_pairer));
  if (pass->local_pairers)
    memset(pass->local_pairers, 0, workers * sizeof(local_pairer));
  if (!pass->times || !pass->local_pairers || !run->pieces ||
      !plan_deliveries(&run->plan, subscribers))
    return fail_memory(error);
  for (unsigned i = 0; i < workers; i++)
    run->pieces[i].worker = i;
  struct results *results = &analysis->results;
  if (!results_begin(results, pass->wants, workers, error))
    return false;
  results->plain.paths.levels = needed_levels(&analysis->inputs.trace, subscribers);
  path_table *paths = results->plain.wants & WANT_ANY_TREE ? &results->plain.paths : NULL;
  pass->pairer = (struct pairer){analysis->settings.pairing, pass->is_reframed ? NULL : paths,
                                 .symbols = analysis->symbols};
  pass->second_pairer = (struct pairer){
      .paths = paths, .symbols = analysis->symbols, .input = analysis->inputs.inputs};
  pass->reframer.lens = &analysis->lens;
  samples_init(&pass->samples, results, pass->wants & XH_WANT_FRAMES,
               analysis->settings.finds_inlined);
  return true;
}

static bool find_first_time(input_set *set, failure *error) {
  for (uint32_t i = 0; i < set->trace.inputs.count; i++) {
    uint64_t time;
    if (!reader_find_first_time(set, i, &time, error))
      return false;
    if (time != UINT64_MAX)
      inputs_note_times(set, i, (time_window){time, time});
  }
  threads_finish(&set->threads);
  set->has_final_names = true;
  return true;
}

// A time with a unit counts from the start of the trace; a plain number is a timestamp.
static bool find_edge(const xh_trace *trace, xh_time time, uint64_t *edge, failure *error) {
  if (time.unit == XH_TIME_TICKS)
    *edge = time.amount;
  if (time.unit != XH_TIME_NANOSECONDS)
    return true;
  if (!trace->frequency)
    return fail(error, "--from or --to has a unit, but the input's clock is unknown; give a plain "
                       "timestamp, or --frequency");
  *edge = xh_add_saturating(trace->first_time,
                            xh_rescale(time.amount, NANOSECONDS_PER_SECOND, trace->frequency));
  return true;
}

static bool find_window(runner *run, xh_array subscribers, failure *error) {
  const analysis_settings *settings = &run->pass.analysis->settings;
  input_set *set = &run->pass.analysis->inputs;
  bool needs_first_time =
      settings->from.unit == XH_TIME_NANOSECONDS || settings->to.unit == XH_TIME_NANOSECONDS;
  XH_EACH (subscriber, who, subscribers) {
    needs_first_time |= who->wants & XH_WANT_FIRST_TIME && !is_time_ordered(who);
  }
  set->trace.first_time = UINT64_MAX;
  run->window = (time_window){0, UINT64_MAX};
  return (!needs_first_time || find_first_time(set, error)) &&
         find_edge(&set->trace, settings->from, &run->window.from, error) &&
         find_edge(&set->trace, settings->to, &run->window.to, error) &&
         (run->window.from <= run->window.to || fail_usage(error, "--from is later than --to"));
}

static bool run_stages(runner *run, failure *error) {
  const struct analysis *analysis = run->pass.analysis;
  crew_settings crew = {.pieces = run->pieces,
                        .workers = analysis_workers(analysis),
                        .may_stay_alone = analysis->settings.inputs.workers == 0,
                        .time_in_order = analysis->settings.time_in_order};
  return pipeline_run(&run->plan.stages, crew, error);
}

static bool begin_input(runner *run, uint32_t input, failure *error) {
  struct pass *pass = &run->pass;
  input_set *set = &pass->analysis->inputs;
  clock_change back = {set->trace.frequency, set->inputs[input].frequency};
  time_window window = {convert_ticks(back, run->window.from),
                        run->window.to == UINT64_MAX ? UINT64_MAX
                                                     : convert_ticks(back, run->window.to)};
  reframer_begin_input(&pass->reframer, window);
  pass->samples.window = window;
  pass->input = input;
  pass->pairer.input = &set->inputs[input];
  for (unsigned i = 0; i < set->settings.workers; i++)
    pass->times[i] = (time_window){UINT64_MAX, 0};
  return reader_open(set, input, error) &&
         metrics_bind(&set->results->metrics, &set->inputs[input], set->states[input].lead,
                      error) &&
         (plan_reading(&run->plan) || fail_memory(error));
}

static bool end_input(struct pass *pass, failure *error) {
  input_set *set = &pass->analysis->inputs;
  const xh_input *input = &set->inputs[pass->input];
  if (pass->takers &&
      !reader_review(set->states[pass->input].reader, watch_review(&pass->watch), error))
    return false;
  symbols_check_sleds(set->symbols, watch_review(&pass->watch).first_records,
                      input_name(input->path));
  watch_deinit(&pass->watch);
  reader_close(set, pass->input);
  metrics_end_input(&set->results->metrics, input);
  xh_add_to(&set->trace.records, input->records);
  xh_add_to(&set->trace.samples, input->samples);
  for (unsigned i = 0; i < set->settings.workers; i++)
    inputs_note_times(set, pass->input, pass->times[i]);
  return pairer_log_damage(&pass->pairer, &set->repairs, pass->input, error);
}

static bool read_all(runner *run, failure *error) {
  struct pass *pass = &run->pass;
  xh_trace *trace = &pass->analysis->inputs.trace;
  pass->analysis->inputs.wanted = wanted_of_sources(pass);
  struct read_ahead *ahead = read_ahead_create(&pass->analysis->inputs);
  bool has_read = true;
  for (uint32_t i = 0; has_read && i < trace->inputs.count && pass->takers; i++) {
    read_ahead_wait(ahead, i);
    has_read = begin_input(run, i, error) && run_stages(run, error) && end_input(pass, error);
  }
  read_ahead_destroy(ahead);
  if (!has_read)
    return false;
  message_end_progress();
  threads_finish(&pass->analysis->inputs.threads);
  if (trace->first_time > trace->last_time)
    trace->first_time = 0;
  if (pass->takers)
    warn_of_empty_window(trace, run->window);
  for (record_form form = 0; form < RECORD_FORMS; form++)
    if (pass->orders[form] &&
        !((plan_merge(&run->plan, form) || fail_memory(error)) && run_stages(run, error)))
      return false;
  return true;
}

static bool any_input_has(const xh_trace *trace, uint32_t trait) {
  XH_EACH (xh_input, input, trace->inputs) {
    if (input->traits & trait)
      return true;
  }
  return false;
}

static bool conclude(struct pass *pass, failure *error) {
  struct analysis *analysis = pass->analysis;
  input_set *set = &analysis->inputs;
  set->trace.repairs = XH_VIEW(set->repairs.kinds);
  symbols_settle_ids(analysis->symbols);
  if (pass->takers) {
    summarise_notes(set);
    summarise_repairs(set, &pass->pairer);
    warn_of_mixed_events(&set->trace);
  }
  if (!lens_finish(&analysis->lens, pass->takers, error))
    return false;
  if (pass->takers)
    symbols_warn_of_mismatches(analysis->symbols,
                               any_input_has(&set->trace, XH_FORMAT_SHORT_OBJECT_IDS));
  return results_finish(&analysis->results, error);
}

// Before the results are worked out, which takes memory of its own.
static void release_stages(runner *run) {
  struct pass *pass = &run->pass;
  for (unsigned i = 0; run->pieces && i < analysis_workers(pass->analysis); i++)
    piece_deinit(&run->pieces[i]);
  for (record_form form = 0; form < RECORD_FORMS; form++)
    time_order_destroy(pass->orders[form]);
  for (unsigned i = 0; pass->local_pairers && i < analysis_workers(pass->analysis); i++)
    local_pairer_deinit(&pass->local_pairers[i]);
  free(pass->local_pairers);
  pairer_deinit(&pass->pairer);
  pairer_deinit(&pass->second_pairer);
  reframer_deinit(&pass->reframer);
  value_keeper_deinit(&pass->values);
  samples_deinit(&pass->samples);
  watch_deinit(&pass->watch);
  stage_plan_deinit(&run->plan);
  free(pass->times);
  free(run->pieces);
}

bool analysis_run(struct analysis *analysis, xh_array subscribers, failure *error) {
  runner run = {.pass = {.analysis = analysis}, .plan = {.pass = &run.pass}};
  bool has_read = prepare(&run, subscribers, error) && find_window(&run, subscribers, error) &&
                  read_all(&run, error);
  release_stages(&run);
  return has_read && conclude(&run.pass, error);
}
