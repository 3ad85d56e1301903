#include "host/job.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/read_files.h"
#include "host/console.h"
#include "host/folders.h"
#include "host/input_folders.h"
#include "host/options.h"
#include "host/output_names.h"
#include "host/recordings.h"
#include "host/settings.h"
#include "host/values.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int report_failure(const failure *error) {
  message(XH_ERROR, "%s", error->text);
  return error->is_usage ? STATUS_USAGE : STATUS_FAILED;
}

static bool has_label(const struct job *job, const char *label) {
  for (size_t i = 0; i < job->instances.count; i++)
    if (strcmp(job->instances.items[i].label, label) == 0)
      return true;
  return false;
}

static const char *unique_label(struct job *job, const char *wanted) {
  const char *label = wanted;
  for (unsigned number = 2; label && has_label(job, label); number++)
    label = arena_printf(&job->text, "%s%c%u", wanted, strchr(wanted, ':') ? '-' : ':', number);
  return label;
}

// Naming a source has loaded it, so only its options are left.
static bool add_source_settings(struct job *job, const loaded_plugin *loaded,
                                const setting_list *settings, failure *error) {
  for (size_t i = 0; i < settings->count; i++)
    if (!options_check_key(loaded->options, &settings->items[i], loaded->head.name, error) ||
        !sources_add_setting(&job->sources, settings->items[i], error))
      return false;
  return true;
}

static bool add_instance(struct job *job, const plan_step *step, failure *error) {
  const loaded_plugin *loaded = plan_step_load(step, job->loader, error);
  if (!loaded)
    return false;
  if (loaded->head.role == XH_ROLE_SOURCE)
    return add_source_settings(job, loaded, &step->settings, error);
  instance added = {.loaded = loaded,
                    .label = unique_label(job, step->label ? step->label : loaded->head.name),
                    .state = calloc(1, loaded->output_offset + sizeof(const char *)),
                    .options = &job->options,
                    .claims = &job->claims};
  if (!added.label || !added.state || !XH_PUSH(job->instances, added)) {
    free(added.state);
    return fail_memory(error);
  }
  if (!options_apply(loaded->options, &step->settings, added.label, added.state, &job->text, error))
    return false;
  output_check_ending(&added, &step->settings);
  return true;
}

// The options of sources stand among the host's.
static bool apply_host_settings(struct job *job, const setting_list *settings, failure *error) {
  setting_list own = {0};
  bool is_good = true;
  for (size_t i = 0; is_good && i < settings->count; i++) {
    setting given = settings->items[i];
    is_good =
        !option_named(host_option_table(), given.key) && sources_find_option(job->loader, given.key)
            ? sources_add_setting(&job->sources, given, error)
            : XH_PUSH(own, given) || fail_memory(error);
  }
  is_good =
      is_good && options_apply(host_option_table(), &own, NULL, &job->options, &job->text, error);
  free(own.items);
  return is_good;
}

static bool list_choices(struct job *job, const setting_list *settings) {
  XH_EACH (xh_option, option, host_option_table()) {
    if (!host_option_is_choice(option))
      continue;
    const char *last = option_last_setting(option, settings);
    xh_array values = value_is_text(option) ? value_texts(option, &job->options)
                                            : xh_array_of(&last, last != NULL, sizeof last);
    bool is_flag = option->type == XH_FLAG;
    if (is_flag && !*(const uint32_t *)((const char *)&job->options + option->offset))
      continue;
    XH_EACH (xh_string, value, values) {
      if (!XH_PUSH(job->choices, (xh_fact){option->name, is_flag ? "" : *value}))
        return false;
    }
  }
  return true;
}

bool job_prepare(struct job *job, const struct plan *plan, struct loader *loader, failure *error) {
  job->loader = job->sources.loader = loader;
  for (size_t i = 0; i < plan->steps.count; i++) // a source among them may have options
    if (!plan_step_load(plan->steps.items[i], loader, error))
      return false;
  if (!apply_host_settings(job, &plan->host, error) ||
      !(list_choices(job, &plan->host) || fail_memory(error)))
    return false;
  console_set_quiet(job->options.quiet);
  for (size_t i = 0; i < plan->steps.count; i++)
    if (!add_instance(job, plan->steps.items[i], error))
      return false;
  return sources_check_settings(&job->sources, error) &&
         (job->instances.count || add_instance(job, &(plan_step){.plugin = "account"}, error));
}

// Such a folder may well hold the outputs too. The files that are read there are noted one by one.
static bool is_folder_of_binaries(const xh_option *option, const char *path) {
  struct stat status;
  return option->flags & XH_OPTION_BINARY && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool claim_inputs(struct job *job, xh_array options, void *state, failure *error) {
  XH_EACH (xh_option, option, options) {
    if (option->type != XH_INPUT_PATH)
      continue;
    if (option->flags & XH_OPTION_INPUTS && option->flags & XH_OPTION_REPEATS &&
        !input_folders_expand((xh_array *)((char *)state + option->offset), job->loader, &job->text,
                              error))
      return false;
    xh_array paths = value_texts(option, state);
    XH_EACH (xh_string, path, paths) {
      const char *file = *path + object_prefix_length(option, *path);
      if (!is_folder_of_binaries(option, file) && !claim_input(&job->claims, file, error))
        return false;
    }
  }
  return true;
}

// Every clash is found before any file is made.
static bool claim_files(struct job *job, failure *error) {
  if (!claim_inputs(job, host_option_table(), &job->options, error))
    return false;
  for (size_t i = 0; i < job->instances.count; i++) {
    const instance *plugin = &job->instances.items[i];
    if ((plugin->loaded->path && !claim_input(&job->claims, plugin->loaded->path, error)) ||
        !claim_inputs(job, plugin->loaded->options, plugin->state, error))
      return false;
  }
  if (job->options.output_folder &&
      !make_folders(job->options.output_folder, &job->first_made_folder, error))
    return false;
  for (size_t i = 0; i < job->instances.count; i++) {
    const instance *plugin = &job->instances.items[i];
    const char *path = output_path_of(plugin, &job->text);
    if (!(path ? claim_output(&job->claims, path, plugin->label, error) : fail_memory(error)))
      return false;
  }
  return true;
}

static bool open_outputs(struct job *job, failure *error) {
  for (size_t i = 0; i < job->instances.count; i++) {
    instance *plugin = &job->instances.items[i];
    const char *path = output_path_of(plugin, &job->text);
    if (!(path ? instance_open_output(plugin, path, error) != NULL : fail_memory(error)))
      return false;
  }
  return true;
}

static struct analysis *open_inputs(struct job *job, failure *error) {
  host_options options = job->options;
  size_t separate_readers = 0;
  for (size_t i = 0; i < job->instances.count; i++)
    separate_readers += instance_reads_separately(&job->instances.items[i]);
  if (separate_readers == job->instances.count)
    options.inputs.count = 0;
  XH_EACH (xh_string, path, job->options.inputs) {
    if (separate_readers + (options.inputs.count > 0) > 1 && is_readable_once(*path)) {
      (void)fail_usage(error, "these plugins would each read %s; save it to a file",
                       input_name(*path));
      return NULL;
    }
  }
  if (!recordings_unfold(&options, &job->text, error))
    return NULL;
  analysis_settings settings =
      settings_from(&options, sources_catalogue(&job->sources), XH_VIEW(job->choices));
  for (size_t i = 0; i < job->instances.count; i++)
    if (job->instances.items[i].loaded->plugin.wants & XH_WANT_LIVE)
      settings.inputs.pace = AS_IT_ARRIVES;
  if (!(settings.symbols.store = job->symbol_store = symbol_store_create())) {
    (void)fail_memory(error);
    return NULL;
  }
  settings.time_in_order = options.times_order ? &job->time_in_order : NULL;
  return analysis_create(&settings, error);
}

// Without a failure of its own, it is false if a plugin has reported bad usage.
static bool start_and_read(struct job *job, struct analysis *analysis, failure *error) {
  XH_VECTOR(subscriber) subscribers = {0};
  bool is_good = true;
  for (size_t i = 0; is_good && i < job->instances.count; i++) {
    instance *plugin = &job->instances.items[i];
    instance_start(plugin, analysis);
    is_good = !plugin->has_bad_usage;
    if (is_good && instance_is_alive(plugin) && !instance_reads_separately(plugin))
      is_good =
          analysis_can_feed(analysis, plugin->label, plugin->view.wants, plugin->needs, error) &&
          (XH_PUSH(subscribers, instance_subscriber(plugin)) || fail_memory(error));
  }
  is_good =
      is_good && (subscribers.count == 0 || analysis_run(analysis, XH_VIEW(subscribers), error));
  free(subscribers.items);
  return is_good;
}

static int finish(struct job *job) {
  bool has_failed = false;
  bool has_bad_usage = false;
  bool has_regressed = false;
  // Only when all have finished is it known which files the run has read.
  for (size_t i = 0; i < job->instances.count; i++)
    instance_finish(&job->instances.items[i]);
  for (size_t i = 0; i < job->instances.count; i++) {
    instance *plugin = &job->instances.items[i];
    instance_publish(plugin);
    has_failed |= plugin->phase == PHASE_FAILED;
    has_bad_usage |= plugin->has_bad_usage;
    has_regressed |= plugin->has_regressed;
  }
  if (job->options.times_order) // for the benchmark: it bounds what more processors could gain
    message(
        XH_NOTE, "processor time in input order: %s",
        xh_share_label((double)job->time_in_order, (double)nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID))
            .text);
  return has_bad_usage   ? STATUS_USAGE
         : has_failed    ? STATUS_FAILED
         : has_regressed ? STATUS_REGRESSED
                         : STATUS_DONE;
}

// As perf's own commands do.
static void take_default_input(host_options *options) {
  static const xh_string paths[] = {"perf.data"};
  if (access(paths[0], F_OK) != 0)
    return;
  options->inputs = (xh_array)XH_ARRAY(paths);
  message(XH_NOTE, "no input is named, so it is %s", paths[0]);
}

int job_run(struct job *job) {
  failure error = {0};
  if (job->options.inputs.count == 0)
    take_default_input(&job->options);
  if (job->options.inputs.count == 0)
    (void)fail_usage(&error, "no input is named: give a trace file, or - for standard input");
  else if (claim_files(job, &error) && (job->analysis = open_inputs(job, &error)) &&
           open_outputs(job, &error) && start_and_read(job, job->analysis, &error))
    return finish(job);
  return error.has_failed ? report_failure(&error) : STATUS_USAGE;
}

void job_deinit(struct job *job) {
  for (size_t i = 0; i < job->instances.count; i++)
    instance_deinit(&job->instances.items[i]);
  remove_empty_folders(job->options.output_folder, job->first_made_folder);
  analysis_destroy(job->analysis);
  symbol_store_destroy(job->symbol_store);
  free(job->instances.items);
  free(job->choices.items);
  sources_deinit(&job->sources);
  console_forget_notices();
  read_files_forget();
  claims_deinit(&job->claims);
  arena_deinit(&job->text);
}
