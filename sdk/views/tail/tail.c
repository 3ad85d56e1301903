#include "compare.h"

struct xh_tail {
  profiles calls;
  xh_tail_findings findings;
  mark_list marks;
};

xh_tail *xh_tail_create(const xh_host *host, uint32_t function) {
  xh_tail *tail = calloc(1, sizeof *tail);
  if (!tail) {
    (void)xh_out_of_memory(host);
    return NULL;
  }
  xh_tail_profiles_init(&tail->calls, host);
  tail->calls.function = function;
  return tail;
}

xh_tail *xh_tail_create_wanted(xh_wanted *wanted) {
  xh_tail *tail = xh_tail_create(wanted->host, 0);
  if (tail)
    tail->calls.wanted = wanted;
  return tail;
}

void xh_tail_destroy(xh_tail *tail) {
  if (!tail)
    return;
  xh_tail_profiles_deinit(&tail->calls);
  free(tail->findings.ranking.causes.items);
  free(tail->findings.one_offs.causes.items);
  free(tail->findings.off_cpu.causes.items);
  free(tail->marks.items);
  free(tail);
}

int32_t xh_tail_take(xh_tail *tail, const xh_batch *batch) {
  return xh_tail_profiles_take(&tail->calls, batch);
}

static bool is_off_cpu(const profiles *calls, const xh_tail_cause *cause) {
  return calls->paths.items[cause->path].is_off_cpu;
}

static bool has_lead(const profiles *calls, const xh_tail_cause *cause) {
  (void)calls;
  return cause->leads;
}

static void keep_causes(const profiles *calls, xh_tail_ranking *ranking,
                        bool (*is_kept)(const profiles *, const xh_tail_cause *)) {
  size_t count = 0;
  for (size_t i = 0; i < ranking->causes.count; i++)
    if (is_kept(calls, &ranking->causes.items[i]))
      ranking->causes.items[count++] = ranking->causes.items[i];
  ranking->causes.count = count;
}

const xh_tail_findings *xh_tail_explain(xh_tail *tail, double percentile, bool keeps_one_offs) {
  profiles *calls = &tail->calls;
  xh_tail_findings *findings = &tail->findings;
  *findings = (xh_tail_findings){.host = calls->host,
                                 .paths = XH_VIEW(calls->paths),
                                 .calls = calls->call_count,
                                 .partial_calls = calls->partial_count,
                                 .nested_calls = calls->nested_count,
                                 .jumping_calls = calls->jumping_count,
                                 .unwound_calls = calls->unwound_count,
                                 .has_off_cpu = calls->has_off_cpu,
                                 .has_more_arguments = calls->arguments.has_more_names};
  if (findings->calls == 0)
    return findings;
  tail_rule on_cpu = {percentile, .counts_off_cpu = false};
  tail_rule whole = {percentile, .counts_off_cpu = true};
  xh_tail_ranking *one_offs = keeps_one_offs ? NULL : &findings->one_offs;
  if (xh_tail_compare(calls, on_cpu, &findings->ranking, one_offs) != XH_OK ||
      (calls->has_off_cpu && xh_tail_compare(calls, whole, &findings->off_cpu, NULL) != XH_OK) ||
      xh_tail_find_marks(&calls->arguments, findings, &tail->marks) != XH_OK)
    return NULL;
  keep_causes(calls, &findings->one_offs, has_lead);
  keep_causes(calls, &findings->off_cpu, is_off_cpu);
  findings->is_scattered = xh_tail_is_scattered(&findings->ranking, &findings->one_offs);
  findings->marks = XH_VIEW(tail->marks);
  return findings;
}

double xh_tail_share(const xh_tail_ranking *ranking) {
  double share = 0;
  for (size_t i = 0; i < ranking->causes.count; i++)
    share += ranking->causes.items[i].share;
  return share;
}
