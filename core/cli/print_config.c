#include "cli/config.h"
#include "host/options.h"
#include "host/values.h"

#include <unistd.h>

typedef struct printer {
  xh_output *out;
  origin here; // a file in the current folder
  arena *text;
  failure *error;
} printer;

static bool print_setting(const printer *to, const char *key, const char *value) {
  for (const char *at = value; *at; at++)
    if ((uint8_t)*at < ' ' && *at != '\t')
      return fail(to->error,
                  "the value of %s holds a control character, which a config file cannot", key);
  bool needs_quotes = !*value || value[strcspn(value, " \t;#\"'\xc2\xe2")];
  xh_printf(to->out, "%s = %s", key, needs_quotes ? "\"" : "");
  for (const char *at = value; *at; at++)
    xh_put_repeated(to->out, *at, *at == '"' ? 2 : 1);
  xh_put(to->out, needs_quotes ? "\"\n" : "\n");
  return true;
}

static bool print_path(const printer *to, const char *key, const char *path, size_t prefix) {
  const char *absolute = path_from(to->here, path + prefix, to->text);
  const char *value =
      absolute ? arena_printf(to->text, "%.*s%s", (int)prefix, path, absolute) : NULL;
  return value ? print_setting(to, key, value) : fail_memory(to->error);
}

static bool print_option(const printer *to, const xh_option *option, const setting_list *settings,
                         const void *state) {
  if (value_is_text(option)) {
    xh_array values = value_texts(option, state);
    XH_EACH (xh_string, value, values) {
      if (!(value_is_path(option)
                ? print_path(to, option->name, *value, object_prefix_length(option, *value))
                : print_setting(to, option->name, *value)))
        return false;
    }
    return true;
  }
  const char *value = option_last_setting(option, settings);
  if (!value && !(option->flags & XH_OPTION_HIDDEN))
    value = option->initial;
  return !value || print_setting(to, option->name, value);
}

static bool print_options(const printer *to, xh_array options, const setting_list *settings,
                          const void *state) {
  XH_EACH (xh_option, option, options) {
    bool is_config = option == option_named(host_option_table(), "config");
    if (!is_config && !print_option(to, option, settings, state))
      return false;
  }
  return true;
}

static bool print_source_settings(const printer *to, const source_list *sources) {
  for (size_t i = 0; i < sources->settings.count; i++) {
    const setting *given = &sources->settings.items[i];
    const xh_option *option = sources_find_option(sources->loader, given->key);
    const char *path = path_from(given->from, given->value, to->text);
    if (!(path || fail_memory(to->error)) ||
        !(value_is_path(option) ? print_path(to, option->name, path, 0)
                                : print_setting(to, option->name, given->value)))
      return false;
  }
  return true;
}

static bool print_heading(const printer *to, const char *label, const char *plugin) {
  xh_printf(to->out, "\n[%s]\n", label);
  if (strchr(plugin, '/'))
    return print_path(to, "plugin", plugin, 0);
  size_t length = strcspn(label, ":");
  bool is_implied = strncmp(label, plugin, length) == 0 &&
                    (!plugin[length] || strcmp(plugin + length, ".so") == 0);
  return is_implied || print_setting(to, "plugin", plugin);
}

static bool print_steps(const printer *to, const struct plan *plan, struct job *job) {
  size_t printed = 0;
  for (size_t i = 0; i < plan->steps.count; i++) {
    const plan_step *step = plan->steps.items[i];
    const loaded_plugin *loaded = plan_step_load(step, job->loader, to->error);
    if (!loaded)
      return false;
    const instance *plugin =
        loaded->head.role == XH_ROLE_ANALYSIS ? &job->instances.items[printed++] : NULL;
    if (!print_heading(to, plugin ? plugin->label : loaded->head.name, step->plugin) ||
        (plugin && !print_options(to, loaded->options, &step->settings, plugin->state)))
      return false;
  }
  for (; printed < job->instances.count; printed++) // the default plugin
    xh_printf(to->out, "\n[%s]\n", job->instances.items[printed].label);
  return true;
}

bool config_print(xh_output *out, const struct plan *plan, struct job *job, failure *error) {
  char *folder = getcwd(NULL, 0);
  printer to = {
      out, {folder ? arena_printf(&job->text, "%s/", folder) : NULL, 0}, &job->text, error};
  free(folder);
  if (!to.here.file)
    return fail(error, "the current folder is unknown");
  xh_put(out, "[run]\n");
  return print_options(&to, host_option_table(), &plan->host, &job->options) &&
         print_source_settings(&to, &job->sources) && print_steps(&to, plan, job);
}
