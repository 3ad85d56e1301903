// The syntax of gflags is LLVM's, with --noNAME for a switch that is off.
#include "compat/autofdo.h"

#include "base/message.h"
#include "compat/llvm_options.h"

#include <xhost/kit/write.h>

static const llvm_option shared_options[] = {
    {"profile", LLVM_TEXT, "FILE", "the recording (default: perf.data)"},
    {"profiler", LLVM_CHOICE, "perf", "the kind of recording"},
    {"use_lbr|use-lbr", LLVM_SWITCH, NULL,
     "insist on branch records; with =false, on instruction pointers"},
    {"nouse_lbr", LLVM_SWITCH, NULL, NULL},
    {"sample_threshold_frac", LLVM_TEXT, "FRACTION",
     "of all samples, which a function needs to be written (default: 0.000005)"},
    {"help|h", LLVM_SWITCH, NULL, "show this help"},
    {"helpshort|helpfull", LLVM_SWITCH, NULL, NULL},
    {"version", LLVM_SWITCH, NULL, "show the version"},
    // These steer logging, or the module groups that no compiler reads any more.
    {"logtostderr|alsologtostderr|debug_dump|prof_sym_list", LLVM_SWITCH, NULL, NULL},
    {"v|minloglevel|stderrthreshold|dump_cutoff_percent|cutoff_percent|max_ggc_memory",
     LLVM_INTEGER, NULL, NULL},
    {0},
};

static const llvm_option llvm_prof_options[] = {
    {"binary", LLVM_TEXT, "FILE", "the program that was recorded (default: a.out)"},
    {"out|gcov", LLVM_TEXT, "FILE", "the profile to write"},
    {"format", LLVM_CHOICE, "text|binary|extbinary", "binary is written as extbinary"},
    {"prof_sym_list", LLVM_SWITCH, NULL, "with extbinary: list all functions of the program"},
    {"gcov_version", LLVM_INTEGER, NULL, NULL},
    {0},
};

static const llvm_option gcov_options[] = {
    {"binary", LLVM_TEXT, "FILE", "the program that was recorded (default: data.binary)"},
    {"gcov", LLVM_TEXT, "FILE", "the profile to write (default: fbdata.afdo)"},
    {"gcov_version", LLVM_INTEGER, "N",
     "GCC 11 reads 1, GCC 12 to 15 read 2, and GCC 16 reads 3 (default: 2)"},
    {0},
};

typedef struct autofdo_tool {
  const char *name;
  const char *purpose;
  const llvm_option *options;
  const char *default_binary;
  bool (*set_output)(const llvm_line *line, struct plan *wanted, plan_step *step, failure *error);
} autofdo_tool;

static bool set_llvm_output(const llvm_line *line, struct plan *plan, plan_step *step,
                            failure *error) {
  const char *path = llvm_value(line, "out", "");
  const char *format = llvm_value(line, "format", "text");
  if (!*path)
    return fail_usage(error, "name the profile to write with --out");
  bool is_text = strcmp(format, "text") == 0, lists_symbols = llvm_is_on(line, "prof_sym_list");
  if (strcmp(format, "binary") == 0)
    message(XH_NOTE, "writing %s as extbinary instead of binary; clang reads both alike", path);
  if (is_text && lists_symbols)
    message(XH_WARNING, "a text profile has no room for --prof_sym_list; add --format=extbinary");
  return plan_set(plan, step, "format", is_text ? "llvm" : "extbinary", error) &&
         plan_set(plan, step, "symbol-list", !is_text && lists_symbols ? "true" : "false", error) &&
         plan_set(plan, step, "output", path, error);
}

static bool set_gcov_output(const llvm_line *line, struct plan *plan, plan_step *step,
                            failure *error) {
  return plan_set(plan, step, "format", "gcc", error) &&
         plan_set(plan, step, "gcov-version", llvm_value(line, "gcov_version", "2"), error) &&
         plan_set(plan, step, "output", llvm_value(line, "gcov", "fbdata.afdo"), error);
}

static bool pass_on(const llvm_given *given, struct plan *plan, plan_step *step, failure *error) {
  if (!given->option)
    return fail_usage(error,
                      "'%s' is no option; name the recording with --profile, and give a "
                      "switch its value as in --use_lbr=false",
                      given->value);
  if (llvm_given_is(given, "use_lbr"))
    return plan_set(plan, step, "use-lbr", given->value, error);
  if (llvm_given_is(given, "nouse_lbr"))
    return plan_set(plan, step, "use-lbr", "false", error);
  return !llvm_given_is(given, "sample_threshold_frac") ||
         plan_set(plan, step, "threshold-fraction", given->value, error);
}

static bool fill_plan(const autofdo_tool *tool, const llvm_line *line, struct plan *plan,
                      failure *error) {
  plan_step *step = plan_add_step(plan, "autofdo", error);
  for (size_t i = 0; step && i < line->given.count; i++)
    if (!pass_on(&line->given.items[i], plan, step, error))
      return false;
  return step && tool->set_output(line, plan, step, error) &&
         plan_set(plan, NULL, "input", llvm_value(line, "profile", "perf.data"), error) &&
         plan_set(plan, NULL, "binary", llvm_value(line, "binary", tool->default_binary), error);
}

static void put_help(const autofdo_tool *tool, xh_output *out) {
  xh_printf(out, "usage: %s [OPTIONS]\n\n%s This is `xhost autofdo` with AutoFDO's options.\n\n",
            tool->name, tool->purpose);
  llvm_put_help(out, tool->options);
  llvm_put_help(out, shared_options);
}

static bool translate(const autofdo_tool *tool, char **words, struct plan *plan, xh_output *out,
                      failure *error) {
  const llvm_option *const tables[] = {tool->options, shared_options, NULL};
  llvm_line line = {.tables = tables, .text = &plan->text};
  bool is_good = llvm_line_read(&line, words, error);
  if (is_good && (llvm_is_on(&line, "help") || llvm_is_on(&line, "helpshort"))) {
    put_help(tool, out);
    plan->action = ACTION_NONE;
  } else if (is_good && llvm_is_on(&line, "version")) {
    plan->action = ACTION_VERSION;
  } else {
    is_good = is_good && fill_plan(tool, &line, plan, error);
  }
  free(line.given.items);
  return is_good;
}

static bool translate_llvm_prof(char **words, struct plan *plan, xh_output *out, failure *error) {
  static const autofdo_tool tool = {"create_llvm_prof",
                                    "Makes a profile for clang's -fprofile-sample-use.",
                                    llvm_prof_options, "a.out", set_llvm_output};
  return translate(&tool, words, plan, out, error);
}

static bool translate_gcov(char **words, struct plan *plan, xh_output *out, failure *error) {
  static const autofdo_tool tool = {"create_gcov", "Makes a profile for GCC's -fauto-profile.",
                                    gcov_options, "data.binary", set_gcov_output};
  return translate(&tool, words, plan, out, error);
}

const translator create_llvm_prof_translator = {"create_llvm_prof", translate_llvm_prof};
const translator create_gcov_translator = {"create_gcov", translate_gcov};
