#include "show.h"
#include <xhost/formats/fields.h>

// Digits past these depend on the order of the runs.
static void put_fraction(xh_fields *fields, const char *key, double value) {
  xh_real_field(fields, key, round(value * 1e6) / 1e6);
}

static void put_side(xh_fields *outer, const char *key, const side *its) {
  if (!xh_field_if(outer, key, its->runs))
    return;
  xh_fields fields = {.out = outer->out};
  xh_put_unsigned(xh_field(&fields, "runs"), its->runs);
  xh_real_field(&fields, "calls", round(its->calls));
  xh_real_field(&fields, "cost", round(its->cost));
  xh_real_field(&fields, "self", round(its->self));
  put_fraction(&fields, "share", its->share);
  xh_end_fields(&fields);
}

static void put_change(xh_output *out, const change *its) {
  xh_fields fields = {.out = out};
  xh_put_json(xh_field(&fields, "name"), its->name);
  xh_put_json(xh_field(&fields, "verdict"), verdict_word(its->verdict));
  put_fraction(&fields, "change", its->estimate);
  put_fraction(&fields, "low", its->low);
  put_fraction(&fields, "high", its->high);
  put_fraction(&fields, "raw_change", its->raw);
  put_side(&fields, "baseline", &its->baseline);
  put_side(&fields, "candidate", &its->candidate);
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
  xh_put_json(xh_field(&fields, "measure"), measure_of(set));
  xh_put_unsigned(xh_field(&fields, "baseline_runs"), set->baseline_count);
  xh_put_unsigned(xh_field(&fields, "candidate_runs"), candidate_count(set));
  put_fraction(&fields, "limit", result->limit);
  put_fraction(&fields, "drift", result->drift);
  xh_put_char(xh_field(&fields, "functions"), '[');
  for (size_t i = 0; i < result->changes.count; i++) {
    xh_put(out, i ? ",\n" : "\n");
    put_change(out, &result->changes.items[i]);
  }
  xh_put(out, "\n]}\n");
}
