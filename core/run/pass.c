/* Decides which stages the subscribers need, and runs them over each input. */
#include "base/message.h"
#include "input/reader.h"
#include "run/pipeline.h"
#include "run/stages.h"

#include <string.h>

#define PROGRESS_DELAY 1000000000u

typedef struct pass_plan {
  pass run;
  piece *pieces;
  XH_VECTOR(delivery) deliveries; // one for each subscriber; never moved once stages point here
  stage_list stages;
  time_window window; // in the analysis's ticks
  bool has_warned_of_threshold;
} pass_plan;

static pairing_rules rules_for(const host_options *options) {
  pairing_rules rules = {.skips_deep_exits = options->keep_going && !options->deduce_sibling_calls,
                         .fatal_advice = "--strict allows no repair"};
  for (damage kind = 0; kind < DAMAGE_KINDS; kind++)
    rules.is_fatal[kind] = options->strict;
  if (options->llvm_xray_rules && !options->keep_going && !options->strict) {
    rules.is_fatal[DAMAGE_UNMATCHED] = true;
    rules.is_fatal[DAMAGE_UNWOUND] = !options->deduce_sibling_calls;
    rules.fatal_advice = options->deduce_sibling_calls
                             ? "-k skips such exits"
                             : "-k skips such exits, and -d ends the calls above a match";
  }
  return rules;
}

static bool is_time_ordered(const subscriber *who) {
  return who->wants & XH_WANT_TIME_ORDER && who->wants & (XH_WANT_RECORDS | XH_WANT_CALLS);
}

// Calls in time order are paired from the merged records, so those must be balanced.
static record_form form_for(const subscriber *who) {
  return who->wants & XH_WANT_BALANCED || (is_time_ordered(who) && who->wants & XH_WANT_CALLS)
             ? BALANCED
             : AS_RECORDED;
}

static bool subscribe(pass_plan *plan, xh_array subscribers) {
  pass *run = &plan->run;
  XH_EACH (subscriber, who, subscribers) {
    record_form form = form_for(who);
    run->wants |= who->wants;
    run->keeps_balanced |= form == BALANCED;
    run->takers++;
    if (is_time_ordered(who) && !run->orders[form] && !(run->orders[form] = time_order_create()))
      return false;
    if (!XH_PUSH(plan->deliveries, (delivery){.run = run, .to = who}))
      return false;
  }
  return true;
}

static bool prepare(pass_plan *plan, xh_array subscribers, failure *error) {
  pass *run = &plan->run;
  analysis *study = run->study;
  run->keeps_balanced = run->is_filtered =
      filter_has_names(study->rules) || filter_has_window(study->rules);
  run->progress_due = monotonic_nanoseconds() + PROGRESS_DELAY;
  run->times = calloc(study->workers, sizeof *run->times);
  plan->pieces = calloc(study->workers, sizeof *plan->pieces);
  if (!run->times || !plan->pieces || !subscribe(plan, subscribers))
    return fail_memory(error);
  for (unsigned i = 0; i < study->workers; i++)
    plan->pieces[i].worker = i;
  shared_results *results = &study->results;
  if (!results_init(results, run->wants, study->trace.contents, study->workers, error))
    return false;
  path_table *paths = results->wants & WANT_ANY_TREE ? &results->paths : NULL;
  run->pairs =
      (pairer){rules_for(&study->options), run->is_filtered ? NULL : paths, .names = study->names};
  run->second_pairs = (pairer){.paths = paths, .names = study->names, .input = study->inputs};
  study->samples = samples_create(results, study->names, study->rules, error);
  return study->samples != NULL;
}

static bool add_stage(pass_plan *plan, bool is_needed,
                      bool (*run)(void *context, piece *work, failure *error), bool is_ordered) {
  return !is_needed || XH_PUSH(plan->stages, (stage){run, &plan->run, is_ordered});
}

static bool add_delivery(pass_plan *plan, delivery *route, uint32_t streams, record_form form) {
  route->streams = streams & route->to->wants;
  route->form = form;
  return !route->streams ||
         XH_PUSH(plan->stages, (stage){stage_deliver, route, !route->to->is_parallel});
}

static bool plan_reading(pass_plan *plan, uint32_t input) {
  const pass *run = &plan->run;
  const analysis *study = run->study;
  bool has_records = study->inputs[input].contents & XH_INPUT_RECORDS;
  bool has_samples = study->inputs[input].contents & XH_INPUT_SAMPLES;
  bool needs_calls = run->wants & (XH_WANT_CALLS | WANT_ANY_RESULT) || run->keeps_balanced ||
                     study->options.strict;
  clock_change clock = analysis_clock(study, input);
  plan->stages.count = 0;
  bool is_planned = add_stage(plan, true, stage_read, true) &&
                    add_stage(plan, true, stage_note_times, false) &&
                    add_stage(plan, has_records && needs_calls, stage_pair, true) &&
                    add_stage(plan, has_records && run->is_filtered, stage_filter, true) &&
                    add_stage(plan, has_samples, stage_take_samples, true) &&
                    add_stage(plan, clock.from != clock.to, stage_convert_ticks, false) &&
                    add_stage(plan, has_records && study->results.wants & WANT_ANY_TREE,
                              stage_count_tree, true) &&
                    add_stage(plan, run->orders[AS_RECORDED] || run->orders[BALANCED],
                              stage_keep_for_time_order, true);
  for (size_t i = 0; is_planned && i < plan->deliveries.count; i++) {
    delivery *route = &plan->deliveries.items[i];
    is_planned =
        add_delivery(plan, route, is_time_ordered(route->to) ? XH_WANT_SAMPLES : WANT_ANY_STREAM,
                     form_for(route->to));
  }
  // These pause now and then to empty a cache. With no gate behind them, no other worker waits.
  return is_planned &&
         add_stage(plan, has_records && results_count_calls(&study->results), stage_count_stats,
                   false) &&
         add_stage(plan, has_samples && run->wants & XH_WANT_RANGES, stage_count_ranges, false);
}

static bool plan_merge(pass_plan *plan, record_form form) {
  plan->run.merging = plan->run.orders[form];
  plan->stages.count = 0;
  bool is_planned = add_stage(plan, true, stage_merge, true);
  bool has_calls = false;
  for (size_t i = 0; is_planned && i < plan->deliveries.count; i++) {
    delivery *route = &plan->deliveries.items[i];
    if (!is_time_ordered(route->to) || form_for(route->to) != form)
      continue;
    bool adds_calls = !has_calls && route->to->wants & XH_WANT_CALLS;
    has_calls |= adds_calls;
    // The merge leaves its records in `records`, whichever form they have.
    is_planned = add_stage(plan, adds_calls, stage_pair_again, true) &&
                 add_delivery(plan, route, XH_WANT_RECORDS | XH_WANT_CALLS, AS_RECORDED);
  }
  return is_planned;
}

static bool find_first_time(analysis *study, failure *error) {
  for (uint32_t i = 0; i < study->trace.inputs.count; i++) {
    uint64_t time;
    if (!reader_find_first_time(study, i, &time, error))
      return false;
    if (time != UINT64_MAX)
      analysis_note_times(study, i, (time_window){time, time});
  }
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
  *edge =
      xh_add_saturating(trace->first_time, xh_rescale(time.amount, 1000000000, trace->frequency));
  return true;
}

static bool find_window(pass_plan *plan, xh_array subscribers, failure *error) {
  analysis *study = plan->run.study;
  const filter_options *filters = &study->options.filters;
  bool needs_first_time =
      filters->from.unit == XH_TIME_NANOSECONDS || filters->to.unit == XH_TIME_NANOSECONDS;
  XH_EACH (subscriber, who, subscribers) {
    needs_first_time |= who->wants & XH_WANT_FIRST_TIME && !is_time_ordered(who);
  }
  study->trace.first_time = UINT64_MAX;
  plan->window = (time_window){0, UINT64_MAX};
  return (!needs_first_time || find_first_time(study, error)) &&
         find_edge(&study->trace, filters->from, &plan->window.from, error) &&
         find_edge(&study->trace, filters->to, &plan->window.to, error) &&
         (plan->window.from <= plan->window.to || fail_usage(error, "--from is later than --to"));
}

static void add_input_totals(pass *run) {
  xh_trace *trace = &run->study->trace;
  const xh_input *input = &run->study->inputs[run->input];
  trace->records = xh_add_saturating(trace->records, input->records);
  trace->samples = xh_add_saturating(trace->samples, input->samples);
  for (unsigned i = 0; i < run->study->workers; i++)
    analysis_note_times(run->study, run->input, run->times[i]);
}

static bool run_stages(pass_plan *plan, failure *error) {
  const analysis *study = plan->run.study;
  return pipeline_run(&plan->stages, plan->pieces, study->workers, !study->options.jobs, error);
}

static bool read_input(pass_plan *plan, uint32_t input, failure *error) {
  pass *run = &plan->run;
  analysis *study = run->study;
  clock_change back = {study->trace.frequency, study->inputs[input].frequency};
  filter_set_window(study->rules, (time_window){convert_ticks(back, plan->window.from),
                                                plan->window.to == UINT64_MAX
                                                    ? UINT64_MAX
                                                    : convert_ticks(back, plan->window.to)});
  run->input = input;
  run->pairs.input = &study->inputs[input];
  run->watch = (threshold_watch){0};
  for (unsigned i = 0; i < study->workers; i++)
    run->times[i] = (time_window){UINT64_MAX, 0};
  if (!reader_open(study, input, error) || !(plan_reading(plan, input) || fail_memory(error)) ||
      !run_stages(plan, error))
    return false;
  reader_close(study, input);
  add_input_totals(run);
  if (study->input_states[input].format_flags & XH_FORMAT_XRAY && !plan->has_warned_of_threshold &&
      threshold_watch_is_alarmed(&run->watch)) {
    plan->has_warned_of_threshold = true;
    warn_of_threshold(&study->inputs[input]);
  }
  depth_watch_conclude(&run->depths, &study->inputs[input]);
  return pairer_log_damage(&run->pairs, &study->repairs, input, error);
}

static bool has_fdr_input(const analysis *study) {
  XH_EACH (xh_input, input, study->trace.inputs) {
    if (strcmp(input->format, "xray-fdr") == 0)
      return true;
  }
  return false;
}

static bool conclude(pass *run, failure *error) {
  analysis *study = run->study;
  study->trace.repairs = XH_VIEW(study->repairs.kinds);
  threads_finish(&study->threads);
  symbols_settle_ids(study->names);
  if (run->takers) {
    summarise_repairs(study, &run->pairs);
    warn_of_mixed_events(study);
    filter_warn_of_unused(study->rules);
    symbols_warn_of_mismatches(study->names, has_fdr_input(study));
  }
  return results_finish(&study->results, study->names, &study->threads, error) &&
         samples_finish(study->samples, error);
}

static bool read_all(pass_plan *plan, failure *error) {
  pass *run = &plan->run;
  analysis *study = run->study;
  for (uint32_t i = 0; i < study->trace.inputs.count && run->takers; i++)
    if (!read_input(plan, i, error))
      return false;
  message_end_progress();
  if (study->trace.first_time > study->trace.last_time)
    study->trace.first_time = 0;
  if (run->takers)
    warn_of_empty_window(&study->trace, plan->window);
  for (record_form form = 0; form < RECORD_FORMS; form++)
    if (run->orders[form] &&
        !((plan_merge(plan, form) || fail_memory(error)) && run_stages(plan, error)))
      return false;
  return true;
}

static void release(pass_plan *plan) {
  pass *run = &plan->run;
  for (unsigned i = 0; plan->pieces && i < run->study->workers; i++)
    piece_deinit(&plan->pieces[i]);
  for (record_form form = 0; form < RECORD_FORMS; form++)
    time_order_destroy(run->orders[form]);
  pairer_deinit(&run->pairs);
  pairer_deinit(&run->second_pairs);
  free(run->depths.stuck_calls.items);
  free(run->times);
  free(plan->pieces);
  free(plan->deliveries.items);
  free(plan->stages.items);
}

bool analysis_run(analysis *study, xh_array subscribers, failure *error) {
  pass_plan plan = {.run = {.study = study}};
  bool has_run = prepare(&plan, subscribers, error) && find_window(&plan, subscribers, error) &&
                 read_all(&plan, error) && conclude(&plan.run, error);
  release(&plan);
  return has_run;
}
