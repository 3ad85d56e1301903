#include "cli/command_line.h"

#include "cli/actions.h"
#include "cli/config.h"
#include "host/host_options.h"
#include "host/options.h"
#include "host/sources.h"
#include "host/values.h"
#include "record/record.h"

#include <string.h>
#include <unistd.h>

typedef struct parser {
  char **words; // those that are left
  struct plan *wanted;
  struct loader *plugins;
  failure *error;
  plan_step *step; // whose options are being read
  xh_array step_options;
  size_t config_steps; // the first of the plan's steps
  bool names_plugins;  // somewhere, with --plugin
  bool has_seen_operand;
  bool has_bare_input; // before any `--`
  bool is_record;      // as the first word, so that its command needs no `--`
  bool only_describes; // the words are still being typed, so nothing in them may take effect
} parser;

// The value of `--name=value` or `--name value` at `words`, or NULL.
static const char *value_at(char **words, const char *name) {
  size_t length = strlen(name);
  if (strncmp(*words, name, length) != 0)
    return NULL;
  return (*words)[length] == '=' ? *words + length + 1 : (*words)[length] ? NULL : words[1];
}

// The config file and the plugin folders decide how the other words read, wherever they stand.
static bool look_ahead(parser *line) {
  struct plan *plan = line->wanted;
  const char *config = NULL;
  for (char **at = line->words; !line->is_record && *at && strcmp(*at, "--") != 0; at++) {
    const char *folder = value_at(at, "--plugin-dir");
    if (folder && !loader_add_folder(line->plugins, folder, line->error))
      return false;
    if (config && value_at(at, "--config"))
      return fail_usage(line->error, "--config can be given only once");
    config = config ? config : value_at(at, "--config");
    line->names_plugins |= value_at(at, "--plugin") != NULL;
  }
  if (config && !line->only_describes && !config_read(config, plan, line->error))
    return false;
  line->config_steps = plan->steps.count;
  bool takes_folders_from_file = line->plugins->folders.count == 0;
  for (size_t i = 0; takes_folders_from_file && i < plan->host.count; i++) {
    const setting *given = &plan->host.items[i];
    if (strcmp(given->key, "plugin-dir") != 0)
      continue;
    const char *folder = path_from(given->from, given->value, &plan->text);
    if (!(folder ? loader_add_folder(line->plugins, folder, line->error)
                 : fail_memory(line->error)))
      return false;
  }
  return loader_add_default_folders(line->plugins, line->error) &&
         config_find_plugins(plan, line->plugins, line->error);
}

static bool enter_step(parser *line, plan_step *step) {
  const loaded_plugin *loaded = step ? plan_step_load(step, line->plugins, line->error) : NULL;
  if (!loaded)
    return false;
  line->step = step;
  line->step_options = loaded->options;
  return true;
}

static plan_step *config_step(const parser *line, const char *name) {
  for (size_t i = 0; i < line->config_steps; i++) {
    plan_step *step = line->wanted->steps.items[i];
    size_t length = strlen(step->label);
    if (strncasecmp(name, step->label, length) == 0 &&
        (!name[length] || !strcmp(name + length, ".so")))
      return step;
  }
  return NULL;
}

// `name` may be "graph:slow", as a config file's section is.
static bool enter_plugin(parser *line, const char *name) {
  if (config_step(line, name))
    return enter_step(line, config_step(line, name));
  bool has_label = !strchr(name, '/') && strchr(name, ':');
  const char *plugin =
      has_label ? arena_printf(&line->wanted->text, "%.*s", (int)strcspn(name, ":"), name) : name;
  plan_step *step =
      plugin || fail_memory(line->error) ? plan_add_step(line->wanted, plugin, line->error) : NULL;
  if (step && has_label)
    step->label = name;
  return enter_step(line, step);
}

// An option that is not the host's, before any plugin is named, is for the only one there will be.
static bool enter_implied_plugin(parser *line) {
  if (line->step || line->names_plugins || line->config_steps > 1)
    return true;
  return line->config_steps ? enter_step(line, line->wanted->steps.items[0])
                            : enter_plugin(line, "account");
}

static bool refuse_option(parser *line, const char *word, const char *name) {
  if (!line->step)
    return fail_usage(line->error,
                      "%s is no host option; a plugin's options go after its "
                      "--plugin NAME",
                      word);
  xh_suggestion suggestion = {.typed = name};
  options_consider(line->step_options, &suggestion);
  options_consider(host_option_table(), &suggestion);
  options_consider(host_action_table(), &suggestion);
  xh_consider(&suggestion, "plugin");
  if (suggestion.best)
    return fail_usage(line->error, "%s has no option %s; did you mean --%s?", line->step->plugin,
                      word, suggestion.best);
  return fail_usage(line->error, "%s has no option %s; `xhost %s --help` lists them",
                    line->step->plugin, word, line->step->plugin);
}

typedef struct found_option {
  const xh_option *option;
  plan_step *step; // NULL for the host
} found_option;

// By `name`, or if that is NULL by `letter`.
static found_option look_up(const parser *line, const char *name, char letter) {
  const xh_option *own =
      name ? option_named(line->step_options, name) : option_lettered(line->step_options, letter);
  if (own)
    return (found_option){own, line->step};
  return (found_option){name ? option_named(host_option_table(), name)
                             : option_lettered(host_option_table(), letter),
                        NULL};
}

static bool find_option(parser *line, const char *name, char letter, found_option *found) {
  *found = look_up(line, name, letter);
  if (found->option)
    return true;
  if (!enter_implied_plugin(line))
    return false;
  *found = look_up(line, name, letter);
  if (!found->option && name)
    found->option = sources_find_option(line->plugins, name);
  return true;
}

static bool take_value(parser *line, found_option found, const char *value) {
  if (!value && found.option->type == XH_FLAG)
    value = "true";
  if (!value && !*line->words)
    return fail_usage(line->error, "--%s needs a value: %s", found.option->name,
                      value_name(found.option));
  return plan_set(line->wanted, found.step, found.option->name, value ? value : *line->words++,
                  line->error);
}

static bool take_action(parser *line, plan_action action) {
  if (line->only_describes)
    return true;
  if (action == ACTION_DESCRIBE)
    return fail_usage(line->error, "--describe must be the first word");
  line->wanted->action = action;
  line->wanted->help_step = line->step;
  return true;
}

// One that takes no value, unless the plugin has an option of that name.
static const host_action *action_named(const parser *line, const char *name) {
  const host_action *asked = (const host_action *)option_named(host_action_table(), name);
  return asked && asked->option.type == XH_FLAG && !option_named(line->step_options, name) ? asked
                                                                                           : NULL;
}

static bool read_long_option(parser *line, const char *word) {
  if (action_named(line, word + 2))
    return take_action(line, action_named(line, word + 2)->action);
  const char *equals = strchr(word, '=');
  const char *value = equals ? equals + 1 : NULL;
  const char *flag = arena_printf(&line->wanted->text, "%.*s", (int)strcspn(word, "="), word);
  if (!flag)
    return fail_memory(line->error);
  const char *name = flag + 2;
  if (action_named(line, name))
    return fail_usage(line->error, "%s takes no value", flag);
  if (strcmp(name, "check-plugin") == 0)
    take_action(line, ACTION_CHECK_PLUGIN);
  if (strcmp(name, "plugin") == 0 || strcmp(name, "check-plugin") == 0)
    return value || *line->words ? enter_plugin(line, value ? value : *line->words++)
                                 : fail_usage(line->error, "%s needs a plugin's name", flag);
  bool is_negated = !value && strncmp(name, "no-", 3) == 0 && !look_up(line, name, 0).option;
  found_option found;
  if (!find_option(line, is_negated ? name + 3 : name, 0, &found))
    return false;
  if (look_up(line, name, 0).option)
    return take_value(line, look_up(line, name, 0), value);
  if (found.option && (!is_negated || found.option->type == XH_FLAG))
    return take_value(line, found, is_negated ? "false" : value);
  return refuse_option(line, flag, name);
}

// Flags may be grouped, as in -kd. The last letter may have its value attached.
static bool read_letters(parser *line, const char *word) {
  // A long name behind one dash must not read as a letter with a strange value.
  const char *name =
      arena_printf(&line->wanted->text, "%.*s", (int)strcspn(word + 1, "="), word + 1);
  if (name && name[0] && name[1] && look_up(line, name, 0).option)
    return fail_usage(line->error, "-%s needs two dashes: --%s", name, name);
  for (const char *at = word + 1; *at; at++) {
    if (*at == 'h' && !look_up(line, NULL, 'h').option)
      return at[1] ? refuse_option(line, word, word + 1) : read_long_option(line, "--help");
    found_option found;
    if (!find_option(line, NULL, *at, &found))
      return false;
    if (!found.option)
      return refuse_option(line, word, word + 1);
    if (at[1] == '=' || found.option->type != XH_FLAG)
      return take_value(line, found, at[1] ? at + 1 + (at[1] == '=') : NULL);
    if (!take_value(line, found, NULL))
      return false;
  }
  return true;
}

static bool is_plugin_name(const parser *line, const char *word) {
  const char *dot = strrchr(word, '.');
  if (dot && strcmp(dot, ".so") == 0)
    return true;
  if (strchr(word, '/') || strcmp(word, "-") == 0)
    return false;
  // A bare word that is no file, with more to follow, was meant as a plugin.
  return config_step(line, word) || loader_has(line->plugins, word) ||
         (!dot && access(word, F_OK) != 0 && (*line->words || loader_suggest(line->plugins, word)));
}

static bool read_operand(parser *line, const char *word) {
  bool may_be_plugin = !line->step && !line->has_seen_operand;
  line->has_seen_operand = true;
  if (may_be_plugin && strcmp(word, "help") == 0 && access(word, F_OK) != 0)
    return (!*line->words || enter_plugin(line, *line->words++)) &&
           read_long_option(line, "--help");
  if (may_be_plugin && is_plugin_name(line, word))
    return enter_plugin(line, word);
  if (!strchr(word, '/') && access(word, F_OK) != 0 && loader_has(line->plugins, word))
    return fail_usage(line->error,
                      "%s is a plugin, not an input; name it before its options, and put --plugin "
                      "before each of several",
                      word);
  line->has_bare_input = true;
  return plan_set(line->wanted, NULL, "input", word, line->error);
}

static bool settle_record(const parser *line) {
  struct plan *plan = line->wanted;
  if (!record_is_wanted(plan, line->plugins))
    return true;
  if (plan->action == ACTION_PRINT_CONFIG || plan->action == ACTION_CHECK_PLUGIN ||
      (plan->action == ACTION_RUN && line->has_bare_input))
    return fail_usage(line->error, "record runs by itself: `xhost record [OPTIONS] -- COMMAND`");
  plan->action = plan->action == ACTION_RUN ? ACTION_RECORD : plan->action;
  return true;
}

bool command_line_read(char **words, struct plan *plan, struct loader *loader, failure *error) {
  parser line = {.words = words, .wanted = plan, .plugins = loader, .error = error};
  if (!*words && access("perf.data", F_OK) != 0)
    return fail_usage(error, "nothing to do; try `xhost -m PROGRAM TRACE`, or `xhost --help`");
  line.only_describes = *words && strcmp(*words, "--describe") == 0;
  if (line.only_describes)
    plan->action = ACTION_DESCRIBE;
  line.is_record = *words && strcmp(*words, record_command.head.name) == 0;
  bool is_good = look_ahead(&line);
  for (bool has_options = true; is_good && *line.words && plan->action != ACTION_HELP;) {
    const char *word = *line.words++;
    if (word[0] != '-' && line.step && line.is_record)
      has_options = false; // the rest are the recorded command's
    if (!has_options)
      is_good = plan_set(plan, NULL, "input", word, error);
    else if (strcmp(word, "--") == 0)
      has_options = false;
    else if (word[0] != '-' || !word[1])
      is_good = read_operand(&line, word);
    else
      is_good = word[1] == '-' ? read_long_option(&line, word) : read_letters(&line, word);
  }
  return is_good && settle_record(&line);
}
