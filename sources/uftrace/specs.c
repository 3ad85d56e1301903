#include "specs.h"

#include <ctype.h>
#include <demangle.h>
#include <fnmatch.h>
#include <xhost/kit/names.h>
#include <xhost/kit/pattern.h>

enum { LONGEST_ITEM = 512, LARGEST_STRUCT = 1024 };

static bool add_rule(spec_table *table, value_side side, const char *text, size_t size) {
  spec_rule rule = {.pattern = strndup(text, size), .items = ""};
  if (!rule.pattern || !XH_PUSH(table->rules[side], rule)) {
    free(rule.pattern);
    return false;
  }
  spec_rule *added = &table->rules[side].items[table->rules[side].count - 1];
  char *at_sign = strchr(added->pattern, '@');
  if (at_sign) {
    *at_sign = '\0';
    added->items = at_sign + 1;
  }
  if (!strpbrk(added->pattern, ".?*+-^$|()[]{}") || after_prefix(added->pattern, "operator "))
    return true;
  const char *pattern_type = table->data->info.pattern_type;
  added->is_glob = pattern_type && strcmp(pattern_type, "glob") == 0;
  if (added->is_glob)
    return true;
  if (!(added->expression = malloc(sizeof *added->expression)))
    return false;
  // What is no regular expression is a name, such as operator().
  if (xh_pattern_compile(added->expression, added->pattern) != 0) {
    free(added->expression);
    added->expression = NULL;
  }
  return true;
}

static bool add_rules(spec_table *table, value_side side, const char *list) {
  for (size_t size; list && *list; list += size + (list[size] == ';')) {
    size = strcspn(list, ";");
    if (!add_rule(table, side, list, size))
      return false;
  }
  return true;
}

// uftrace matches C++ names without their parameters and template arguments.
static char *shorten(const char *name) {
  char *full = cplus_demangle(name, DMGL_AUTO | DMGL_PARAMS);
  if (!full)
    return strdup(name);
  xh_buffer buffer;
  xh_buffer_init(&buffer);
  char *shortened = strdup(xh_short_name(&buffer, full));
  xh_buffer_deinit(&buffer);
  free(full);
  return shortened;
}

static bool matches(const spec_rule *rule, const char *name, const char *short_name) {
  if (rule->expression)
    return regexec(rule->expression, short_name, 0, NULL, 0) == 0;
  if (rule->is_glob)
    return fnmatch(rule->pattern, short_name, 0) == 0;
  return strcmp(rule->pattern, short_name) == 0 || strcmp(rule->pattern, name) == 0;
}

// (argN | fpargN | retval) [/FORMAT[BITS]] [%LOCATION]. False for anything else.
static bool parse_value(char *item, uint32_t word_size, value_side *side, value_spec *spec) {
  char *rest = item;
  bool is_float = after_prefix(item, "fparg");
  *side = after_prefix(item, "retval") ? RESULT : ARGUMENTS;
  if (*side == RESULT)
    rest += strlen("retval");
  else if (!(rest = after_prefix(item, is_float ? "fparg" : "arg")) ||
           !isdigit((unsigned char)*rest))
    return false;
  uint64_t number = strtoull(rest, &rest, 10);
  *spec = (value_spec){.format = is_float ? 'f' : 'd'};
  snprintf(spec->name, sizeof spec->name, "%.*s", (int)(rest - item), item);
  if (*rest == '/' && isalpha((unsigned char)*++rest))
    spec->format = *rest++;
  uint64_t size = strtoull(rest, &rest, 10);
  if (spec->format == 't')
    spec->size = size < LARGEST_STRUCT ? (uint32_t)size : LARGEST_STRUCT;
  else if (size == 8 || size == 16 || size == 32 || size == 64 || size == 80)
    spec->size = (uint32_t)size / 8;
  else
    spec->size = spec->format == 'f' ? 8 : spec->format == 'c' ? 1 : word_size;
  const char *location = strchr(rest, '%');
  spec->source =
      location ? xh_hash_bytes(location, strlen(location)) : number * 2 + (spec->format == 'f');
  return true;
}

// A second spec for a value replaces the first, unless only that was asked for by name.
static bool add_value(value_layout *layout, value_spec spec) {
  for (size_t i = 0; i < layout->count; i++) {
    value_spec *known = &layout->items[i];
    if (known->source == spec.source) {
      if (spec.is_exact || !known->is_exact)
        *known = spec;
      return true;
    }
  }
  return XH_PUSH(*layout, spec);
}

// Copies the next item of a list that commas divide and a semicolon ends. False at the end.
static bool next_item(const char **items, char item[static LONGEST_ITEM]) {
  *items += strspn(*items, ",");
  size_t size = strcspn(*items, ",;");
  snprintf(item, LONGEST_ITEM, "%.*s", (int)size, *items);
  *items += size;
  return size;
}

typedef struct layout_job {
  const spec_table *table;
  const module *image;
  const symbol *function;
  const char *short_name;
  value_side side;
  value_layout layout;
} layout_job;

static bool add_items(layout_job *job, const char *items, bool is_exact) {
  for (char item[LONGEST_ITEM]; next_item(&items, item);) {
    value_side side;
    value_spec spec;
    if (!parse_value(item, job->table->data->files.word_size, &side, &spec) || side != job->side)
      continue;
    spec.is_exact = is_exact;
    if (!add_value(&job->layout, spec))
      return false;
  }
  return true;
}

// The items of NAME@ITEMS in a list that semicolons divide, or NULL.
static const char *listed_items(const char *list, const char *name) {
  size_t size = strlen(name);
  for (; list; list = strchr(list, ';')) {
    list += *list == ';';
    if (strncmp(list, name, size) == 0 && list[size] == '@')
      return list + size + 1;
  }
  return NULL;
}

static bool add_automatic_items(layout_job *job, bool is_exact) {
  const settings *info = &job->table->data->info;
  const char *items =
      job->side == RESULT ? job->function->result_spec : job->function->argument_spec;
  const char *known = job->side == RESULT ? info->known_results : info->known_arguments;
  if (!items)
    items = listed_items(known, job->function->name);
  // The table has one `operator new` and so on for all overloads.
  static const char *const operators[][2] = {{"operator new", "_Znwm"},
                                             {"operator new[]", "_Znam"},
                                             {"operator delete", "_ZdlPv"},
                                             {"operator delete[]", "_ZdaPv"}};
  for (size_t i = 0; i < sizeof operators / sizeof *operators && !items; i++)
    if (strcmp(job->short_name, operators[i][0]) == 0)
      items = listed_items(known, operators[i][1]);
  return !items || add_items(job, items, is_exact);
}

// An item that is no value limits its rule to one module, or to stubs.
static bool apply_rule(layout_job *job, const spec_rule *rule) {
  bool has_values = false;
  const char *items = rule->items;
  for (char item[LONGEST_ITEM]; next_item(&items, item);) {
    value_side side;
    value_spec spec;
    if (parse_value(item, 0, &side, &spec))
      has_values = true;
    else if (strcasecmp(item, "plt") == 0 ? job->function->type != 'P'
                                          : !after_prefix(basename(job->image->path), item))
      return true;
  }
  bool is_exact = !rule->expression && !rule->is_glob;
  return has_values ? add_items(job, rule->items, is_exact) : add_automatic_items(job, is_exact);
}

static bool work_out(layout_job *job) {
  XH_EACH (spec_rule, rule, XH_VIEW(job->table->rules[job->side])) {
    if (matches(rule, job->function->name, job->short_name) && !apply_rule(job, rule))
      return false;
  }
  return job->layout.count || add_automatic_items(job, false);
}

static bool add_layout(spec_table *table, const module *image, const symbol *function,
                       value_side side) {
  const settings *info = &table->data->info;
  if (!table->is_parsed && (!add_rules(table, ARGUMENTS, info->argument_specs) ||
                            !add_rules(table, RESULT, info->result_specs)))
    return false;
  table->is_parsed = true;
  char *short_name = function->short_name ? strdup(function->short_name) : shorten(function->name);
  layout_job job = {table, image, function, short_name, side, {0}};
  bool is_added = short_name && work_out(&job) && XH_PUSH(table->layouts, job.layout);
  if (!is_added)
    free(job.layout.items);
  free(short_name);
  return is_added;
}

const value_layout *specs_layout(spec_table *table, const module *image, symbol *function,
                                 value_side side) {
  if (!function->layouts[side]) {
    if (!add_layout(table, image, function, side))
      return NULL;
    function->layouts[side] = (uint32_t)table->layouts.count;
  }
  return &table->layouts.items[function->layouts[side] - 1];
}

void specs_deinit(spec_table *table) {
  for (value_side side = ARGUMENTS; side <= RESULT; side++) {
    XH_EACH (spec_rule, rule, XH_VIEW(table->rules[side])) {
      if (rule->expression)
        regfree(rule->expression);
      free(rule->expression);
      free(rule->pattern);
    }
    free(table->rules[side].items);
  }
  for (size_t i = 0; i < table->layouts.count; i++)
    free(table->layouts.items[i].items);
  free(table->layouts.items);
}
