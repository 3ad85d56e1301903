// What all subcommands of llvm-xray share: choosing one, help, inputs and the output.
#include "compat/llvm_xray.h"

#include <xhost/kit/write.h>

static const llvm_option common_options[] = {
    {"help|h|help-hidden|help-list|help-list-hidden", LLVM_SWITCH, NULL, NULL},
    {"version", LLVM_SWITCH, NULL, NULL},
    {"color|print-options|print-all-options", LLVM_SWITCH, NULL, NULL},
    // The first releases had to be told what is now recognised by content.
    {"input-format|i", LLVM_CHOICE, "raw|binary|yaml", NULL},
    {"instr-map-format|t", LLVM_CHOICE, "elf|yaml", NULL},
    {0},
};

// These go to the host under their own names.
static const llvm_option xhost_options[] = {
    {"frequency", LLVM_TEXT, "HZ", "ticks per second, whatever the inputs say"},
    {"jobs", LLVM_TEXT, "N", "worker threads"},
    {"quiet", LLVM_SWITCH, NULL, "print no warnings, notes or progress"},
    {"strict", LLVM_SWITCH, NULL, "fail on damage instead of repairing it"},
    {0},
};

static const xray_subcommand *find_subcommand(const char *name) {
  for (const xray_subcommand *command = xray_subcommands; name && command->name; command++)
    if (strcmp(command->name, name) == 0)
      return command;
  return NULL;
}

static void put_overview(xh_output *out) {
  xh_put(out, "xhost with the command line of llvm-xray 22.\n\n"
              "Usage: xhost llvm-xray SUBCOMMAND [OPTIONS] INPUT...\n\n"
              "Subcommands, each with its own --help:\n");
  for (const xray_subcommand *command = xray_subcommands; command->name; command++)
    xh_printf(out, "  %-12s%s\n", command->name, command->summary);
}

static void put_help(xh_output *out, const xray_subcommand *command) {
  xh_printf(out,
            "xhost llvm-xray %s: %s\n\nUsage: xhost llvm-xray %s [OPTIONS] %s\n\n"
            "Options (of a choice, the first is the default):\n",
            command->name, command->summary, command->name, command->inputs);
  llvm_put_help(out, command->options);
  xh_put(out, "\nOptions that xhost adds:\n");
  llvm_put_help(out, xhost_options);
}

static size_t count_inputs(const llvm_line *line) {
  size_t count = 0;
  for (size_t i = 0; i < line->given.count; i++)
    count += !line->given.items[i].option;
  return count;
}

static bool set_inputs(xray_request request, const xray_subcommand *command) {
  size_t count = request.input_count;
  for (size_t i = 0; i < request.line->given.count; i++) {
    const llvm_given *given = &request.line->given.items[i];
    if (!given->option && !plan_set(request.wanted, NULL, "input", given->value, request.error))
      return false;
  }
  if (count == 0 || (command->input_count && count != command->input_count))
    return fail_usage(request.error, "%s takes %s, and %zu %s given", command->name,
                      command->inputs, count, count == 1 ? "was" : "were");
  return true;
}

static bool set_common_options(xray_request request) {
  return llvm_pass_on(request.line, xhost_options, request.wanted, NULL, request.error) &&
         plan_set(request.wanted, NULL, "llvm-xray-rules", "true", request.error) &&
         plan_set(request.wanted, request.step, "output", llvm_value(request.line, "output", "-"),
                  request.error);
}

static bool act(const llvm_line *line, const xray_subcommand *command, struct plan *plan,
                xh_output *out, failure *error) {
  if (llvm_is_on(line, "version")) {
    plan->action = ACTION_VERSION;
    return true;
  }
  if (llvm_is_on(line, "help") || (!command && line->given.count == 0)) {
    plan->action = ACTION_NONE;
    command ? put_help(out, command) : put_overview(out);
    return true;
  }
  if (!command)
    return fail_usage(error, "a subcommand must come first; --help lists them");
  xray_request request = {line, plan, plan_add_step(plan, command->name, error), error,
                          count_inputs(line)};
  return request.step && set_inputs(request, command) && set_common_options(request) &&
         command->translate(request);
}

static bool translate(char **words, struct plan *plan, xh_output *out, failure *error) {
  static const llvm_option no_options[] = {{0}};
  const xray_subcommand *command = find_subcommand(*words);
  if (!command && *words && **words != '-')
    return fail_usage(error, "unknown subcommand '%s'; --help lists them", *words);
  const llvm_option *const tables[] = {command ? command->options : no_options, common_options,
                                       xhost_options, NULL};
  llvm_line line = {.tables = tables, .text = &plan->text};
  bool ok = llvm_line_read(&line, command ? words + 1 : words, error) &&
            act(&line, command, plan, out, error);
  free(line.given.items);
  return ok;
}

const translator llvm_xray_translator = {"llvm-xray", translate};
