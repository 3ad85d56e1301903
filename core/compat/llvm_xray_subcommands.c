// The options of each subcommand of llvm-xray, and what they become in xhost.
#include "compat/llvm_xray.h"

#include "symbols/module_list.h"

#include <string.h>

#define FIGURES "count|min|med|90p|99p|max|sum"
#define MAP_HELP "a binary or a YAML instrumentation map; N=FILE for XRay object N"

/* clang-format off */
#define OUTPUT {"output|o", LLVM_TEXT, "FILE", "where to write; - is standard output"}
#define MAP {"instr_map|m", LLVM_TEXT, "FILE", MAP_HELP}
#define KEEP_GOING {"keep-going|k", LLVM_SWITCH, NULL, "skip exits that do not match"}
#define DEDUCE {"deduce-sibling-calls|d", LLVM_SWITCH, NULL, "an exit ends the calls above its own"}
#define DEMANGLE {"demangle", LLVM_SWITCH, NULL, "demangle names, as by default"}
#define NO_DEMANGLE {"no-demangle", LLVM_SWITCH, NULL, "show symbols as they are"}
#define FIGURE(names, help) {names, LLVM_CHOICE, "none|" FIGURES, help}
/* clang-format on */

static bool set(xray_request request, const char *key, const char *value) {
  return plan_set(request.wanted, request.step, key, value, request.error);
}

static bool set_host(xray_request request, const char *key, const char *value) {
  return plan_set(request.wanted, NULL, key, value, request.error);
}

static const char *truth(bool is_true) { return is_true ? "true" : "false"; }

static bool has_value(xray_request request, const char *name, const char *value) {
  return strcmp(llvm_value(request.line, name, ""), value) == 0;
}

static bool pass_switch(xray_request request, const char *name) {
  return set(request, name, llvm_value(request.line, name, "false"));
}

static bool pass_figure(xray_request request, const char *name, const char *key) {
  return set(request, key, llvm_value(request.line, name, "none"));
}

static bool pass_to_host(xray_request request, const char *name) {
  return set_host(request, name, llvm_value(request.line, name, "false"));
}

// The last map wins, and an empty one is none. Shared libraries come on top of it.
static bool pass_maps(xray_request request, const char *name, plan_step *step, const char *key) {
  const char *program = "";
  for (size_t i = 0; i < request.line->given.count; i++) {
    const llvm_given *given = &request.line->given.items[i];
    if (!llvm_given_is(given, name))
      continue;
    if (!object_number_length(given->value))
      program = given->value;
    else if (!plan_set(request.wanted, step, key, given->value, request.error))
      return false;
  }
  return !*program || plan_set(request.wanted, step, key, program, request.error);
}

static bool pass_map(xray_request request) { return pass_maps(request, "m", NULL, "binary"); }

static bool pass_map_and_rules(xray_request request) {
  return pass_map(request) && pass_to_host(request, "keep-going") &&
         pass_to_host(request, "deduce-sibling-calls");
}

// llvm-xray looks only at which of the two came last, not at their values.
static bool pass_demangling(xray_request request) {
  const llvm_given *on = llvm_last(request.line, "demangle");
  const llvm_given *off = llvm_last(request.line, "no-demangle");
  return set_host(request, "no-demangle", truth(off && (!on || on < off)));
}

static const llvm_option account_options[] = {
    {"format|f", LLVM_CHOICE, "text|csv", "what to write"},
    {"sort|s", LLVM_CHOICE, "funcid|" FIGURES "|func", "the order of the rows"},
    {"sortorder|r", LLVM_CHOICE, "asc|dsc", "ascending or descending"},
    {"top|p", LLVM_INTEGER, "N", "show only the first N rows"},
    {"recursive-calls-only", LLVM_SWITCH, NULL, "count only calls that are part of a recursion"},
    KEEP_GOING,
    DEDUCE,
    MAP,
    OUTPUT,
    {0},
};

static bool translate_account(xray_request request) {
  const char *sort = llvm_value(request.line, "sort", "funcid");
  const char *top = llvm_value(request.line, "top", "0");
  bool is_id = strcmp(sort, "funcid") == 0, is_name = strcmp(sort, "func") == 0;
  // Left to itself, the plugin puts large figures first.
  bool reverses = has_value(request, "sortorder", "dsc") == (is_id || is_name);
  return set(request, "format", has_value(request, "format", "csv") ? "llvm-csv" : "llvm-text") &&
         set(request, "sort",
             is_id     ? "id"
             : is_name ? "name"
                       : sort) &&
         set(request, "reverse", truth(reverses)) && set(request, "top", *top == '-' ? "0" : top) &&
         pass_switch(request, "recursive-calls-only") && pass_map_and_rules(request);
}

static const llvm_option convert_options[] = {
    {"output-format|f", LLVM_CHOICE, "raw|yaml|trace_event", "what to write"},
    {"symbolize|y", LLVM_SWITCH, NULL, "write names in place of ids"},
    {"sort|s", LLVM_SWITCH, NULL, "merge the threads by time, unless this is false"},
    DEMANGLE,
    NO_DEMANGLE,
    MAP,
    OUTPUT,
    {0},
};

static bool translate_convert(xray_request request) {
  return set(request, "format", llvm_value(request.line, "output-format", "raw")) &&
         set(request, "sort", llvm_value(request.line, "sort", "true")) &&
         set(request, "arguments", "false") && pass_switch(request, "symbolize") &&
         pass_demangling(request) && pass_map(request) && set_host(request, "keep-going", "true") &&
         set_host(request, "deduce-sibling-calls", "true");
}

static const llvm_option extract_options[] = {
    {"symbolize|s", LLVM_SWITCH, NULL, "add the functions' names"},
    DEMANGLE,
    NO_DEMANGLE,
    OUTPUT,
    {0},
};

static bool translate_extract(xray_request request) {
  return pass_switch(request, "symbolize") && pass_demangling(request);
}

static const llvm_option fdr_dump_options[] = {
    {"verify", LLVM_SWITCH, NULL, "check the order of the records, and group them by buffer"},
    {0},
};

static bool translate_fdr_dump(xray_request request) { return pass_switch(request, "verify"); }

static const llvm_option graph_options[] = {
    FIGURE("edge-label|e", "the figure on each edge"),
    FIGURE("vertex-label|v", "the figure below each function's name"),
    FIGURE("color-edges|c", "the figure that colours edges"),
    FIGURE("color-vertices|b", "the figure that colours functions"),
    KEEP_GOING,
    DEDUCE,
    MAP,
    OUTPUT,
    {0},
};

static bool pass_drawing(xray_request request) {
  return set(request, "format", "llvm-dot") && pass_figure(request, "e", "edge-label") &&
         pass_figure(request, "v", "vertex-label") && pass_figure(request, "c", "color-edges") &&
         pass_figure(request, "b", "color-vertices");
}

static bool translate_graph(xray_request request) {
  return pass_drawing(request) && pass_map_and_rules(request);
}

static const llvm_option graph_diff_options[] = {
    FIGURE("edge-label|e", "the figure whose change is on each edge"),
    FIGURE("vertex-label|v", "the figure whose change is below each function's name"),
    FIGURE("edge-color|c", "the figure whose change colours edges"),
    FIGURE("vertex-color|b", "the figure whose change colours functions"),
    {"vertex-label-trun|t", LLVM_INTEGER, "N", "cut names after N bytes, by default 40"},
    KEEP_GOING,
    {"keep-going-1|k1", LLVM_SWITCH, NULL, "-k for the first trace"},
    {"keep-going-2|k2", LLVM_SWITCH, NULL, "-k for the second trace"},
    DEDUCE,
    {"deduce-sibling-calls-1|d1", LLVM_SWITCH, NULL, "-d for the first trace"},
    {"deduce-sibling-calls-2|d2", LLVM_SWITCH, NULL, "-d for the second trace"},
    {"instr-map|m", LLVM_TEXT, "FILE", MAP_HELP},
    {"instr-map-1|m1", LLVM_TEXT, "FILE", "-m for the first trace"},
    {"instr-map-2|m2", LLVM_TEXT, "FILE", "-m for the second trace"},
    OUTPUT,
    {0},
};

static const char *own_or_shared(xray_request request, const char *own, const char *shared) {
  return llvm_last(request.line, own) ? own : shared;
}

static bool pass_side(xray_request request, const char *k, const char *d, const char *m) {
  return set(request, k, llvm_value(request.line, own_or_shared(request, k, "k"), "false")) &&
         set(request, d, llvm_value(request.line, own_or_shared(request, d, "d"), "false")) &&
         pass_maps(request, own_or_shared(request, m, "m"), request.step, m);
}

static bool translate_graph_diff(xray_request request) {
  const char *width = llvm_value(request.line, "vertex-label-trun", "40");
  return pass_drawing(request) && set(request, "name-width", *width == '-' ? "1G" : width) &&
         pass_side(request, "k1", "d1", "m1") && pass_side(request, "k2", "d2", "m2");
}

static const llvm_option stack_options[] = {
    {"per-thread-stacks", LLVM_SWITCH, NULL, "the top stacks of each thread"},
    {"aggregate-threads", LLVM_SWITCH, NULL, "add up equal stacks of all threads"},
    {"all-stacks|all", LLVM_SWITCH, NULL, "write every stack; it needs --stack-format=flame"},
    {"stack-format", LLVM_CHOICE, "human|flame", "what to write; flame needs --all-stacks"},
    {"aggregation-type", LLVM_CHOICE, "time|count", "the figure of a stack in the flame format"},
    KEEP_GOING,
    MAP,
    {0},
};

static bool translate_stack(xray_request request) {
  bool is_per_thread = llvm_is_on(request.line, "per-thread-stacks");
  bool is_merged = llvm_is_on(request.line, "aggregate-threads");
  bool is_flame = has_value(request, "stack-format", "flame");
  if (is_per_thread && is_merged)
    return fail_usage(request.error,
                      "--per-thread-stacks and --aggregate-threads exclude each other");
  if (is_flame != llvm_is_on(request.line, "all-stacks"))
    return fail_usage(request.error, "--all-stacks and --stack-format=flame go only together");
  // llvm-xray adds up the ticks of several inputs as they are, whatever their clocks.
  if (request.input_count > 1 && !llvm_last(request.line, "frequency") &&
      !set_host(request, "frequency", "1000000000"))
    return false;
  return set(request, "format", is_flame ? "llvm-flame" : "llvm-text") &&
         set(request, "per-thread", truth(is_per_thread)) &&
         set(request, "separate-threads", truth(!is_merged)) &&
         set(request, "counts",
             truth(is_flame && has_value(request, "aggregation-type", "count"))) &&
         pass_map(request) && pass_to_host(request, "keep-going") &&
         set_host(request, "deduce-sibling-calls", "true");
}

const xray_subcommand xray_subcommands[] = {
    {"account", "calls and latencies by function", "LOG", 1, account_options, translate_account},
    {"convert", "a trace in another format", "LOG", 1, convert_options, translate_convert},
    {"extract", "a binary's instrumentation map", "BINARY", 1, extract_options, translate_extract},
    {"fdr-dump", "the records of an FDR log", "LOG", 1, fdr_dump_options, translate_fdr_dump},
    {"graph", "the call graph, for Graphviz", "LOG", 1, graph_options, translate_graph},
    {"graph-diff", "the difference of two call graphs", "LOG1 LOG2", 2, graph_diff_options,
     translate_graph_diff},
    {"stack", "the top call stacks, or all of them", "LOG...", 0, stack_options, translate_stack},
    {0},
};
