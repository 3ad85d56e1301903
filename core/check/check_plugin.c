#include "check/check_plugin.h"

#include "base/descriptor.h"
#include "check/disguise.h"
#include "check/specimen.h"
#include "check/trial.h"
#include "host/job.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xhost/kit/escape.h>

#define MEMORY_FILES "/proc/self/fd/"

static const trial plain_run = {"a plain run", NULL, "1", 0, false};

static const trial trials[] = {
    {"a second run", "the output must follow from the input alone, not from addresses or the clock",
     "1", 0, false},
    {"several workers",
     "with `worker_size`, change only batch->worker, and merge so that order does not matter", "4",
     0, false},
    {"wider items", "read arrays with XH_EACH or XH_AT, never by a pointer's own size", "1",
     WIDE_STRIDES, false},
    {"batches of one", "a batch may end anywhere, and is gone when the callback returns", "1",
     SINGLE_EVENTS, false},
    {"unknown kinds and flags", "skip kinds that you do not know, and test flags with &", "1",
     UNKNOWN_KINDS, false},
    {"two instances at once", "keep everything in `state`, not in globals", "1", 0, true},
};

enum { TRIALS = sizeof trials / sizeof *trials, SOURCE_TRIALS = 2 };

typedef struct checker {
  subject tested;
  const loaded_plugin *loaded;
  unsigned problems;
  unsigned inputs_taken;
  failure error;
} checker;

// Straight to the descriptor, so that no child inherits unwritten text.
static void print_finding(const char *verdict, const char *what, const char *detail) {
  xh_buffer line;
  xh_output *out = xh_buffer_init(&line);
  xh_printf(out, "%-8s%s%s", verdict, what, *detail ? ": " : "");
  xh_put_plain(out, detail);
  xh_put_char(out, '\n');
  xh_text text = xh_buffer_text(&line);
  descriptor_write(STDOUT_FILENO, text.bytes, text.size);
  xh_buffer_deinit(&line);
}

XH_PRINTF(3, 4) static void problem(checker *check, const char *what, const char *format, ...) {
  xh_buffer detail;
  va_list arguments;
  va_start(arguments, format);
  xh_vprintf(xh_buffer_init(&detail), format, arguments);
  va_end(arguments);
  print_finding("FAILED", what, xh_buffer_text(&detail).bytes);
  xh_buffer_deinit(&detail);
  check->problems++;
}

static void check_descriptor(checker *check) {
  const char *what = "the descriptor";
  const xh_plugin *plugin = &check->loaded->plugin;
  if (!check->loaded->head.summary)
    problem(check, what, "it has no summary");
  XH_EACH (xh_option, option, check->loaded->options) {
    if (!option->help && !(option->flags & XH_OPTION_HIDDEN))
      problem(check, what, "option --%s has no help", option->name);
  }
  if (check->loaded->head.role == XH_ROLE_ANALYSIS) {
    if (plugin->worker_size && !plugin->merge)
      problem(check, what, "it has `worker_size`, but no `merge`");
    if (!plugin->wants && !plugin->start)
      problem(check, what, "`wants` is empty, so the plugin gets nothing");
  }
  if (!check->problems)
    print_finding("ok", what, "");
}

static const char *first_error(outcome *result) {
  char *text = (char *)xh_buffer_text(&result->errors).bytes;
  text[strcspn(text, "\n")] = '\0';
  // The built-in input's path would mean nothing to the user.
  char *about_input = strstr(text, "; " MEMORY_FILES);
  if (about_input)
    *about_input = '\0';
  const char *cause = strstr(text, "error: ");
  return cause ? cause + strlen("error: ") : text;
}

static bool has_survived(checker *check, const char *what, const trial *conditions,
                         const outcome *result) {
  const char *advice = conditions->advice ? conditions->advice : "try it under a debugger";
  if (result->signal == SIGALRM)
    problem(check, what, "it hangs; %s", advice);
  else if (result->signal)
    problem(check, what, "it crashes (%s); %s", strsignal(result->signal), advice);
  else if (result->status > STATUS_REGRESSED)
    problem(check, what, "it ends with status %d; %s", result->status, advice);
  else
    return true;
  return false;
}

// The first line that differs, or 0.
static size_t differing_line(xh_text left, xh_text right) {
  size_t line = 1;
  size_t at = 0;
  for (; at < left.size && at < right.size && left.bytes[at] == right.bytes[at]; at++)
    line += left.bytes[at] == '\n';
  return at == left.size && at == right.size ? 0 : line;
}

static void compare(checker *check, const char *what, const trial *conditions, outcome *plain,
                    outcome *result) {
  if (!has_survived(check, what, conditions, result))
    return;
  size_t line = differing_line(xh_buffer_text(&plain->output), xh_buffer_text(&result->output));
  if (result->status != plain->status)
    problem(check, what, "it fails (%s); %s", first_error(result), conditions->advice);
  else if (line)
    problem(check, what, "the output differs from line %zu on; %s", line, conditions->advice);
  else
    print_finding("ok", what, "");
}

static bool run_trials(checker *check, const char *input_kind, outcome *plain) {
  size_t count = check->loaded->head.role == XH_ROLE_SOURCE ? SOURCE_TRIALS : TRIALS;
  bool has_run = true;
  for (size_t i = 0; has_run && i < count; i++) {
    char what[80];
    snprintf(what, sizeof what, "%s, %s", input_kind, trials[i].name);
    outcome result;
    if ((has_run = trial_run(&trials[i], &check->tested, &result, &check->error)))
      compare(check, what, &trials[i], plain, &result);
    outcome_deinit(&result);
  }
  return has_run;
}

static bool check_input(checker *check, const char *input_kind) {
  outcome plain;
  bool has_run = trial_run(&plain_run, &check->tested, &plain, &check->error);
  if (has_run && has_survived(check, input_kind, &plain_run, &plain)) {
    bool is_taken = plain.status == STATUS_DONE || plain.status == STATUS_REGRESSED;
    check->inputs_taken += is_taken;
    if (is_taken)
      has_run = run_trials(check, input_kind, &plain);
    else if (strstr(first_error(&plain), " called exit"))
      problem(check, input_kind, "it calls exit; return xh_fail(host, ...) instead");
    else
      print_finding("refused", input_kind, first_error(&plain));
  }
  outcome_deinit(&plain);
  return has_run;
}

static bool check_made_up_input(checker *check, const char *input_kind, const char *contents) {
  int file = memfd_create(input_kind, 0);
  const char *path = arena_printf(&check->tested.wanted->text, MEMORY_FILES "%d", file);
  check->tested.input = path;
  bool has_run = file >= 0 && path && contents && descriptor_write(file, contents, strlen(contents))
                     ? check_input(check, input_kind)
                     : fail(&check->error, "cannot make the built-in input: %s", strerror(errno));
  if (file >= 0)
    close(file);
  return has_run;
}

static bool check_analysis(checker *check) {
  arena *text = &check->tested.wanted->text;
  const char *home = loader_home(check->tested.plugins);
  if (!home)
    return fail(&check->error, "xhost's own plugin folder is missing");
  const char *calls = arena_printf(text, SPECIMEN_CALLS "%s/specimen.elf", home);
  const char *samples = arena_printf(text, SPECIMEN_SAMPLES "%s/specimen.elf", home);
  return check_made_up_input(check, "calls", calls) &&
         check_made_up_input(check, "samples", samples);
}

// Only the user has input in the source's format. It must at least leave other files alone.
static bool check_source(checker *check) {
  if (!check_made_up_input(check, "one byte", "{") ||
      !check_made_up_input(check, "foreign text", "This is no trace.\n\xff\x01[{ 0 0 0\n"))
    return false;
  if (check->inputs_taken)
    problem(check, "foreign input", "the source reads it as a trace");
  print_finding("note", "name an input in its format to check more", "");
  check->inputs_taken = 1;
  return true;
}

static bool names_input(const struct plan *plan) {
  for (size_t i = 0; i < plan->host.count; i++)
    if (strcmp(plan->host.items[i].key, "input") == 0)
      return true;
  return false;
}

static bool run_checks(checker *check) {
  struct plan *plan = check->tested.wanted;
  if (plan->steps.count != 1)
    return fail_usage(&check->error, "--check-plugin checks one plugin at a time");
  if (!(check->loaded = plan_step_load(plan->steps.items[0], check->tested.plugins, &check->error)))
    return false;
  check_descriptor(check);
  if (!(names_input(plan)                            ? check_input(check, "your input")
        : check->loaded->head.role == XH_ROLE_SOURCE ? check_source(check)
                                                     : check_analysis(check)))
    return false;
  if (!check->inputs_taken && !check->problems)
    problem(check, "no input",
            "it refuses all; put the options or the input it needs behind its name");
  return !check->problems || fail(&check->error, "%s has %u problem%s", check->loaded->head.name,
                                  check->problems, check->problems == 1 ? "" : "s");
}

int check_plugin(struct plan *plan, struct loader *loader) {
  checker check = {.tested = {.wanted = plan, .plugins = loader}};
  if (run_checks(&check)) {
    print_finding("passed", check.loaded->head.name, "");
    return STATUS_DONE;
  }
  return check.tested.is_child ? check.tested.child_status : report_failure(&check.error);
}
