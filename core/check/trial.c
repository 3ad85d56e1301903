#include "check/trial.h"

#include "base/descriptor.h"
#include "base/scratch.h"
#include "check/disguise.h"
#include "check/specimen.h"
#include "host/job.h"
#include "host/options.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SECONDS_ON_BUILT_IN_INPUT = 20 };

static bool is_set(const plan_step *step, const char *key) {
  for (size_t i = 0; i < step->settings.count; i++)
    if (strcmp(step->settings.items[i].key, key) == 0)
      return true;
  return false;
}

// Two inputs, for the plugins that compare; and what can be guessed of the required options.
static bool use_built_in_input(subject *tested, const loaded_plugin *loaded, failure *error) {
  plan_step *step = tested->wanted->steps.items[0];
  XH_EACH (xh_option, option, loaded->options) {
    const char *guess = option->type == XH_INPUT_PATH                           ? tested->input
                        : option->type == XH_TEXT || option->type == XH_PATTERN ? SPECIMEN_FUNCTION
                                                                                : NULL;
    if (guess && option->flags & XH_OPTION_REQUIRED && !is_set(step, option->name) &&
        !plan_set(tested->wanted, step, option->name, guess, error))
      return false;
  }
  alarm(SECONDS_ON_BUILT_IN_INPUT);
  return loader_adopt(tested->plugins, &specimen_source.head, error) &&
         plan_set(tested->wanted, NULL, "input", tested->input, error) &&
         plan_set(tested->wanted, NULL, "input", tested->input, error);
}

// It runs with the same options, but writes nowhere.
static bool add_twin(struct plan *plan, const loaded_plugin *loaded, failure *error) {
  const plan_step *step = plan->steps.items[0];
  plan_step *twin = plan_add_step(plan, step->plugin, error);
  for (size_t i = 0; twin && i < step->settings.count; i++)
    if (!plan_set_from(plan, twin, step->settings.items[i], error))
      return false;
  XH_EACH (xh_option, option, loaded->options) {
    if (twin && option->type == XH_OUTPUT_PATH && (is_set(step, option->name) || option->initial) &&
        !plan_set(plan, twin, option->name, "/dev/null", error))
      return false;
  }
  return twin != NULL;
}

static bool arrange(const trial *conditions, subject *tested, failure *error) {
  struct plan *plan = tested->wanted;
  loaded_plugin *loaded =
      (loaded_plugin *)plan_step_load(plan->steps.items[0], tested->plugins, error);
  if (!loaded || (tested->input && !use_built_in_input(tested, loaded, error)) ||
      !plan_set(plan, NULL, "jobs", conditions->jobs, error) ||
      !plan_set(plan, NULL, "quiet", "true", error))
    return false;
  if (loaded->head.role == XH_ROLE_SOURCE)
    return plan_add_step(plan, "tree", error) != NULL;
  disguise_host(&loaded->plugin, conditions->disguises);
  return plan_set(plan, plan->steps.items[0], "output", "-", error) &&
         (!conditions->has_twin || add_twin(plan, loaded, error));
}

static int run_in_child(const trial *conditions, subject *tested) {
  failure error = {0};
  struct job job = {0};
  int status = arrange(conditions, tested, &error) &&
                       job_prepare(&job, tested->wanted, tested->plugins, &error)
                   ? job_run(&job)
                   : report_failure(&error);
  job_deinit(&job);
  return status;
}

static void collect(int descriptor, xh_output *into) {
  int64_t count = 1;
  for (uint64_t offset = 0; count > 0; offset += (uint64_t)count) {
    count = descriptor_read(descriptor, offset, xh_room(into, XH_OUTPUT_ROOM), XH_OUTPUT_ROOM);
    into->cursor += count > 0 ? count : 0;
  }
}

static bool run_child(const trial *conditions, subject *tested, const int files[2], outcome *result,
                      failure *error) {
  pid_t child = fork();
  if (child == 0) {
    dup2(files[0], STDOUT_FILENO);
    dup2(files[1], STDERR_FILENO);
    tested->child_status = run_in_child(conditions, tested);
    tested->is_child = true;
    return false;
  }
  int ending;
  if (child < 0 || waitpid(child, &ending, 0) < 0)
    return fail(error, "cannot run a trial: %s", strerror(errno));
  result->status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 0;
  result->signal = WIFSIGNALED(ending) ? WTERMSIG(ending) : 0;
  collect(files[0], &result->output.output);
  collect(files[1], &result->errors.output);
  return true;
}

bool trial_run(const trial *conditions, subject *tested, outcome *result, failure *error) {
  xh_buffer_init(&result->output);
  xh_buffer_init(&result->errors);
  const int files[2] = {scratch_open(error), scratch_open(error)};
  bool has_run = !error->has_failed && run_child(conditions, tested, files, result, error);
  for (size_t i = 0; i < 2; i++)
    if (files[i] >= 0)
      close(files[i]);
  return has_run;
}

void outcome_deinit(outcome *result) {
  xh_buffer_deinit(&result->output);
  xh_buffer_deinit(&result->errors);
}
