// The calls plugin: single calls that match a query.
#include "slowest.h"

typedef struct state {
  uint32_t format;
  uint32_t time_order;
  uint64_t limit;
  xh_time min_duration;
  xh_time overlap_from;
  xh_time overlap_to;
  bool has_window; // whether the query's is counted from the trace's first record yet
  query wanted;
  listing list;
  slowest slow;
} state;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f', .values = FORMAT_WORDS,
     .initial = "text", .help = "what to write"},
    {XH_OPTION("function", XH_TEXT, state, wanted.functions.names), .values = "NAME",
     .flags = XH_OPTION_REPEATS, .help = "only calls of this function"},
    {XH_OPTION("caller", XH_TEXT, state, wanted.callers.names), .values = "NAME",
     .flags = XH_OPTION_REPEATS, .help = "only calls made by this function"},
    {XH_OPTION("min-depth", XH_INTEGER, state, wanted.min_depth), .values = "N",
     .help = "only calls at least this deep; a root has depth 0"},
    {XH_OPTION("max-depth", XH_INTEGER, state, wanted.max_depth), .values = "N",
     .flags = XH_OPTION_MAY_BE_UNSET, .help = "only calls at most this deep"},
    {XH_OPTION("min-duration", XH_TIME, state, min_duration), .values = "TIME",
     .help = "only calls that take at least this long"},
    {XH_OPTION("overlap-from", XH_TIME, state, overlap_from), .values = "TIME",
     .help = "only calls that end at or after this time; unlike --from, it cuts none"},
    {XH_OPTION("overlap-to", XH_TIME, state, overlap_to), .values = "TIME",
     .help = "only calls that start at or before this time; unlike --to, it cuts none"},
    {XH_OPTION("slowest", XH_INTEGER, state, slow.most), .values = "N", .minimum = 1,
     .help = "the N slowest of those calls, each with its subtree"},
    {XH_OPTION("limit", XH_INTEGER, state, limit), .values = "N", .minimum = 1,
     .help = "stop after N calls"},
    {XH_OPTION("time-order", XH_FLAG, state, time_order),
     .help = "merge the threads' calls by their end"},
};

// As with --from and --to, a plain number is a timestamp.
static bool is_offset(xh_time time) { return time.unit == XH_TIME_NANOSECONDS; }

// An offset and a timestamp can be compared only once the trace's first time is known.
static bool check_window(const query *wanted, const xh_host *host) {
  return wanted->from <= wanted->to ||
         xh_fail(host, "--overlap-from is after --overlap-to") == XH_OK;
}

static int32_t read_query(state *self, const xh_host *host) {
  query *wanted = &self->wanted;
  wanted->functions.host = wanted->callers.host = host;
  wanted->functions.option = "function";
  wanted->callers.option = "caller";
  if (xh_ticks_of(host, "min-duration", self->min_duration, &wanted->min_duration) != XH_OK ||
      xh_ticks_of(host, "overlap-from", self->overlap_from, &wanted->from) != XH_OK ||
      xh_ticks_of(host, "overlap-to", self->overlap_to, &wanted->to) != XH_OK)
    return XH_BAD_USAGE;
  if (self->overlap_to.unit == XH_TIME_UNSET)
    wanted->to = UINT64_MAX;
  if (self->overlap_from.unit == self->overlap_to.unit && !check_window(wanted, host))
    return XH_BAD_USAGE;
  if (wanted->min_depth > wanted->max_depth)
    return xh_bad_usage(host, "--min-depth is above --max-depth");
  return XH_OK;
}

static bool may_have_thread_names(const xh_host *host) {
  XH_EACH (xh_input, input, xh_trace_of(host)->inputs) {
    if (!(input->traits & XH_FORMAT_XRAY))
      return true;
  }
  return false;
}

static int32_t start(void *opaque, const xh_host *host, xh_subscription *subscription) {
  state *self = opaque;
  bool is_ranked = self->slow.most;
  if (is_ranked && (self->limit || self->time_order))
    return xh_bad_usage(host, "--slowest sets the number and the order, so it cannot take --%s",
                        self->limit ? "limit" : "time-order");
  self->list = (listing){.host = host,
                         .format = self->format,
                         .is_ranked = is_ranked,
                         .has_thread_names = may_have_thread_names(host)};
  self->slow.host = host;
  subscription->wants =
      XH_WANT_VALUES | (is_ranked ? XH_WANT_RECORDS | XH_WANT_BALANCED : XH_WANT_CALLS);
  if (self->time_order)
    subscription->wants |= XH_WANT_TIME_ORDER;
  bool shows_offsets = self->format == FORMAT_TEXT || self->format == FORMAT_CHROME;
  if (is_offset(self->overlap_from) || is_offset(self->overlap_to) ||
      ((shows_offsets || self->list.has_thread_names) && !is_ranked))
    subscription->wants |= XH_WANT_FIRST_TIME;
  return read_query(self, host);
}

// The trace's first time is known only from the first batch on.
static int32_t place_window(state *self, const xh_host *host) {
  if (self->has_window)
    return XH_OK;
  self->has_window = true;
  uint64_t origin = xh_trace_of(host)->first_time;
  if (is_offset(self->overlap_from))
    xh_add_to(&self->wanted.from, origin);
  if (is_offset(self->overlap_to))
    xh_add_to(&self->wanted.to, origin);
  return check_window(&self->wanted, host) ? XH_OK : XH_FAILED;
}

static int32_t on_records(void *opaque, const xh_host *host, const xh_batch *batch) {
  state *self = opaque;
  int32_t status = place_window(self, host);
  return status == XH_OK ? slowest_take(&self->slow, &self->wanted, batch) : status;
}

static bool is_at_limit(const state *self) {
  return self->limit && self->list.count == self->limit;
}

static int32_t on_calls(void *opaque, const xh_host *host, const xh_batch *batch) {
  state *self = opaque;
  if (place_window(self, host) != XH_OK)
    return XH_FAILED;
  XH_EACH (xh_call, call, batch->items) {
    if (!matches(&self->wanted, call))
      continue;
    if (!listing_add(&self->list,
                     &(listed_call){.call = call, .values = xh_values_of(batch, call)}))
      return xh_out_of_memory(host);
    if (is_at_limit(self))
      return XH_DONE;
  }
  return XH_OK;
}

static int32_t finish(void *opaque, const xh_host *host) {
  state *self = opaque;
  // At the limit, a name may belong to the part of the input that was not read.
  if (!is_at_limit(self) && (xh_check_wanted(&self->wanted.functions) != XH_OK ||
                             xh_check_wanted(&self->wanted.callers) != XH_OK))
    return XH_FAILED;
  if (slowest_write(&self->slow, &self->wanted, &self->list) != XH_OK)
    return XH_FAILED;
  if (!listing_finish(&self->list))
    return xh_out_of_memory(host);
  if (self->list.count == 0)
    xh_report(host, XH_NOTE, "no call matches");
  return XH_OK;
}

static void destroy(void *opaque) {
  state *self = opaque;
  xh_wanted_deinit(&self->wanted.functions);
  xh_wanted_deinit(&self->wanted.callers);
  listing_deinit(&self->list);
  slowest_deinit(&self->slow);
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("calls", state, "single calls, or the slowest with their subtrees"),
    .topic = XH_TOPIC_CALLS,
    .description = "Each thread's calls are listed as they end, so a call follows those that it "
                   "made. Times with a unit count from the first record.",
    .extensions = "txt|csv|jsonl|json|json",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_CALLS,
    .start = start,
    .on_records = on_records,
    .on_calls = on_calls,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
