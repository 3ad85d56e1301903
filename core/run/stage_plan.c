#include "run/stage_plan.h"

typedef struct possible_stage {
  bool (*run)(void *context, struct piece *piece, failure *error);
  stage_order order;
  bool is_needed;
} possible_stage;

// Calls in time order are paired from the merged records, so those must be balanced.
static record_form form_for(const subscriber *who) {
  return who->wants & XH_WANT_BALANCED || (is_time_ordered(who) && who->wants & XH_WANT_CALLS)
             ? BALANCED
             : AS_RECORDED;
}

static bool wants_call_values(const subscriber *who) {
  return who->wants & XH_WANT_VALUES && who->wants & XH_WANT_CALLS;
}

bool plan_deliveries(stage_plan *plan, xh_array subscribers) {
  struct pass *pass = plan->pass;
  XH_EACH (subscriber, who, subscribers) {
    record_form form = form_for(who);
    pass->wants |= who->wants;
    pass->keeps_balanced |= form == BALANCED || wants_call_values(who);
    pass->takers++;
    if (is_time_ordered(who) && !pass->orders[form] && !(pass->orders[form] = time_order_create()))
      return false;
    if (!XH_PUSH(plan->deliveries, (delivery){.pass = pass, .to = who}))
      return false;
  }
  return true;
}

static bool add_stages(stage_plan *plan, xh_array candidates) {
  XH_EACH (possible_stage, candidate, candidates) {
    if (candidate->is_needed &&
        !XH_PUSH(plan->stages, (stage){candidate->run, plan->pass, candidate->order}))
      return false;
  }
  return true;
}

static bool add_delivery(stage_plan *plan, delivery *route, uint32_t streams, record_form form) {
  route->streams = streams & route->to->wants;
  route->form = form;
  return !route->streams ||
         XH_PUSH(plan->stages,
                 (stage){stage_deliver, route, route->to->is_parallel ? IN_ANY_ORDER : IN_ORDER});
}

typedef bool wish_test(const subscriber *who);

static bool anyone(const stage_plan *plan, bool in_time_order, wish_test *test) {
  for (size_t i = 0; i < plan->deliveries.count; i++) {
    const subscriber *who = plan->deliveries.items[i].to;
    if (is_time_ordered(who) == in_time_order && test(who))
      return true;
  }
  return false;
}

static bool wants_calls(const subscriber *who) { return who->wants & XH_WANT_CALLS; }

bool plan_reading(stage_plan *plan) {
  const struct pass *pass = plan->pass;
  const struct analysis *analysis = pass->analysis;
  const struct figures *figures = &analysis->results.plain;
  bool has_records = analysis->inputs.inputs[pass->input].contents & XH_INPUT_RECORDS;
  bool has_samples = analysis->inputs.inputs[pass->input].contents & XH_INPUT_SAMPLES;
  bool needs_calls = pass->wants & (XH_WANT_CALLS | WANT_ANY_RESULT) || pass->keeps_balanced ||
                     analysis->inputs.settings.is_strict;
  const xh_source *source = analysis->inputs.states[pass->input].source;
  // That costs a tenth more in all, and two workers need not wait for pairing in order.
  bool pairs_locally = analysis_workers(analysis) > 2 && has_records && needs_calls &&
                       !pass->keeps_balanced && !pass->pairer.paths &&
                       !(pass->wants & (XH_WANT_CALLS | XH_WANT_RECURSION_STATS));
  clock_change clock = inputs_clock(&analysis->inputs, pass->input);
  const possible_stage before_plugins[] = {
      {stage_read, IN_ORDER, .is_needed = true},
      {stage_decode, source->decode ? IN_ORDER_ON_REQUEST : IN_ANY_ORDER, .is_needed = true},
      {stage_keep_threads, IN_ORDER, has_records && filter_has_threads(analysis->lens.filter)},
      {stage_pair_locally, IN_ANY_ORDER, pairs_locally},
      {stage_pair, IN_ORDER, has_records && needs_calls},
      {stage_place_calls, IN_ANY_ORDER, pairs_locally},
      {stage_reframe, IN_ORDER, has_records && pass->is_reframed},
      {stage_keep_values, IN_ORDER, has_records && anyone(plan, false, wants_call_values)},
      {stage_load_symbols, IN_ANY_ORDER, has_samples && pass->samples.finds_stacks},
      {stage_take_samples, IN_ORDER, has_samples},
      {stage_convert_ticks, IN_ANY_ORDER, clock.from != clock.to},
      {stage_count_tree, IN_ORDER_ON_REQUEST, has_records && figures->wants & WANT_ANY_TREE},
      {stage_keep_for_time_order, IN_ORDER, pass->orders[AS_RECORDED] || pass->orders[BALANCED]}};
  // These pause now and then to empty a cache. With no gate behind them, no other worker waits.
  const possible_stage after_plugins[] = {
      {stage_count_stats, IN_ANY_ORDER, has_records && figures_count_calls(figures)},
      {stage_count_ranges, IN_ANY_ORDER, has_samples && pass->wants & XH_WANT_RANGES}};
  plan->stages.count = 0;
  bool is_planned = add_stages(plan, (xh_array)XH_ARRAY(before_plugins));
  for (size_t i = 0; is_planned && i < plan->deliveries.count; i++) {
    delivery *route = &plan->deliveries.items[i];
    is_planned =
        add_delivery(plan, route, is_time_ordered(route->to) ? XH_WANT_SAMPLES : WANT_ANY_STREAM,
                     form_for(route->to));
  }
  return is_planned && add_stages(plan, (xh_array)XH_ARRAY(after_plugins));
}

bool plan_merge(stage_plan *plan, record_form form) {
  const possible_stage before_plugins[] = {
      {stage_merge, IN_ORDER, .is_needed = true},
      {stage_pair_again, IN_ORDER, form == BALANCED && anyone(plan, true, wants_calls)},
      {stage_keep_values, IN_ORDER, form == BALANCED && anyone(plan, true, wants_call_values)}};
  plan->pass->merging = plan->pass->orders[form];
  plan->stages.count = 0;
  bool is_planned = add_stages(plan, (xh_array)XH_ARRAY(before_plugins));
  for (size_t i = 0; is_planned && i < plan->deliveries.count; i++) {
    delivery *route = &plan->deliveries.items[i];
    // The merge leaves its records in `records`, whichever form they have.
    if (is_time_ordered(route->to) && form_for(route->to) == form)
      is_planned = add_delivery(plan, route, XH_WANT_RECORDS | XH_WANT_CALLS, AS_RECORDED);
  }
  return is_planned;
}

void stage_plan_deinit(stage_plan *plan) {
  free(plan->deliveries.items);
  free(plan->stages.items);
}
