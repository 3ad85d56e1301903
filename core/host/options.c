#include "host/options.h"

#include "host/host_options.h"
#include "host/values.h"

static bool is_same_name(const char *left, const char *right) {
  for (; *left && *right; left++, right++)
    if (*left != *right && !(strchr("-_", *left) && strchr("-_", *right)))
      return false;
  return *left == *right;
}

const xh_option *option_named(xh_array options, const char *name) {
  XH_EACH (xh_option, option, options) {
    if (is_same_name(option->name, name))
      return option;
  }
  return NULL;
}

const xh_option *option_lettered(xh_array options, char letter) {
  XH_EACH (xh_option, option, options) {
    if (letter && option->letter == (uint8_t)letter)
      return option;
  }
  return NULL;
}

void options_consider(xh_array options, xh_suggestion *suggestion) {
  XH_EACH (xh_option, option, options) {
    if (option->help)
      xh_consider(suggestion, option->name);
  }
}

const char *option_last_setting(const xh_option *option, const setting_list *settings) {
  for (size_t i = settings->count; i--;)
    if (is_same_name(settings->items[i].key, option->name))
      return settings->items[i].value;
  return NULL;
}

bool options_check_key(xh_array options, const setting *given, const char *owner, failure *error) {
  if (option_named(options, given->key))
    return true;
  xh_suggestion suggestion = {.typed = given->key};
  options_consider(options, &suggestion);
  const char *section = owner ? owner : "run";
  if (owner && option_named(host_option_table(), given->key))
    failure_set(error, true, "'%s' belongs under [run], not [%s]", given->key, section);
  else if (suggestion.best)
    failure_set(error, true, "[%s] has no key '%s'; did you mean '%s'?", section, given->key,
                suggestion.best);
  else
    failure_set(error, true, "[%s] has no key '%s'; `xhost%s%.*s --help` lists the options",
                section, given->key, owner ? " " : "", owner ? (int)strcspn(owner, ":") : 0,
                section);
  return fail_from(error, given->from);
}

static const char *resolved(const xh_option *option, const setting *given, arena *text) {
  size_t prefix = object_prefix_length(option, given->value);
  if (!value_is_path(option) || !given->from.file || !given->value[prefix])
    return given->value;
  const char *path = path_from(given->from, given->value + prefix, text);
  return path ? arena_printf(text, "%.*s%s", (int)prefix, given->value, path) : NULL;
}

static bool store(const xh_option *option, const setting *given, void *field, arena *text,
                  failure *error) {
  const char *value = resolved(option, given, text);
  if (!value)
    return fail_memory(error);
  failure cause = {0};
  if (value_parse(option, value, field, &cause))
    return true;
  failure_set(error, true, "%s%s %s", given->from.file ? "" : "--", option->name, cause.text);
  return fail_from(error, given->from);
}

// The file's values come first, and each is checked even if the command line replaces it.
static bool apply_option(const xh_option *option, const setting_list *settings, void *field,
                         arena *text, bool *is_set, failure *error) {
  bool repeats = option->flags & XH_OPTION_REPEATS;
  xh_string *list = repeats ? arena_take(text, (settings->count + 1) * sizeof *list) : NULL;
  if (repeats && !list)
    return fail_memory(error);
  size_t count = 0;
  const setting *previous = NULL;
  for (size_t i = 0; i < settings->count; i++) {
    const setting *given = &settings->items[i];
    if (!is_same_name(given->key, option->name))
      continue;
    if (previous && previous->from.file && given->from.file && !repeats) {
      failure_set(error, true, "%s is set twice; see line %u", option->name, previous->from.line);
      return fail_from(error, given->from);
    }
    if (previous && previous->from.file && !given->from.file)
      count = 0;
    if (!store(option, given, repeats ? &list[count++] : field, text, error))
      return false;
    previous = given;
  }
  setting initial = {.key = option->name, .value = option->initial};
  if (!previous && option->initial &&
      !store(option, &initial, repeats ? &list[count++] : field, text, error))
    return false;
  if (repeats)
    *(xh_array *)field = xh_array_of(list, count, sizeof *list);
  *is_set = previous || option->initial;
  return true;
}

bool options_apply(xh_array options, const setting_list *settings, const char *owner, void *state,
                   arena *text, failure *error) {
  for (size_t i = 0; i < settings->count; i++)
    if (!options_check_key(options, &settings->items[i], owner, error))
      return false;
  XH_EACH (xh_option, option, options) {
    bool is_set = false;
    if (!apply_option(option, settings, (char *)state + option->offset, text, &is_set, error))
      return false;
    if (!is_set && option->flags & XH_OPTION_MAY_BE_UNSET)
      value_mark_unset(option, (char *)state + option->offset);
    if (!is_set && option->flags & XH_OPTION_REQUIRED)
      return fail_usage(error, "%s needs --%s %s: %s", owner, option->name, value_name(option),
                        option->help ? option->help : "");
  }
  return true;
}
