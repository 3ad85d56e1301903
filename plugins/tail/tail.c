// The tail plugin: its options, and what it says about the strength of the evidence.
#include "show.h"

enum { FORMAT_TEXT, FORMAT_JSON };

typedef struct state {
  const char *function;
  double percentile;
  uint64_t top;
  uint32_t format;
  uint32_t keeps_one_offs;
  xh_wanted wanted;
  xh_tail *tail;
} state;

static const xh_option options[] = {
    {XH_OPTION("function", XH_TEXT, state, function), .values = "NAME", .flags = XH_OPTION_REQUIRED,
     .help = "the function whose slow calls to explain"},
    {XH_OPTION("percentile", XH_NUMBER, state, percentile), .values = "P", .initial = "99",
     .minimum = 50, .maximum = 100, .help = "calls at or above this percentile are the tail"},
    {XH_OPTION("keep-one-offs", XH_FLAG, state, keeps_one_offs),
     .help = "rank the tail calls that look like stalls with the others"},
    {XH_OPTION("top", XH_INTEGER, state, top), .values = "N", .initial = "10",
     .help = "how many paths to show; 0 for all"},
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f', .values = "text|json",
     .initial = "text", .help = "what to write"},
};

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  (void)subscription;
  state *self = opaque;
  self->wanted = (xh_wanted){.host = host,
                             .option = "function",
                             .names = xh_array_of(&self->function, 1, sizeof self->function)};
  self->tail = xh_tail_create_wanted(&self->wanted);
  return self->tail ? XH_OK : XH_FAILED;
}

static int32_t on_records(void *opaque, const xh_host *host, const xh_batch *batch) {
  (void)host;
  return xh_tail_take(((state *)opaque)->tail, batch);
}

static size_t count_roots(const xh_tail_findings *findings) {
  size_t roots = 0;
  XH_EACH (xh_tail_path, path, findings->paths)
    roots += path->depth == 0;
  return roots;
}

static void report_choices(const xh_tail_findings *findings, const char *name) {
  const xh_host *host = findings->host;
  size_t roots = count_roots(findings);
  if (roots > 1)
    xh_report(host, XH_NOTE, "'%s' names %zu functions, whose calls are taken together", name,
              roots);
  if (findings->nested_calls)
    xh_report(host, XH_NOTE, "recursive calls (%s) count as paths below the outermost",
              xh_count_label(findings->nested_calls).text);
  if (findings->partial_calls)
    xh_report(host, XH_NOTE, "open or clipped calls (%s) are left out",
              xh_count_label(findings->partial_calls).text);
}

static void report_doubts(const xh_tail_findings *findings, const char *name) {
  const xh_host *host = findings->host;
  const xh_tail_ranking *ranking = &findings->ranking;
  xh_buffer doubt;
  if (xh_put_tail_doubt(xh_buffer_init(&doubt), findings))
    xh_report(host, XH_WARNING, "%s", xh_buffer_text(&doubt).bytes);
  xh_buffer_deinit(&doubt);
  if (findings->has_more_arguments)
    xh_report(host, XH_WARNING, "only the first %u argument names are searched for values",
              XH_TAIL_MOST_ARGUMENTS);
  if (findings->unwound_calls)
    xh_report(host, XH_WARNING, "calls without an exit (%s) are timed to the end of a caller",
              xh_count_label(findings->unwound_calls).text);
  if (findings->jumping_calls)
    xh_report(host, XH_WARNING,
              "'%s' ends in a tail call (%s times), whose time is not in its duration; choose its "
              "caller, or build with -fno-optimize-sibling-calls",
              name, xh_count_label(findings->jumping_calls).text);
  if (ranking->causes.count && !path_at(findings, ranking->causes.items[0].path)->function)
    xh_report(
        host, XH_NOTE,
        "the time after a tail call is that of the untraced code that it jumps to, and of the "
        "caller up to its next traced call; -fno-optimize-sibling-calls tells them apart");
}

static int32_t finish(void *opaque, const xh_host *host) {
  state *self = opaque;
  if (xh_check_wanted(&self->wanted) != XH_OK)
    return XH_FAILED;
  const xh_tail_findings *findings =
      xh_tail_explain(self->tail, self->percentile, self->keeps_one_offs);
  if (!findings)
    return XH_FAILED;
  if (findings->calls == 0)
    return xh_fail(host, "'%s' has no whole call to compare: %s", self->function,
                   findings->partial_calls ? "all are open at the end, or clipped"
                                           : "it is never entered, or the filters leave it out");
  struct answer answer = {findings, self->function, self->percentile, self->top};
  if (count_roots(findings) == 1)
    answer.function = xh_name_of(host, path_at(findings, 0)->function);
  report_choices(findings, self->function);
  report_doubts(findings, self->function);
  bool is_written =
      (self->format == FORMAT_JSON ? write_json : write_text)(xh_primary_output(host), &answer);
  return is_written ? XH_OK : xh_out_of_memory(host);
}

static void destroy(void *opaque) {
  state *self = opaque;
  xh_tail_destroy(self->tail);
  xh_wanted_deinit(&self->wanted);
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("tail", state, "what makes a function's slowest calls slow"),
    .topic = XH_TOPIC_CALLS,
    .description = "Compares a function's slowest calls with the middle half of its calls, and "
                   "ranks the call paths below it by their share of the excess self time. It "
                   "also names an argument's value that marks the slow calls.",
    .extensions = "txt|json",
    .options = XH_ARRAY(options),
    .wants = XH_TAIL_WANTS,
    .start = start,
    .on_records = on_records,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
