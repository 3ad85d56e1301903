#include "cli/plan.h"

#include <string.h>

plan_step *plan_add_step(plan *wanted, const char *plugin, failure *error) {
  plan_step step = {.plugin = arena_printf(&wanted->text, "%s", plugin)};
  plan_step *kept = arena_copy(&wanted->text, &step, sizeof step);
  if (step.plugin && kept && XH_PUSH(wanted->steps, kept))
    return kept;
  (void)fail_memory(error);
  return NULL;
}

bool plan_set_from(plan *wanted, plan_step *step, setting given, failure *error) {
  setting_list *settings = step ? &step->settings : &wanted->host;
  given.key = arena_printf(&wanted->text, "%s", given.key);
  given.value = arena_printf(&wanted->text, "%s", given.value);
  return (given.key && given.value && XH_PUSH(*settings, given)) || fail_memory(error);
}

bool plan_set(plan *wanted, plan_step *step, const char *key, const char *value, failure *error) {
  return plan_set_from(wanted, step, (setting){.key = key, .value = value}, error);
}

void plan_deinit(plan *wanted) {
  for (size_t i = 0; i < wanted->steps.count; i++)
    free(wanted->steps.items[i]->settings.items);
  free(wanted->steps.items);
  free(wanted->host.items);
  arena_deinit(&wanted->text);
}

const loaded_plugin *plan_step_load(const plan_step *step, loader *plugins, failure *error) {
  const loaded_plugin *loaded = loader_load(plugins, step->plugin, error);
  if (!loaded)
    fail_from(error, step->from);
  return loaded;
}

bool fail_from(failure *error, origin from) {
  return from.file && fail_within(error, "%s:%u", from.file, from.line);
}

static bool is_in_no_folder(const char *file) {
  return !file || strcmp(file, "/dev/stdin") == 0 || strncmp(file, "/dev/fd/", 8) == 0 ||
         strncmp(file, "/proc/self/fd/", 14) == 0;
}

const char *path_from(origin from, const char *path, arena *text) {
  const char *slash = is_in_no_folder(from.file) ? NULL : strrchr(from.file, '/');
  if (!slash || *path == '/' || strcmp(path, "-") == 0)
    return arena_printf(text, "%s", path);
  path += strncmp(path, "./", 2) == 0 ? 2 : 0;
  return arena_printf(text, "%.*s/%s", (int)(slash - from.file), from.file, path);
}
