#include "compat/llvm_options.h"

#include "base/limits.h"
#include "host/values.h"

#include <errno.h>
#include <inttypes.h>
#include <libiberty.h>
#include <stdio.h>
#include <xhost/kit/strings.h>
#include <xhost/kit/write.h>

typedef XH_VECTOR(const char *) word_list;

static bool has_word(const char *words, const char *text, size_t size) {
  xh_text word;
  for (size_t index = 0; (word = choice_word(words, index)).bytes; index++)
    if (word.size == size && memcmp(word.bytes, text, size) == 0)
      return true;
  return false;
}

static const llvm_option *find_option(const llvm_line *line, const char *name, size_t size) {
  for (const llvm_option *const *table = line->tables; *table; table++)
    for (const llvm_option *option = *table; option->names; option++)
      if (has_word(option->names, name, size))
        return option;
  return NULL;
}

static const char *checked_integer(const char *value, arena *text, failure *error) {
  const char *digits = value + (*value == '-');
  char *end;
  errno = 0;
  uint64_t size = strtoull(digits, &end, 0);
  if (*digits < '0' || *digits > '9' || *end || errno) {
    failure_set(error, true, "takes a whole number, not '%s'", value);
    return NULL;
  }
  const char *decimal = arena_printf(text, "%s%" PRIu64, *value == '-' && size ? "-" : "", size);
  if (!decimal)
    (void)fail_memory(error);
  return decimal;
}

static const char *checked(const llvm_option *option, const char *value, arena *text,
                           failure *error) {
  size_t size = strlen(value);
  if (option->type == LLVM_INTEGER)
    return checked_integer(value, text, error);
  if (option->type == LLVM_SWITCH && has_word("|true|TRUE|True|1", value, size))
    return "true";
  if (option->type == LLVM_SWITCH && has_word("false|FALSE|False|0", value, size))
    return "false";
  if (option->type == LLVM_TEXT ||
      (option->type == LLVM_CHOICE && has_word(option->values, value, size)))
    return value;
  failure_set(error, true, "takes %s, not '%s'",
              option->type == LLVM_SWITCH ? "true or false" : option->values, value);
  return NULL;
}

static bool add(llvm_line *line, const llvm_option *option, const char *value, failure *error) {
  return XH_PUSH(line->given, (llvm_given){option, value}) || fail_memory(error);
}

// A value that is a word of its own is taken from `pending`.
static bool read_option(llvm_line *line, const char *word, word_list *pending, failure *error) {
  const char *name = word + 1 + (word[1] == '-');
  size_t size = strcspn(name, "=");
  const llvm_option *option = find_option(line, name, size);
  // In a group, each letter but the last is a switch.
  for (; !option && size > 1; option = size == 1 ? find_option(line, name, 1) : NULL) {
    const llvm_option *lettered = find_option(line, name, 1);
    if (!lettered || lettered->type != LLVM_SWITCH)
      break;
    if (!add(line, lettered, "true", error))
      return false;
    name++;
    size--;
  }
  if (!option)
    return fail_usage(error, "unknown option '%s'; --help lists the options", word);
  const char *value = name[size] ? name + size + 1 : "";
  if (!name[size] && option->type != LLVM_SWITCH) {
    if (pending->count == 0)
      return fail_usage(error, "%s needs a value", word);
    value = pending->items[--pending->count];
  }
  if (!(value = checked(option, value, line->text, error)))
    return fail_within(error, "%.*s", (int)strcspn(word, "="), word);
  return add(line, option, value, error);
}

// The next word is taken from the end of the list.
static bool push_words(word_list *pending, char **words, arena *text, failure *error) {
  for (int left = countargv(words); left--;) {
    const char *copy = arena_printf(text, "%s", words[left]);
    if (!copy || !XH_PUSH(*pending, copy))
      return fail_memory(error);
  }
  return true;
}

static bool push_response_file(word_list *pending, FILE *file, arena *text, failure *error) {
  char *contents = calloc(MAX_RESPONSE_FILE_BYTES + 2, 1);
  if (!contents)
    return fail_memory(error);
  size_t size = fread(contents, 1, MAX_RESPONSE_FILE_BYTES + 1, file);
  const char *start = contents + xh_byte_order_mark(contents, size);
  bool ok = ferror(file)                     ? fail(error, "%s", strerror(errno))
            : size > MAX_RESPONSE_FILE_BYTES ? fail(error, "too large for a response file")
            : strlen(contents) < size        ? fail(error, "not UTF-8 text")
                                             : true;
  if (ok && start[strspn(start, " \t\r\n\v\f")]) {
    char **words = buildargv(start);
    ok = push_words(pending, words, text, error);
    freeargv(words);
  }
  free(contents);
  return ok;
}

static bool read_words(llvm_line *line, word_list *pending, failure *error) {
  for (size_t files = 0; pending->count;) {
    const char *word = pending->items[--pending->count];
    FILE *file = *word == '@' ? fopen(word + 1, "re") : NULL;
    bool ok = true;
    if (file) {
      ok = (++files <= MAX_RESPONSE_FILES || fail(error, "too many response files")) &&
           push_response_file(pending, file, line->text, error);
      fclose(file);
      ok = ok || fail_within(error, "%s", word + 1);
    } else if (line->has_ended_options || *word != '-' || !word[1]) {
      ok = add(line, NULL, word, error);
    } else if (strcmp(word, "--") == 0) {
      line->has_ended_options = true;
    } else {
      ok = read_option(line, word, pending, error);
    }
    if (!ok)
      return false;
  }
  return true;
}

bool llvm_line_read(llvm_line *line, char **words, failure *error) {
  word_list pending = {0};
  bool ok = push_words(&pending, words, line->text, error) && read_words(line, &pending, error);
  free(pending.items);
  return ok;
}

bool llvm_given_is(const llvm_given *given, const char *name) {
  return given->option && has_word(given->option->names, name, strlen(name));
}

const llvm_given *llvm_last(const llvm_line *line, const char *name) {
  for (size_t i = line->given.count; i--;)
    if (llvm_given_is(&line->given.items[i], name))
      return &line->given.items[i];
  return NULL;
}

const char *llvm_value(const llvm_line *line, const char *name, const char *otherwise) {
  const llvm_given *given = llvm_last(line, name);
  return given ? given->value : otherwise;
}

bool llvm_is_on(const llvm_line *line, const char *name) {
  return strcmp(llvm_value(line, name, "false"), "true") == 0;
}

bool llvm_pass_on(const llvm_line *line, const llvm_option *table, struct plan *plan,
                  plan_step *step, failure *error) {
  for (const llvm_option *option = table; option->names; option++) {
    const char *value = llvm_value(line, option->names, NULL);
    if (value && !plan_set(plan, step, option->names, value, error))
      return false;
  }
  return true;
}

void llvm_put_help(xh_output *out, const llvm_option *table) {
  for (const llvm_option *option = table; option->names; option++) {
    if (!option->help)
      continue;
    xh_text name;
    for (size_t index = 0; (name = choice_word(option->names, index)).bytes; index++)
      xh_printf(out, "%s%s%.*s", index ? ", " : "  ", name.size > 1 ? "--" : "-", (int)name.size,
                name.bytes);
    if (option->type != LLVM_SWITCH)
      xh_printf(out, " %s", option->values);
    xh_printf(out, "\n      %s\n", option->help);
  }
}
