// The comparison's sentences and labels.
#include "show.h"
#include <stdio.h>

xh_label measure_of(const run_set *set) {
  const char *middle = set->contents & XH_INPUT_DURATIONS ? "median" : "mean";
  xh_label label = {"calls per call of the caller"};
  if (is_sampled(set))
    snprintf(label.text, sizeof label.text, "%s %.40s", set->measure == BY_SELF ? "self" : "total",
             set->metric->name);
  else if (set->measure == BY_SELF || set->measure == BY_TOTAL)
    snprintf(label.text, sizeof label.text, "%s %s time per call", middle,
             set->measure == BY_SELF ? "self" : "total");
  else if (set->measure != BY_CALLS)
    snprintf(label.text, sizeof label.text, "p%u of the time per call", percent_of(set->measure));
  return label;
}

xh_label change_label(double fraction, int decimals) {
  xh_label label = {"-"};
  // Adding 0 turns a negative zero into a positive one.
  double scale = pow(10, decimals), percent = round(fraction * 100 * scale) / scale + 0.0;
  if (percent >= 1e4)
    snprintf(label.text, sizeof label.text, "%s%.30sx", fraction < 1e9 ? "" : ">",
             xh_count_label((uint64_t)fmin(1e9, round(fraction + 1))).text);
  else if (!isnan(percent))
    snprintf(label.text, sizeof label.text, "%+.*f%%", decimals, percent);
  return label;
}

// Within a code span only its own fence and the table's bars mean anything. The first cannot be
// escaped, nor can a backslash before a bar, so both are spelled out like control characters.
static const char *replace_in_code_span(uint32_t character) {
  return character == '|' ? "\\|" : character == '`' ? "\\x60" : character == '\\' ? "\\x5c" : NULL;
}

void put_name(xh_output *out, const char *name, layout chosen) {
  if (!chosen.is_markdown) {
    xh_put_plain(out, name);
    return;
  }
  xh_put_char(out, '`');
  xh_put_replacing(out, *name ? name : " ", replace_in_code_span, "\\");
  xh_put_char(out, '`');
}

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static void put_choices(xh_output *out, const run_set *set, layout chosen) {
  xh_array choices = xh_trace_of(set->host)->choices;
  if (choices.count == 0)
    return;
  xh_put(out, "Made with");
  XH_EACH (xh_fact, choice, choices) {
    xh_printf(out, " --%s%s", choice->key, *choice->value ? " " : "");
    if (*choice->value)
      put_name(out, choice->value, chosen);
  }
  xh_put(out, ".\n");
}

void put_method(xh_output *out, const judgement *result, layout chosen) {
  const run_set *set = result->set;
  xh_put(out, "Compared ");
  put_name(out, measure_of(set).text, is_sampled(set) ? chosen : (layout){0});
  xh_printf(out, " in %zu baseline run%s and %zu new run%s.\n", set->baseline_count,
            plural(set->baseline_count), candidate_count(set), plural(candidate_count(set)));
  put_choices(out, set, chosen);
  if (set->measure == BY_CALLS)
    xh_put_char(out, '\n');
  else if (isnan(result->drift))
    xh_put(out, "Whole-run drift is unknown, since too few functions are in every run.\n\n");
  else
    xh_printf(out, "Whole-run drift is %s, and is taken out of each change.\n\n",
              change_label(result->drift, 1).text);
}

static void put_verdict(xh_output *out, const judgement *result) {
  const run_set *set = result->set;
  const size_t *counts = result->counts;
  const char *worse = set->measure == BY_CALLS ? "called more often" : "slower";
  double percent = 100 * result->limit;
  size_t open = counts[INCONCLUSIVE];
  if (counts[SLOWER])
    xh_printf(out, "Regression: %zu function%s %s by over %g%%.\n", counts[SLOWER],
              counts[SLOWER] == 1 ? " is" : "s are", worse, percent);
  else if (open == 0 && counts[SAME] + counts[FASTER] == 0)
    xh_put(out, "The result is inconclusive: no function of any weight is on both sides.\n");
  else if (open == 0)
    xh_printf(out, "No %sfunction is %s by over %g%%.\n", set->wanted.count ? "chosen " : "", worse,
              percent);
  else if (set->runs.count == 2)
    xh_put(out, "The result is inconclusive: one run a side shows what differs, but not whether\n"
                "that is more than any two runs differ. Give three or more runs a side.\n");
  else
    xh_printf(out,
              "No regression is shown, but the result is inconclusive for %zu function%s.\nMore "
              "runs may settle it.\n",
              open, plural(open));
}

static double mean_self(const run_set *set, span runs) {
  double sum = 0;
  for (size_t i = runs.first; i < runs.end; i++)
    sum += set->runs.items[i].self * unit_of(set, &set->runs.items[i]);
  return sum / (double)(runs.end - runs.first);
}

// Work that moved into new functions, as when less is inlined, is in no verdict.
static void put_added_share(xh_output *out, const judgement *result) {
  const run_set *set = result->set;
  double share = 0;
  XH_EACH (change, its, XH_VIEW(result->changes))
    share += its->verdict == ADDED ? its->candidate.self_share : 0;
  double whole = mean_self(set, candidate_of(set)) / mean_self(set, baseline_of(set)) - 1;
  if (share > result->limit && isfinite(whole))
    xh_printf(out,
              "Added functions take %s of a run, and are not judged. A whole run changed by %s.\n",
              xh_share_label(fmin(share, 1), 1).text, change_label(whole, 1).text);
}

void put_conclusion(xh_output *out, const judgement *result, layout chosen) {
  bool is_by_self = result->set->measure == BY_SELF;
  size_t hidden = chosen.shows_all ? 0 : result->counts[NEGLIGIBLE];
  xh_put_char(out, '\n');
  if (hidden)
    xh_printf(out, "Not judged: %s function%s below %g%% of the %stime (--all shows them).\n",
              xh_count_label(hidden).text, plural(hidden), 100 * result->least_share,
              is_by_self ? "self " : "");
  put_verdict(out, result);
  put_added_share(out, result);
  if (is_by_self && result->extra_calls.count)
    xh_put(out, "More calls leave self times alone: --measure total or calls judges them.\n");
  if (hides_drift(result))
    xh_put(out, "The new runs are slower as a whole: --fail-drift-above judges that.\n");
}
