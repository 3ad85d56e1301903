#include "host/plan.h"

#include <string.h>

plan_step *plan_add_step(struct plan *plan, const char *plugin, failure *error) {
  plan_step step = {.plugin = arena_printf(&plan->text, "%s", plugin)};
  plan_step *kept = arena_copy(&plan->text, &step, sizeof step);
  if (step.plugin && kept && XH_PUSH(plan->steps, kept))
    return kept;
  (void)fail_memory(error);
  return NULL;
}

bool plan_set_from(struct plan *plan, plan_step *step, setting given, failure *error) {
  setting_list *settings = step ? &step->settings : &plan->host;
  given.key = arena_printf(&plan->text, "%s", given.key);
  given.value = arena_printf(&plan->text, "%s", given.value);
  return (given.key && given.value && XH_PUSH(*settings, given)) || fail_memory(error);
}

bool plan_set(struct plan *plan, plan_step *step, const char *key, const char *value,
              failure *error) {
  return plan_set_from(plan, step, (setting){.key = key, .value = value}, error);
}

void plan_deinit(struct plan *plan) {
  for (size_t i = 0; i < plan->steps.count; i++)
    free(plan->steps.items[i]->settings.items);
  free(plan->steps.items);
  free(plan->host.items);
  arena_deinit(&plan->text);
}

const loaded_plugin *plan_step_load(const plan_step *step, struct loader *loader, failure *error) {
  const loaded_plugin *loaded = loader_load(loader, step->plugin, error);
  if (!loaded)
    fail_from(error, step->from);
  return loaded;
}

bool fail_from(failure *error, origin from) {
  return from.file && fail_within(error, "%s:%u", from.file, from.line);
}

bool origin_is_in_no_folder(origin from) {
  const char *file = from.file;
  return !file || strcmp(file, "-") == 0 || strcmp(file, "/dev/stdin") == 0 ||
         strncmp(file, "/dev/fd/", 8) == 0 || strncmp(file, "/proc/self/fd/", 14) == 0;
}

const char *path_from(origin from, const char *path, arena *text) {
  const char *slash = origin_is_in_no_folder(from) ? NULL : strrchr(from.file, '/');
  if (!slash || *path == '/' || strcmp(path, "-") == 0)
    return arena_printf(text, "%s", path);
  path += strncmp(path, "./", 2) == 0 ? 2 : 0;
  return arena_printf(text, "%.*s/%s", (int)(slash - from.file), from.file, path);
}
