#include "cli/describe.h"

#include "cli/actions.h"
#include "compat/compat.h"
#include "host/host_options.h"
#include "host/options.h"
#include "host/sources.h"
#include "record/record.h"

#include <xhost/kit/escape.h>

static const xh_option plugin_option[] = {{.name = "plugin",
                                           .type = XH_TEXT,
                                           .values = "NAME",
                                           .flags = XH_OPTION_REPEATS,
                                           .help = "run this plugin; its options follow"}};

static void put_field(xh_output *out, const char *text) {
  xh_put_char(out, '\t');
  xh_put_plain(out, text ? text : "");
}

static void put_option(xh_output *out, const char *kind, const xh_option *option) {
  static const char *const types[] = {
      [XH_FLAG] = "flag",       [XH_CHOICE] = "choice",   [XH_INTEGER] = "integer",
      [XH_NUMBER] = "number",   [XH_TIME] = "time",       [XH_TEXT] = "text",
      [XH_PATTERN] = "pattern", [XH_INPUT_PATH] = "path", [XH_OUTPUT_PATH] = "path"};
  xh_put(out, kind);
  put_field(out, option->name);
  put_field(out, option->help);
  put_field(out, (char[]){(char)option->letter, '\0'});
  put_field(out, types[option->type]);
  put_field(out, option->type == XH_FLAG ? NULL : option->values ? option->values : "VALUE");
  put_field(out, option->initial);
  put_field(out, option->flags & XH_OPTION_REQUIRED ? "required" : NULL);
  put_field(out, option->flags & XH_OPTION_REPEATS ? "repeats" : NULL);
  xh_put_char(out, '\n');
}

static void put_options(xh_output *out, const char *kind, xh_array options) {
  XH_EACH (xh_option, option, options) {
    if (!(option->flags & XH_OPTION_HIDDEN))
      put_option(out, kind, option);
  }
}

static void put_plugins(xh_output *out, const struct loader *loader) {
  for (size_t i = 0; i < loader->loaded.count; i++) {
    const xh_head *head = &loader->loaded.items[i]->head;
    xh_put(out, head->role == XH_ROLE_SOURCE ? "source" : "plugin");
    put_field(out, head->name);
    put_field(out, head->summary);
    xh_put_char(out, '\n');
  }
}

bool describe(xh_output *out, const struct plan *plan, struct loader *loader, failure *error) {
  if (plan->steps.count) {
    const loaded_plugin *last =
        plan_step_load(plan->steps.items[plan->steps.count - 1], loader, error);
    if (!last)
      return false;
    put_options(out, "option", last->options);
  }
  if (record_is_wanted(plan, loader)) {
    put_option(out, "host-option", option_named(host_option_table(), "quiet"));
    return true;
  }
  put_options(out, "host-option", (xh_array)XH_ARRAY(plugin_option));
  put_options(out, "host-option", host_option_table());
  loader_load_all(loader);
  const xh_source *source;
  for (size_t i = 0; (source = sources_at(loader, i)); i++)
    put_options(out, "host-option", source->options);
  put_options(out, "action", host_action_table());
  put_plugins(out, loader);
  for (const translator *const *next = translators; *next; next++)
    xh_printf(out, "tool\t%s\t%s's own command line\n", (*next)->tool, (*next)->tool);
  return true;
}
