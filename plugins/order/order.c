// The functions that ran, in an order for the linker.
#include "clusters.h"

#include <xhost/kit/strings.h>
#include <xhost/views/modules.h>
#include <xhost/xhost.h>

enum { SYMBOLS, SECTIONS };

typedef struct order {
  uint32_t format;
  uint32_t by_startup;
  XH_VECTOR(uint64_t) first_calls; // by function: the time plus one, or 0
  uint32_t module;
  xh_strings symbols; // numbered as the routines: to a linker, namesakes are one
  call_graph graph;
  uint64_t unnamed_heat;
  bool has_failed;
} order;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, order, format), .letter = 'f',
     .values = "symbols=lld|sections=gold", .initial = "symbols",
     .help = "for --symbol-ordering-file, or for --section-ordering-file"},
    {XH_OPTION("startup", XH_FLAG, order, by_startup),
     .help = "in the order of their first calls in a function trace, not by heat"},
};

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  if (((order *)state)->by_startup)
    subscription->wants |= XH_WANT_CALLS;
  else if (xh_trace_of(host)->contents & XH_INPUT_TREE)
    subscription->wants |= XH_WANT_EDGE_STATS;
  return XH_OK;
}

static int32_t on_calls(void *state, const xh_host *host, const xh_batch *batch) {
  order *self = state;
  XH_EACH (xh_call, call, batch->items) {
    if (!XH_EXTEND(self->first_calls, (size_t)call->function + 1))
      return xh_out_of_memory(host);
    uint64_t *first = &self->first_calls.items[call->function];
    *first = xh_least(*first - 1, call->start) + 1;
  }
  return XH_OK;
}

// A linker reads a name up to the line's end, '#' as a comment, and gold also wildcards.
static bool is_linker_symbol(const char *symbol) {
  for (const char *at = symbol; at && *at; at++)
    if ((uint8_t)*at <= ' ' || strchr("#*?[\x7f", *at))
      return false;
  return symbol && *symbol && !strstr(symbol, "@plt");
}

// XH_NONE for what the linker cannot place.
static uint32_t routine_of(order *self, const xh_function *function) {
  if (function->flags & XH_FUNCTION_GROUP || !is_linker_symbol(function->symbol))
    return XH_NONE;
  uint32_t index = xh_strings_number(&self->symbols, function->symbol, strlen(function->symbol));
  routine added = {function->symbol, function->code_size, 0, UINT64_MAX};
  if (index == XH_NONE ||
      (index == self->graph.routines.count && !XH_PUSH(self->graph.routines, added))) {
    self->has_failed = true;
    return XH_NONE;
  }
  return index;
}

static const xh_function *function_at(const order *self, const xh_host *host, uint64_t address) {
  return xh_function_of(host, xh_symbols(host)->function_at(host, self->module, address));
}

// A frame of a stack may lie in any module, be inlined, or be a group.
static uint32_t routine_of_frame(order *self, const xh_host *host, uint32_t frame) {
  const xh_function *function = xh_function_of(host, frame);
  function = function->base ? xh_function_of(host, function->base) : function;
  if (function->module == self->module && !(function->flags & XH_FUNCTION_NO_ADDRESS))
    return routine_of(self, function);
  return function->flags & XH_FUNCTION_IN_SEVERAL_MODULES
             ? xh_strings_find(&self->symbols, function->symbol, strlen(function->symbol))
             : XH_NONE;
}

static void add_arc(order *self, arc added) {
  if (added.caller != XH_NONE && added.callee != XH_NONE)
    self->has_failed |= !XH_PUSH(self->graph.arcs, added);
}

static bool lies_in_module(const order *self, const xh_range *range) {
  return range->module == self->module && !(range->flags & XH_ADDRESS_FILE_OFFSET);
}

// Returns the sum of the counts.
static uint64_t add_heat(order *self, const xh_host *host, uint32_t kind) {
  uint64_t total = 0;
  XH_EACH (xh_range, range, xh_results(host)->ranges(host, kind)) {
    if (!lies_in_module(self, range))
      continue;
    uint64_t bytes = kind == XH_RANGES_RUNS ? range->end - range->start + 1 : 1;
    uint64_t heat = xh_multiply_saturating(range->count, bytes);
    uint32_t index = routine_of(self, function_at(self, host, range->start));
    xh_add_to(index == XH_NONE ? &self->unnamed_heat : &self->graph.routines.items[index].heat,
              heat);
    xh_add_to(&total, heat);
  }
  return total;
}

// A branch to a function's first byte is a call. Without branches, call chains or a trace tell.
static void add_arcs(order *self, const xh_host *host) {
  XH_EACH (xh_range, branch, xh_results(host)->ranges(host, XH_RANGES_BRANCHES)) {
    const xh_function *callee =
        lies_in_module(self, branch) ? function_at(self, host, branch->end) : NULL;
    if (callee && callee->address == branch->end)
      add_arc(self, (arc){routine_of(self, function_at(self, host, branch->start)),
                          routine_of(self, callee), branch->count});
  }
  if (self->graph.arcs.count)
    return;
  XH_EACH (xh_stats, edge, xh_results(host)->stats(host, XH_WANT_EDGE_STATS)) {
    uint32_t caller = routine_of_frame(self, host, edge->caller);
    add_arc(self, (arc){caller, routine_of_frame(self, host, edge->function),
                        xh_add_saturating(edge->count, edge->partial_count)});
  }
}

static int earliest_first(const void *left_item, const void *right_item) {
  const routine *left = left_item, *right = right_item;
  return left->first_call != right->first_call ? XH_COMPARE(left->first_call, right->first_call)
                                               : strcmp(left->symbol, right->symbol);
}

static void sort_by_startup(order *self, const xh_host *host) {
  for (uint32_t function = 1; function < self->first_calls.count; function++) {
    uint64_t first = self->first_calls.items[function];
    uint32_t index = first ? routine_of_frame(self, host, function) : XH_NONE;
    if (index != XH_NONE)
      self->graph.routines.items[index].first_call =
          xh_least(self->graph.routines.items[index].first_call, first);
  }
  XH_SORT(self->graph.routines, earliest_first);
}

// Compilers put a function's section under one of these, by what they guess of its use.
static void put_sections(xh_output *out, const char *symbol) {
  static const char *const prefixes[] = {"", "hot.", "startup.", "unlikely."};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    xh_printf(out, ".text.%s%s\n", prefixes[i], symbol);
}

static int32_t finish(void *state, const xh_host *host) {
  order *self = state;
  if (!(self->module = xh_choose_module(host)))
    return XH_FAILED;
  uint64_t total = add_heat(self, host, XH_RANGES_RUNS);
  total = total ? total : add_heat(self, host, XH_RANGES_ADDRESSES);
  total = total ? total : add_heat(self, host, XH_RANGES_FUNCTIONS);
  const char *path = xh_symbols(host)->module(host, self->module)->path;
  if (!self->has_failed && (!total || self->unnamed_heat > total / 2))
    return xh_fail(host,
                   "most of what ran in %s has no linker symbol; name its unstripped file with -m",
                   path);
  if (self->unnamed_heat > total / 100)
    xh_report(host, XH_WARNING, "%s of what ran in %s has no linker symbol, and is left out",
              xh_share_label((double)self->unnamed_heat, (double)total).text, path);
  if (self->by_startup) {
    sort_by_startup(self, host);
  } else {
    add_arcs(self, host);
    if (self->graph.arcs.count == 0)
      xh_report(host, XH_NOTE,
                "no calls are known, so the order is by heat alone; record with -g or -b");
    self->has_failed = self->has_failed || !sort_into_clusters(&self->graph);
  }
  if (self->has_failed)
    return xh_out_of_memory(host);
  xh_output *out = xh_primary_output(host);
  XH_EACH (routine, next, XH_VIEW(self->graph.routines)) {
    if (self->format == SECTIONS)
      put_sections(out, next->symbol);
    else
      xh_printf(out, "%s\n", next->symbol);
  }
  return XH_OK;
}

static void destroy(void *state) {
  order *self = state;
  free(self->first_calls.items);
  free(self->graph.routines.items);
  free(self->graph.arcs.items);
  xh_strings_deinit(&self->symbols);
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("order", order, "the hot functions, in an order for the linker"),
    .topic = XH_TOPIC_OPTIMISE,
    .description = "Lists the functions of one binary that ran, one linker symbol a line, with "
                   "callers and their callees side by side and the hottest first.",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_RANGES,
    .start = start,
    .on_calls = on_calls,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
