#include "compat/bolt_heatmap.h"

#include "compat/llvm_options.h"

#include <xhost/kit/write.h>

static const llvm_option own_options[] = {
    {"p|perfdata", LLVM_TEXT, "FILE", "the recording, or pre-aggregated text"},
    {"o|heatmap", LLVM_TEXT, "FILE", "the map; the other files' names begin with this one's"},
    {"ba|basic-events|nl", LLVM_SWITCH, NULL, "count instruction pointers, not branch stacks"},
    {"pa", LLVM_SWITCH, NULL, "changes nothing: pre-aggregated text is recognised by content"},
    {"help|h|help-hidden|help-list|help-list-hidden", LLVM_SWITCH, NULL, NULL},
    {"version", LLVM_SWITCH, NULL, NULL},
    {"allow-stripped", LLVM_SWITCH, NULL, NULL},
    {"v", LLVM_INTEGER, "LEVEL", NULL},
    {0},
};

// These two tables go to the plugin and to the host under their own names.
static const llvm_option plugin_options[] = {
    {"block-size", LLVM_TEXT, "BYTES,...", "the size of a cell, then of zoom-outs (64,4K,256K)"},
    {"line-size", LLVM_INTEGER, "CELLS", "cells in a row (256)"},
    {"min-address", LLVM_INTEGER, "ADDRESS", "the lowest address to count (0)"},
    {"max-address", LLVM_INTEGER, "ADDRESS", "the highest (4 GiB, or the end of the code)"},
    {"print-mappings", LLVM_SWITCH, NULL, "list the sections and their letters"},
    {0},
};

static const llvm_option host_options[] = {
    {"event", LLVM_TEXT, "NAME", "which event of the recording to count"},
    {"jobs", LLVM_TEXT, "N", "worker threads"},
    {"quiet", LLVM_SWITCH, NULL, "print no warnings, notes or progress"},
    {"strict", LLVM_SWITCH, NULL, "fail on damage instead of repairing it"},
    {0},
};

static void put_help(xh_output *out) {
  xh_put(out, "xhost with the command line of llvm-bolt-heatmap 22.\n\n"
              "Usage: xhost llvm-bolt-heatmap -p FILE [OPTIONS] BINARY\n\nOptions:\n");
  llvm_put_help(out, own_options);
  llvm_put_help(out, plugin_options);
  xh_put(out, "\nOptions that xhost adds:\n");
  llvm_put_help(out, host_options);
}

static bool set_files(const llvm_line *line, struct plan *plan, failure *error) {
  const char *binary = NULL, *profile = llvm_value(line, "p", NULL);
  for (size_t i = 0; i < line->given.count; i++) {
    const llvm_given *given = &line->given.items[i];
    if (!given->option && binary)
      return fail_usage(error, "give one binary, not both %s and %s", binary, given->value);
    binary = given->option ? binary : given->value;
  }
  if (!binary)
    return fail_usage(error, "give the binary; --help shows how");
  if (!profile)
    return fail_usage(error, "give the recording with -p");
  return plan_set(plan, NULL, "binary", binary, error) &&
         plan_set(plan, NULL, "input", profile, error);
}

static bool act(const llvm_line *line, struct plan *plan, xh_output *out, failure *error) {
  if (llvm_is_on(line, "help")) {
    plan->action = ACTION_NONE;
    put_help(out);
    return true;
  }
  if (llvm_is_on(line, "version")) {
    plan->action = ACTION_VERSION;
    return true;
  }
  plan_step *step = plan_add_step(plan, "heatmap", error);
  return step && set_files(line, plan, error) &&
         plan_set(plan, step, "bolt-layout", "true", error) &&
         plan_set(plan, step, "output", llvm_value(line, "o", "-"), error) &&
         plan_set(plan, step, "ignore-branches", llvm_value(line, "ba", "false"), error) &&
         llvm_pass_on(line, plugin_options, plan, step, error) &&
         llvm_pass_on(line, host_options, plan, NULL, error);
}

static bool translate(char **words, struct plan *plan, xh_output *out, failure *error) {
  const llvm_option *const tables[] = {own_options, plugin_options, host_options, NULL};
  llvm_line line = {.tables = tables, .text = &plan->text};
  bool ok = llvm_line_read(&line, words, error) && act(&line, plan, out, error);
  free(line.given.items);
  return ok;
}

const translator bolt_heatmap_translator = {"llvm-bolt-heatmap", translate};
