#include "host/job.h"

#include "base/message.h"
#include "cli/options.h"
#include "cli/values.h"
#include "host/folders.h"

#include <string.h>
#include <sys/stat.h>

int report_failure(const failure *error) {
  message(XH_ERROR, "%s", error->text);
  return error->is_usage ? STATUS_USAGE : STATUS_FAILED;
}

static bool has_label(const job *work, const char *label) {
  for (size_t i = 0; i < work->instances.count; i++)
    if (strcmp(work->instances.items[i].label, label) == 0)
      return true;
  return false;
}

static const char *unique_label(job *work, const char *wanted) {
  const char *label = wanted;
  for (unsigned number = 2; label && has_label(work, label); number++)
    label = arena_printf(&work->text, "%s%c%u", wanted, strchr(wanted, ':') ? '-' : ':', number);
  return label;
}

static bool add_instance(job *work, const plan_step *step, failure *error) {
  const loaded_plugin *loaded = plan_step_load(step, work->plugins, error);
  if (!loaded)
    return false;
  // Naming a source has loaded it, which is all that it needs.
  if (loaded->head.role == XH_ROLE_SOURCE)
    return options_apply((xh_array){0}, &step->settings, loaded->head.name, NULL, &work->text,
                         error);
  instance added = {.loaded = loaded,
                    .label = unique_label(work, step->label ? step->label : loaded->head.name),
                    .state = calloc(1, loaded->output_offset + sizeof(const char *)),
                    .options = &work->options,
                    .claims = &work->claims};
  if (!added.label || !added.state || !XH_PUSH(work->instances, added)) {
    free(added.state);
    return fail_memory(error);
  }
  return options_apply(loaded->options, &step->settings, added.label, added.state, &work->text,
                       error);
}

bool job_prepare(job *work, const plan *wanted, loader *plugins, failure *error) {
  work->plugins = plugins;
  if (!options_apply(host_option_table(), &wanted->host, NULL, &work->options, &work->text, error))
    return false;
  message_set_quiet(work->options.quiet);
  for (size_t i = 0; i < wanted->steps.count; i++)
    if (!add_instance(work, wanted->steps.items[i], error))
      return false;
  return work->instances.count || add_instance(work, &(plan_step){.plugin = "account"}, error);
}

static bool claim_inputs(job *work, xh_array options, const void *state, failure *error) {
  XH_EACH (xh_option, option, options) {
    if (option->type != XH_INPUT_PATH)
      continue;
    xh_array paths = value_texts(option, state);
    XH_EACH (xh_string, path, paths) {
      if (!claim_input(&work->claims, *path + object_prefix_length(option, *path), error))
        return false;
    }
  }
  return true;
}

// Every clash is found before any file is made.
static bool claim_files(job *work, failure *error) {
  if (!claim_inputs(work, host_option_table(), &work->options, error))
    return false;
  for (size_t i = 0; i < work->instances.count; i++) {
    const instance *plugin = &work->instances.items[i];
    if ((plugin->loaded->path && !claim_input(&work->claims, plugin->loaded->path, error)) ||
        !claim_inputs(work, plugin->loaded->options, plugin->state, error))
      return false;
  }
  if (work->options.output_folder &&
      !make_folders(work->options.output_folder, &work->first_made_folder, error))
    return false;
  for (size_t i = 0; i < work->instances.count; i++) {
    const instance *plugin = &work->instances.items[i];
    const char *path = instance_output_path(plugin, &work->text);
    if (!(path ? claim_output(&work->claims, path, plugin->label, error) : fail_memory(error)))
      return false;
  }
  return true;
}

static bool open_outputs(job *work, failure *error) {
  for (size_t i = 0; i < work->instances.count; i++) {
    instance *plugin = &work->instances.items[i];
    const char *path = instance_output_path(plugin, &work->text);
    if (!(path ? instance_open_output(plugin, path, error) != NULL : fail_memory(error)))
      return false;
  }
  return true;
}

static bool is_readable_once(const char *path) {
  struct stat status;
  return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}

static analysis *open_inputs(job *work, failure *error) {
  host_options options = work->options;
  size_t separate_readers = 0;
  for (size_t i = 0; i < work->instances.count; i++)
    separate_readers += instance_reads_separately(&work->instances.items[i]);
  if (separate_readers == work->instances.count)
    options.inputs.count = 0;
  XH_EACH (xh_string, path, work->options.inputs) {
    if (separate_readers + (options.inputs.count > 0) > 1 && is_readable_once(*path)) {
      (void)fail_usage(error, "these plugins would each read %s; save it to a file",
                       input_name(*path));
      return NULL;
    }
  }
  return analysis_create(&options, work->plugins, error);
}

// Without a failure of its own, it is false if a plugin has reported bad usage.
static bool start_and_read(job *work, analysis *study, failure *error) {
  XH_VECTOR(subscriber) subscribers = {0};
  bool is_good = true;
  for (size_t i = 0; is_good && i < work->instances.count; i++) {
    instance *plugin = &work->instances.items[i];
    instance_start(plugin, study);
    is_good = !plugin->has_bad_usage;
    if (is_good && instance_is_alive(plugin) && !instance_reads_separately(plugin))
      is_good = analysis_can_feed(study, plugin->label, plugin->view.wants, plugin->needs, error) &&
                (XH_PUSH(subscribers, instance_subscriber(plugin)) || fail_memory(error));
  }
  is_good = is_good && (subscribers.count == 0 || analysis_run(study, XH_VIEW(subscribers), error));
  free(subscribers.items);
  return is_good;
}

static int finish(job *work) {
  bool has_failed = false;
  bool has_bad_usage = false;
  bool has_regressed = false;
  for (size_t i = 0; i < work->instances.count; i++) {
    instance *plugin = &work->instances.items[i];
    instance_finish(plugin);
    has_failed |= plugin->phase == PHASE_FAILED;
    has_bad_usage |= plugin->has_bad_usage;
    has_regressed |= plugin->has_regressed;
  }
  return has_bad_usage   ? STATUS_USAGE
         : has_failed    ? STATUS_FAILED
         : has_regressed ? STATUS_REGRESSED
                         : STATUS_DONE;
}

int job_run(job *work) {
  failure error = {0};
  if (work->options.inputs.count == 0)
    (void)fail_usage(&error, "no input is named: give a trace file, or - for standard input");
  else if (claim_files(work, &error) && (work->study = open_inputs(work, &error)) &&
           open_outputs(work, &error) && start_and_read(work, work->study, &error))
    return finish(work);
  return error.has_failed ? report_failure(&error) : STATUS_USAGE;
}

void job_deinit(job *work) {
  for (size_t i = 0; i < work->instances.count; i++)
    instance_deinit(&work->instances.items[i]);
  remove_empty_folders(work->options.output_folder, work->first_made_folder);
  analysis_destroy(work->study);
  free(work->instances.items);
  claims_deinit(&work->claims);
  arena_deinit(&work->text);
}
