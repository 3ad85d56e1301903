// The tail plugin: its options, and what it says about the strength of the evidence.
#include "chance.h"
#include "show.h"

enum { FORMAT_TEXT, FORMAT_JSON };
enum { ENOUGH_TAIL_CALLS = 5 };

typedef struct state {
  const char *function;
  double percentile;
  uint64_t top;
  uint32_t format;
  uint32_t keeps_one_offs;
  profiles calls;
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
  profiles_init(&self->calls, host, &self->function);
  return XH_OK;
}

static int32_t on_records(void *opaque, const xh_host *host, const xh_batch *batch) {
  (void)host;
  return profiles_take(&((state *)opaque)->calls, batch->items);
}

static void report_doubts(const findings *found) {
  const xh_host *host = found->calls->host;
  uint64_t tail_count = found->on_cpu.tail.calls + found->one_offs.tail.calls;
  if (tail_count && tail_count < ENOUGH_TAIL_CALLS)
    xh_report(host, XH_WARNING,
              "the tail is only %u of %s calls, too few to tell a cause from chance; record more "
              "calls, or lower --percentile",
              (unsigned)tail_count, xh_count_label(found->calls->call_count).text);
  if (found->is_scattered)
    xh_report(
        host, XH_WARNING, "the excess is scattered, so no one path explains the tail; %s",
        found->calls->has_off_cpu
            ? "interrupts or a busy machine look like this, and a higher --percentile may help"
            : "pre-emption looks like this, and the input does not show it: record with "
              "fewer threads than idle cores, or try a higher --percentile");
  else if (total_share(&found->one_offs) > 0.5)
    xh_report(host, XH_WARNING,
              "%s of the excess is scattered over one-offs, which the ranking leaves out; stalls "
              "and pre-emption look like this, so record again on a quieter machine",
              xh_share_label(total_share(&found->one_offs), 1).text);
}

static size_t count_roots(const profiles *calls) {
  size_t roots = 0;
  for (size_t i = 0; i < calls->paths.count; i++)
    roots += calls->paths.items[i].depth == 0;
  return roots;
}

static void report_choices(const profiles *calls, const char *name) {
  size_t roots = count_roots(calls);
  if (roots > 1)
    xh_report(calls->host, XH_NOTE, "'%s' names %zu functions, whose calls are taken together",
              name, roots);
  if (calls->nested_count)
    xh_report(calls->host, XH_NOTE, "recursive calls (%s) count as paths below the outermost",
              xh_count_label(calls->nested_count).text);
  if (calls->partial_count)
    xh_report(calls->host, XH_NOTE, "open or clipped calls (%s) are left out",
              xh_count_label(calls->partial_count).text);
}

static bool is_off_cpu(const profiles *calls, const cause *its) {
  return calls->paths.items[its->path].is_off_cpu;
}

static bool has_lead(const profiles *calls, const cause *its) {
  (void)calls;
  return its->leads;
}

static void keep_causes(const profiles *calls, comparison *result,
                        bool (*is_kept)(const profiles *, const cause *)) {
  size_t count = 0;
  for (size_t i = 0; i < result->causes.count; i++)
    if (is_kept(calls, &result->causes.items[i]))
      result->causes.items[count++] = result->causes.items[i];
  result->causes.count = count;
}

static int32_t explain(state *self, findings *found) {
  profiles *calls = &self->calls;
  comparison *one_offs = self->keeps_one_offs ? NULL : &found->one_offs;
  if (compare_tail(calls, self->percentile, &found->on_cpu, one_offs) != XH_OK ||
      (calls->has_off_cpu && compare_tail(calls, self->percentile, &found->off_cpu, NULL) != XH_OK))
    return XH_FAILED;
  keep_causes(calls, &found->one_offs, has_lead);
  keep_causes(calls, &found->off_cpu, is_off_cpu);
  found->is_scattered = is_scattered(&found->on_cpu, &found->one_offs);
  report_choices(calls, self->function);
  report_doubts(found);
  bool is_written = self->format == FORMAT_JSON ? write_json(found) : write_text(found);
  return is_written ? XH_OK : xh_out_of_memory(calls->host);
}

static int32_t finish(void *opaque, const xh_host *host) {
  state *self = opaque;
  if (xh_check_wanted(&self->calls.wanted) != XH_OK)
    return XH_FAILED;
  if (self->calls.call_count == 0)
    return xh_fail(host, "'%s' has no whole call to compare: %s", self->function,
                   self->calls.partial_count ? "all are open at the end, or clipped"
                                             : "it is never entered, or the filters leave it out");
  findings found = {.calls = &self->calls,
                    .function = self->function,
                    .percentile = self->percentile,
                    .top = self->top,
                    .off_cpu.counts_off_cpu = true};
  if (count_roots(&self->calls) == 1)
    found.function = xh_name_of(host, self->calls.paths.items[0].function);
  int32_t status = explain(self, &found);
  free(found.on_cpu.causes.items);
  free(found.one_offs.causes.items);
  free(found.off_cpu.causes.items);
  return status;
}

static void destroy(void *opaque) { profiles_deinit(&((state *)opaque)->calls); }

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("tail", state, "what makes a function's slowest calls slow"),
    .description = "Compares a function's slowest calls with the middle half of its calls, and "
                   "ranks the call paths below it by their share of the excess self time.",
    .extensions = "txt|json",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_RECORDS | XH_WANT_BALANCED,
    .start = start,
    .on_records = on_records,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
