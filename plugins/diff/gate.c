#include "gate.h"
#include "show.h"

static bool fails_on_functions(const gate *rules, const judgement *result) {
  const run_set *set = result->set;
  bool fails = false;
  for (size_t i = 0; i < result->changes.count; i++) {
    const change *its = &result->changes.items[i];
    bool is_unproven = its->verdict == INCONCLUSIVE && its->estimate > result->limit;
    if (its->verdict == SLOWER || (is_unproven && rules->fail_unproven)) {
      fails = true;
      xh_report(set->host, XH_WARNING,
                set->measure == BY_CALLS ? "%s is called %.1f%% more often, past --fail-above %g"
                                         : "%s is %.1f%% slower, past --fail-above %g",
                its->name, 100 * its->estimate, rules->fail_above);
    } else if (set->wanted.count && isnan(its->estimate)) {
      xh_report(set->host, XH_WARNING, "%s has no %s on both sides, so it cannot fail --fail-above",
                its->name, measure_of(set).text);
    }
  }
  return fails;
}

static void warn_of_blind_spots(const gate *rules, const judgement *result) {
  const run_set *set = result->set;
  const size_t *verdicts = result->counts;
  if (verdicts[SLOWER] + verdicts[FASTER] + verdicts[INCONCLUSIVE] + verdicts[SAME] == 0)
    xh_report(set->host, XH_WARNING,
              "no function of any weight is on both sides, so --fail-above cannot fail");
  else if (!rules->fail_unproven && set->runs.count == 2)
    xh_report(set->host, XH_WARNING,
              "one run a side is inconclusive, so --fail-above cannot fail; give more runs, or "
              "--fail-unproven");
  if (set->measure == BY_SELF && result->extra_calls.count)
    xh_report(set->host, XH_WARNING,
              "%s calls %s more often, which passes --measure self; total or calls would judge it",
              result->extra_calls.items->caller, result->extra_calls.items->name);
  if (set->measure != BY_SELF && hides_drift(result) && isnan(rules->fail_drift_above))
    xh_report(set->host, XH_WARNING,
              "the whole run is %.1f%% slower, which passes as drift; --fail-drift-above limits it",
              100 * result->drift);
}

static bool fails_on_drift(const gate *rules, const judgement *result) {
  const xh_host *host = result->set->host;
  bool fails = 100 * result->drift > rules->fail_drift_above;
  if (fails)
    xh_report(host, XH_WARNING, "the whole run is %.1f%% slower, past --fail-drift-above %g",
              100 * result->drift, rules->fail_drift_above);
  else if (!isnan(rules->fail_drift_above) && isnan(result->drift))
    xh_report(host, XH_WARNING, "the drift is unknown, so --fail-drift-above cannot fail");
  return fails;
}

bool fails_gate(const gate *rules, const judgement *result) {
  bool fails = !isnan(rules->fail_above) && fails_on_functions(rules, result);
  if (!isnan(rules->fail_above) && !fails)
    warn_of_blind_spots(rules, result);
  return fails_on_drift(rules, result) || fails;
}
