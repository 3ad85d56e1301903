#include "show.h"
#include <xhost/formats/fields.h>
#include <xhost/views/columns.h>

// Digits past these depend on the order of the runs.
static void put_fraction(xh_fields *fields, const char *key, double value) {
  xh_real_field(fields, key, round(value * 1e6) / 1e6);
}

// On samples, `cost` and `self` are numbers of samples, whatever is compared.
static void put_side(xh_fields *outer, const char *key, const run_set *set, const side *its) {
  if (!xh_field_if(outer, key, its->runs))
    return;
  double samples = set->measure == BY_TOTAL ? its->calls : its->self_samples;
  xh_fields fields = {.out = outer->out};
  xh_put_unsigned(xh_field(&fields, "runs"), its->runs);
  xh_real_field(&fields, "calls", is_sampled(set) ? NAN : round(its->calls));
  if (set->measure == BY_CALLS)
    put_fraction(&fields, "cost", its->cost);
  else
    xh_real_field(&fields, "cost", round(is_sampled(set) ? samples : its->cost));
  xh_real_field(&fields, "self", round(is_sampled(set) ? its->self_samples : its->self));
  xh_real_field(&fields, "weight", round(its->total));
  xh_real_field(&fields, "self_weight", round(its->self));
  put_fraction(&fields, "share", its->share);
  xh_end_fields(&fields);
}

static void put_extra_calls(xh_output *out, const extra_calls *extra) {
  xh_fields fields = {.out = out};
  xh_put_json(xh_field(&fields, "name"), extra->name);
  xh_put_json(xh_field(&fields, "caller"), extra->caller);
  put_fraction(&fields, "before", extra->before);
  put_fraction(&fields, "after", extra->after);
  put_fraction(&fields, "caller_change", extra->cost);
  xh_end_fields(&fields);
}

static void put_change(xh_output *out, const run_set *set, const change *its) {
  xh_fields fields = {.out = out};
  xh_put_json(xh_field(&fields, "name"), its->name);
  xh_put_json(xh_field(&fields, "verdict"), verdict_word(its->verdict));
  put_fraction(&fields, "change", its->estimate);
  put_fraction(&fields, "low", its->low);
  put_fraction(&fields, "high", its->high);
  put_fraction(&fields, "raw_change", its->raw);
  xh_put(xh_field(&fields, "waits"), its->waits ? "true" : "false");
  put_side(&fields, "baseline", set, &its->baseline);
  put_side(&fields, "candidate", set, &its->candidate);
  xh_end_fields(&fields);
}

void write_json(xh_output *out, const judgement *result) {
  const run_set *set = result->set;
  verdict overall = result->counts[SLOWER]         ? SLOWER
                    : result->counts[INCONCLUSIVE] ? INCONCLUSIVE
                    : result->counts[FASTER]       ? FASTER
                    : result->counts[SAME]         ? SAME
                                                   : INCONCLUSIVE;
  xh_fields fields = {.out = out};
  xh_put_unsigned(xh_field(&fields, "frequency"), set->frequency);
  xh_put_json(xh_field(&fields, "verdict"), verdict_word(overall));
  xh_put_json(xh_field(&fields, "measure"), measure_of(set).text);
  xh_put_metric_json(xh_field(&fields, "metric"), set->metric);
  xh_put_unsigned(xh_field(&fields, "baseline_runs"), set->baseline_count);
  xh_put_unsigned(xh_field(&fields, "candidate_runs"), candidate_count(set));
  put_fraction(&fields, "limit", result->limit);
  put_fraction(&fields, "drift", result->drift);
  xh_put_char(xh_field(&fields, "functions"), '[');
  for (size_t i = 0; i < result->changes.count; i++) {
    xh_put(out, i ? ",\n" : "\n");
    put_change(out, set, &result->changes.items[i]);
  }
  xh_put(out, "\n]");
  xh_put_char(xh_field(&fields, "more_calls"), '[');
  for (size_t i = 0; i < result->extra_calls.count; i++) {
    xh_put(out, i ? ",\n" : "\n");
    put_extra_calls(out, &result->extra_calls.items[i]);
  }
  xh_put(out, "]}\n");
}
