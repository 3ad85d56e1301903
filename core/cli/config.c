/* inih gets its lines through a callback that disarms its traps. It would split a long line, take
 * an indented key for a continuation, and pass over an empty section. So it sees each line
 * unindented and only as far as the '=', and after each heading a key that is not in the file. */
#include "cli/config.h"

#include "base/descriptor.h"
#include "base/limits.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xhost/kit/strings.h>

#define BLANKS " \t\r\f\v"
#define NO_BREAK_SPACE "\xc2\xa0"

enum { LONGEST_HEADING = 49, LONGEST_KEY = 100 }; // inih cuts longer headings

typedef struct config_file {
  struct plan *wanted;
  failure *error;
  origin at;
  char *rest;  // of the text; NULL at its end
  char *value; // of the line that inih has; NULL for the key behind a heading
  bool is_behind_heading;
  bool has_section;
  bool has_plugin_key;
  plan_step *step; // NULL in [run]
} config_file;

static char *trimmed(char *text) {
  text += strspn(text, BLANKS);
  for (size_t length = strlen(text); length && strchr(BLANKS, text[length - 1]);)
    text[--length] = '\0';
  return text;
}

static bool is_blank_or_comment(const char *text) {
  return strchr(";#", text[strspn(text, BLANKS)]) != NULL;
}

// A quote inside quotes is doubled. Backslashes are plain, for the sake of regular expressions.
static bool unquote(char *value, failure *error) {
  char quote = *value;
  char *from = value + 1;
  for (; *from != quote || from[1] == quote; from += 1 + (*from == quote)) {
    if (!*from)
      return fail_usage(error, "the closing %c is missing", quote);
    *value++ = *from;
  }
  *value = '\0';
  return is_blank_or_comment(from + 1) ||
         fail_usage(error, "text follows the closing %c; double a quote that is part of the value",
                    quote);
}

static char *value_in(char *text, failure *error) {
  char *value = text + strspn(text, BLANKS);
  if (strncmp(value, NO_BREAK_SPACE, 2) == 0) {
    (void)fail_usage(error, "the value begins with a no-break space; use a plain one");
    return NULL;
  }
  if (*value == '"' || *value == '\'')
    return unquote(value, error) ? value : NULL;
  if (strncmp(value, "\xe2\x80\x9c", 3) == 0 || strncmp(value, "\xe2\x80\x98", 3) == 0) {
    (void)fail_usage(error, "the value begins with a curly quote; use a straight one");
    return NULL;
  }
  // "#7" is a function, so after a '#' only a blank begins a comment.
  for (char *at = text; *at; at++)
    if (strchr(BLANKS, *at) && (at[1] == ';' || (at[1] == '#' && strchr(BLANKS, at[2]))))
      at[1] = '\0';
  return trimmed(text);
}

static bool prepare_heading(config_file *file, char *line) {
  char *end = strchr(line, ']');
  if (!end || !is_blank_or_comment(end + 1))
    return fail_usage(file->error, "a heading is [name] on a line of its own");
  if (end - line - 1 > LONGEST_HEADING)
    return fail_usage(file->error, "a heading may have at most %d bytes", LONGEST_HEADING);
  end[1] = '\0';
  file->is_behind_heading = true;
  return true;
}

static bool prepare_setting(config_file *file, char *line, char *to, size_t size) {
  size_t key_length = strcspn(line, "=:");
  if (!line[key_length] || key_length == 0 || key_length > LONGEST_KEY)
    return fail_usage(file->error, "expected 'key = value' or a [section], not '%.60s'", line);
  file->value = value_in(line + key_length + 1, file->error);
  snprintf(to, size, "%.*s=\n", (int)key_length, line);
  return file->value != NULL;
}

static char *next_line(char *to, int size, void *context) {
  config_file *file = context;
  file->value = NULL;
  if (file->is_behind_heading) {
    file->is_behind_heading = false;
    snprintf(to, (size_t)size, "heading=\n");
    return to;
  }
  if (!file->rest || file->error->has_failed)
    return NULL;
  file->at.line++;
  char *line = trimmed(strsep(&file->rest, "\n"));
  if (strchr(line, '\r')) {
    (void)fail_usage(file->error, "lines end in a lone carriage return; save it with LF or CRLF");
    return NULL;
  }
  if (*line != '[' && !is_blank_or_comment(line))
    return prepare_setting(file, line, to, (size_t)size) ? to : NULL;
  if (*line == '[' && !prepare_heading(file, line))
    return NULL;
  snprintf(to, (size_t)size, "%s\n", *line == '[' ? line : "");
  return to;
}

static char *lower_case(config_file *file, const char *text, size_t length) {
  char *copy = arena_printf(&file->wanted->text, "%.*s", (int)length, text);
  for (char *at = copy; at && *at; at++)
    *at = (char)tolower((uint8_t)*at);
  return copy ? trimmed(copy) : NULL;
}

static bool begin_section(config_file *file, const char *heading) {
  size_t length = strcspn(heading, ":");
  const char *name = lower_case(file, heading, length);
  const char *suffix =
      heading[length] ? lower_case(file, heading + length + 1, strlen(heading)) : "";
  const char *label =
      name && suffix ? arena_printf(&file->wanted->text, "%s%s%s", name, *suffix ? ":" : "", suffix)
                     : NULL;
  if (!label)
    return fail_memory(file->error);
  file->has_section = true;
  file->has_plugin_key = false;
  file->step = NULL;
  if (strcmp(label, "run") == 0)
    return true;
  if (!*name || strchr(name, '/'))
    return fail_usage(file->error,
                      "a heading is a plugin's name; 'plugin = FILE' below it names a file");
  for (size_t i = 0; i < file->wanted->steps.count; i++)
    if (strcmp(file->wanted->steps.items[i]->label, label) == 0)
      return fail_usage(file->error, "[%s] is on line %u too; call a second one [%s:other]", label,
                        file->wanted->steps.items[i]->from.line, name);
  if (!(file->step = plan_add_step(file->wanted, name, file->error)))
    return false;
  file->step->label = label;
  file->step->from = file->at;
  return true;
}

static bool name_plugin(config_file *file) {
  if (file->has_plugin_key)
    return fail_usage(file->error, "plugin is set twice; see line %u", file->step->from.line);
  file->has_plugin_key = true;
  file->step->from = file->at;
  file->step->plugin = path_from(strchr(file->value, '/') ? file->at : (origin){0}, file->value,
                                 &file->wanted->text);
  return file->step->plugin || fail_memory(file->error);
}

static bool take_setting(config_file *file, const char *name) {
  char *key = lower_case(file, name, strlen(name));
  if (!key)
    return fail_memory(file->error);
  for (char *at = key; (at = strchr(at, '_'));)
    *at = '-';
  if (!file->has_section)
    return fail_usage(file->error, "'%s' comes before any section; put [run] above it", key);
  if (strcmp(key, "plugin") == 0)
    return file->step
               ? name_plugin(file)
               : fail_usage(file->error, "a plugin runs when it has a section, such as [graph]");
  if (!file->step && strcmp(key, "config") == 0)
    return fail_usage(file->error, "one config file cannot name another");
  return plan_set_from(file->wanted, file->step, (setting){key, file->value, file->at},
                       file->error);
}

static int on_key(void *context, const char *section, const char *name, const char *value) {
  (void)value;
  config_file *file = context;
  return file->value ? take_setting(file, name) : begin_section(file, section);
}

static bool load_text(const char *path, char *text, failure *error) {
  int descriptor = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
  int64_t size = descriptor < 0
                     ? -1
                     : descriptor_read(descriptor, FROM_CURRENT_OFFSET, text, MAX_CONFIG_BYTES + 1);
  if (size < 0)
    (void)fail(error, "%s: %s", path, strerror(errno));
  if (descriptor >= 0)
    close(descriptor);
  if (size < 0)
    return false;
  if (memchr(text, '\0', (size_t)size))
    return fail_usage(error, "%s: this is UTF-16 or binary; a config file is UTF-8 text", path);
  if (size > MAX_CONFIG_BYTES)
    return fail_usage(error, "%s: a config file may have at most %d bytes", path, MAX_CONFIG_BYTES);
  text[size] = '\0';
  return true;
}

bool config_find_plugins(struct plan *plan, const struct loader *loader, failure *error) {
  for (size_t i = 0; i < plan->steps.count; i++) {
    plan_step *step = plan->steps.items[i];
    const char *dot = strrchr(step->plugin, '.');
    if (!dot || strcmp(dot, ".so") != 0 || strchr(step->plugin, '/') ||
        loader_has(loader, step->plugin) || origin_is_in_no_folder(step->from))
      continue;
    const char *beside = path_from(step->from, step->plugin, &plan->text);
    if (beside && !strchr(beside, '/'))
      beside = arena_printf(&plan->text, "./%s", beside);
    if (!beside)
      return fail_memory(error);
    step->plugin = access(beside, F_OK) == 0 ? beside : step->plugin;
  }
  return true;
}

bool config_read(const char *path, struct plan *plan, failure *error) {
  char *text = malloc(MAX_CONFIG_BYTES + 1);
  config_file file = {.wanted = plan, .error = error, .at = {path, 0}, .rest = text};
  if (text ? load_text(path, text, error) : fail_memory(error)) {
    file.rest += xh_byte_order_mark(text, strlen(text));
    if (ini_parse_stream(next_line, &file, on_key, &file) != 0)
      (void)fail_usage(error, "a key holds a ';', or is otherwise not INI syntax");
    if (error->has_failed)
      fail_from(error, file.at);
  }
  free(text);
  return !error->has_failed;
}
