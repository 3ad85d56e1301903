#include "cli/config.h"
#include "cli/options.h"
#include "cli/values.h"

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

static bool print_option(const printer *to, const xh_option *option, xh_array options,
                         const setting_list *settings, const void *state) {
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
  const char *value = option->flags & XH_OPTION_HIDDEN ? NULL : option->initial;
  for (size_t i = 0; i < settings->count; i++)
    if (option_named(options, settings->items[i].key) == option)
      value = settings->items[i].value;
  return !value || print_setting(to, option->name, value);
}

static bool print_options(const printer *to, xh_array options, const setting_list *settings,
                          const void *state) {
  XH_EACH (xh_option, option, options) {
    bool is_config = option == option_named(host_option_table(), "config");
    if (!is_config && !print_option(to, option, options, settings, state))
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

static bool print_steps(const printer *to, const plan *wanted, job *work) {
  size_t printed = 0;
  for (size_t i = 0; i < wanted->steps.count; i++) {
    const plan_step *step = wanted->steps.items[i];
    const loaded_plugin *loaded = plan_step_load(step, work->plugins, to->error);
    if (!loaded)
      return false;
    const instance *plugin =
        loaded->head.role == XH_ROLE_ANALYSIS ? &work->instances.items[printed++] : NULL;
    if (!print_heading(to, plugin ? plugin->label : loaded->head.name, step->plugin) ||
        (plugin && !print_options(to, loaded->options, &step->settings, plugin->state)))
      return false;
  }
  for (; printed < work->instances.count; printed++) // the default plugin
    xh_printf(to->out, "\n[%s]\n", work->instances.items[printed].label);
  return true;
}

bool config_print(xh_output *out, const plan *wanted, job *work, failure *error) {
  char *folder = getcwd(NULL, 0);
  printer to = {
      out, {folder ? arena_printf(&work->text, "%s/", folder) : NULL, 0}, &work->text, error};
  free(folder);
  if (!to.here.file)
    return fail(error, "the current folder is unknown");
  xh_put(out, "[run]\n");
  return print_options(&to, host_option_table(), &wanted->host, &work->options) &&
         print_steps(&to, wanted, work);
}
