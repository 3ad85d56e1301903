/* A plugin that calls every service and prints what it gets. Like the stored output, it must never
 * be changed. */
#include <stdio.h>
#include <string.h>
#include <xhost/compare.h>
#include <xhost/diagnostics.h>
#include <xhost/output.h>
#include <xhost/plugin.h>
#include <xhost/results.h>
#include <xhost/symbols.h>
#include <xhost/trace.h>

#define RESULTS                                                                                    \
  (XH_WANT_FUNCTION_STATS | XH_WANT_EDGE_STATS | XH_WANT_THREAD_STATS | XH_WANT_SELF_STATS |       \
   XH_WANT_RECURSION_STATS | XH_WANT_TREE | XH_WANT_THREAD_TREES | XH_WANT_RANGES |                \
   XH_WANT_REPAIRS)

enum { CALL_FLAGS = 0x7f, MODULE_FLAGS = 0x7, LINE_SIZE = 500 };

typedef struct probe {
  uint32_t is_ordered, choice;
  uint64_t integer;
  double number;
  xh_time time;
  xh_array texts;
  const char *pattern, *other_input, *other_output;
  xh_output *second;
  uint64_t events;
} probe;

static void put(xh_output *out, const char *text) {
  uint32_t size = (uint32_t)strlen(text);
  out->make_room(out, size + 1);
  memcpy(out->cursor, text, size);
  out->cursor[size] = '\n';
  out->cursor += size + 1;
}

// Prints a line of two words, and numbers.
#define SAY(host, what, name, ...)                                                                 \
  say(host, what, name, (const int64_t[]){__VA_ARGS__},                                            \
      sizeof((const int64_t[]){__VA_ARGS__}) / sizeof(int64_t))

static void say(const xh_host *host, const char *what, const char *name, const int64_t *numbers,
                size_t count) {
  char line[LINE_SIZE];
  int used = snprintf(line, sizeof line, "%s %s", what, name);
  for (size_t i = 0; i < count; i++)
    used += snprintf(line + used, sizeof line - (size_t)used, " %lld", (long long)numbers[i]);
  put(xh_primary_output(host), line);
}

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  probe *self = state;
  xh_output *out = xh_primary_output(host);
  SAY(host, "options", self->pattern, self->choice, self->integer, self->number * 10,
      self->time.amount, self->time.unit, !out->path, out->columns,
      !host->service(host, "probe.none/1"));
  XH_EACH (xh_string, text, self->texts)
    put(out, *text);
  if (xh_trace_of(host)->contents & (XH_INPUT_RECORDS | XH_INPUT_SAMPLES))
    subscription->wants |= XH_WANT_RECORDS | XH_WANT_CALLS | XH_WANT_SAMPLES | XH_WANT_FIRST_TIME |
                           (self->is_ordered ? XH_WANT_BALANCED | XH_WANT_TIME_ORDER : 0);
  subscription->needs |= XH_INPUT_TREE;
  xh_diagnostics(host)->report(host, XH_WARNING, "from the plugin");
  return (self->second = xh_open_output(host, self->other_output)) ? XH_OK : XH_BAD_USAGE;
}

#ifdef PARALLEL
static int32_t count_events(void *state, const xh_host *host, const xh_batch *batch) {
  (void)state, (void)host;
  *(uint64_t *)batch->worker += batch->items.count;
  return XH_OK;
}

static int32_t merge(void *state, const xh_host *host, void *worker) {
  (void)host;
  ((probe *)state)->events += *(uint64_t *)worker;
  return XH_OK;
}
#else
static int32_t on_records(void *state, const xh_host *host, const xh_batch *batch) {
  (void)state;
  XH_EACH (xh_record, record, batch->items) {
    SAY(host, "record", xh_name_of(host, record->function), record->kind,
        record->time - xh_trace_of(host)->first_time, record->place, record->cpu,
        record->flags & CALL_FLAGS, xh_thread_of(host, record->thread)->thread_id,
        (int32_t)batch->input);
    const xh_detail *detail = xh_detail_of(batch, record);
    if (detail && detail->data_size)
      SAY(host, " ", "data", detail->data_size, detail->data[2], detail->event_type);
    for (uint32_t i = 0; detail && i < detail->arguments.count; i++)
      SAY(host, " ", "argument", *XH_AT(uint64_t, detail->arguments, i));
  }
  return XH_OK;
}

// To the second output, since the streams may interleave in any way.
static int32_t on_calls(void *state, const xh_host *host, const xh_batch *batch) {
  XH_EACH (xh_call, call, batch->items) {
    char line[LINE_SIZE];
    snprintf(line, sizeof line, "call %s from %s %d %d %d %u %u", xh_name_of(host, call->function),
             xh_name_of(host, call->caller), (int)call->start, (int)call->duration, (int)call->self,
             call->depth, call->flags & CALL_FLAGS);
    put(((probe *)state)->second, line);
  }
  return XH_OK;
}

static int32_t on_samples(void *state, const xh_host *host, const xh_batch *batch) {
  (void)state;
  XH_EACH (xh_sample, sample, batch->items) {
    SAY(host, "sample",
        xh_name_of(host, xh_symbols(host)->function_at(host, sample->module, sample->address)),
        sample->time, sample->period, sample->address, sample->flags);
    XH_EACH (xh_address, caller, sample->chain)
      SAY(host, " ", "caller", caller->address, caller->module, caller->flags);
    XH_EACH (xh_branch, branch, sample->branches)
      SAY(host, " ", "branch", branch->from, branch->to, branch->to_module, branch->flags);
  }
  return XH_OK;
}
#endif

static void say_trace(const xh_host *host) {
  const xh_trace *trace = xh_trace_of(host);
  SAY(host, "the", "trace", trace->contents & 0x3f, trace->frequency, trace->first_time,
      trace->last_time, trace->records, trace->samples, trace->calls);
  XH_EACH (xh_input, input, trace->inputs) {
    SAY(host, input->path, input->format, input->frequency, input->records, input->place_unit);
    XH_EACH (xh_fact, fact, input->facts)
      SAY(host, fact->key, fact->value, 0);
  }
  XH_EACH (xh_repair, repair, trace->repairs)
    SAY(host, "repair", repair->name, repair->count, repair->first_place, repair->first_input);
  for (uint32_t i = 0; i < xh_traces(host)->thread_count(host); i++) {
    const xh_thread *thread = xh_thread_of(host, i);
    SAY(host, thread->process_name, thread->name, thread->process_id, thread->thread_id);
  }
}

static void say_symbols(const xh_host *host) {
  const xh_symbols_service *symbols = xh_symbols(host);
  for (uint32_t i = 1; i < symbols->function_limit(host); i++) {
    const xh_function *function = xh_function_of(host, i);
    xh_source_line line = {.size = sizeof line, .file = "/nowhere"};
    int32_t status = symbols->source_line(host, i, &line);
    SAY(host, symbols->demangle(host, function->symbol), strrchr(line.file, '/'), status, line.line,
        function->id, function->address, function->code_size, function->module, function->ordinal);
  }
  const xh_module *module = symbols->module(host, 1);
  uint64_t hot = 0, end = 0;
  int32_t status = symbols->find_symbol(host, 1, "hot", &hot);
  SAY(host, module->path, module->build_id, module->flags & MODULE_FLAGS,
      symbols->module_limit(host), status, hot);
  xh_array lists[] = {symbols->code_sections(host, 1), symbols->code_symbols(host, 1)};
  for (size_t i = 0; i < 2; i++)
    XH_EACH (xh_extent, extent, lists[i])
      if (hot - extent->address < extent->code_size)
        SAY(host, "extent", extent->name, extent->address, extent->code_size);
  xh_array stack = symbols->inline_stack(host, 1, hot + 0x14, &end);
  XH_EACH (xh_inline_frame, frame, stack)
    SAY(host, "inlined", frame->symbol, frame->line, frame->column, frame->function_line,
        end > hot + 0x14);
}

static void say_results(const xh_host *host) {
  const xh_results_service *results = xh_results(host);
  for (uint32_t which = XH_WANT_FUNCTION_STATS; which <= XH_WANT_RECURSION_STATS; which *= 2) {
    xh_array rows = results->stats(host, which);
    XH_EACH (xh_stats, row, rows) {
      SAY(host, "stats", xh_name_of(host, row->function), which, row->count, row->sum, row->self,
          row->outermost, row->min, row->median, row->p90, row->p99, row->p999, row->max,
          row->unwound_count, row->partial_count, row->partial_sum,
          xh_function_of(host, row->caller)->id, (int32_t)row->thread);
      XH_EACH (xh_value_count, value, row->values)
        if (which == XH_WANT_FUNCTION_STATS)
          SAY(host, " ", "value", value->value, value->count);
    }
  }
  for (uint32_t which = XH_WANT_TREE; which <= XH_WANT_THREAD_TREES; which *= 2) {
    xh_array nodes = results->tree(host, which);
    XH_EACH (xh_node, node, nodes)
      SAY(host, "node", xh_name_of(host, node->function), node->count, node->sum, node->self,
          node->min, node->max, node->self_min, node->self_max, node->squares.low,
          node->self_squares.low, node->leaf_count, node->leaf_sum, node->partial_count,
          node->partial_sum, (int32_t)node->thread, node->depth, (int32_t)node->parent,
          (int32_t)node->first_child, (int32_t)node->next_sibling);
  }
  for (uint32_t kind = XH_RANGES_ADDRESSES; kind <= XH_RANGES_FUNCTIONS; kind++) {
    xh_array ranges = results->ranges(host, kind);
    XH_EACH (xh_range, range, ranges)
      SAY(host, "a", "range", kind, range->start, range->end, range->count, range->module);
  }
}

static int32_t finish(void *state, const xh_host *host) {
  const probe *self = state;
  if (self->events) {
    SAY(host, "merged", "events", self->events);
    return XH_OK;
  }
  if (self->is_ordered)
    return XH_OK;
  say_trace(host);
  say_symbols(host);
  say_results(host);
  const xh_compare_service *compare = xh_compare(host);
  xh_analysis_request request = {.size = sizeof request,
                                 .wants = XH_WANT_FUNCTION_STATS,
                                 .needs = XH_INPUT_DURATIONS,
                                 .flags = XH_ANALYSE_KEEP_GOING,
                                 .path = self->other_input};
  const xh_host *other = compare->analyse(host, &request);
  if (!other)
    return XH_FAILED;
  SAY(host, "compared", *XH_AT(xh_string, compare->inputs(host), 0), xh_trace_of(other)->calls,
      xh_results(other)->stats(other, request.wants).count);
  compare->release(host, other);
  return XH_REGRESSED;
}

static void destroy(void *state) {
  fprintf(stderr, "destroyed %d\n", (int)((probe *)state)->integer);
}

static const xh_option options[] = {
    {XH_OPTION("ordered", XH_FLAG, probe, is_ordered), .help = "-"},
    {XH_OPTION("choice", XH_CHOICE, probe, choice), .values = "a|b=bee", .initial = "bee",
     .help = "-"},
    {XH_OPTION("integer", XH_INTEGER, probe, integer), .initial = "2K", .minimum = 1,
     .maximum = 1e4, .help = "-"},
    {XH_OPTION("number", XH_NUMBER, probe, number), .initial = "1.5", .help = "-"},
    {XH_OPTION("time", XH_TIME, probe, time), .initial = "3us", .help = "-"},
    {XH_OPTION("text", XH_TEXT, probe, texts), .letter = 't', .flags = XH_OPTION_REPEATS,
     .help = "-"},
    {XH_OPTION("pattern", XH_PATTERN, probe, pattern), .initial = "a|b", .flags = XH_OPTION_HIDDEN},
    {XH_OPTION("other", XH_INPUT_PATH, probe, other_input), .initial = "records", .help = "-"},
    {XH_OPTION("second", XH_OUTPUT_PATH, probe, other_output), .flags = XH_OPTION_REQUIRED,
     .help = "-"}};

static const xh_plugin plugin = {XH_PLUGIN_HEAD("probe", probe, "calls every service"),
                                 .description = "Prints what it gets.",
                                 .extensions = "txt",
                                 .options = XH_ARRAY(options),
                                 .wants = RESULTS,
                                 .start = start,
#ifdef PARALLEL
                                 .worker_size = sizeof(uint64_t),
                                 .on_records = count_events,
                                 .on_calls = count_events,
                                 .on_samples = count_events,
                                 .merge = merge,
#else
                                 .on_records = on_records,
                                 .on_calls = on_calls,
                                 .on_samples = on_samples,
#endif
                                 .finish = finish,
                                 .destroy = destroy};
XH_EXPORT(plugin)
