#include "results/filter.h"

#include "base/message.h"

#include <errno.h>
#include <xhost/kit/inputs.h>
#include <xhost/kit/pattern.h>

enum { VERDICT_IS_KNOWN = 0x80, THREAD_IS_KEPT = 1 };

typedef enum pattern_role { INCLUDES, EXCLUDES, ROOTS, PATTERN_ROLES } pattern_role;

typedef struct pattern {
  regex_t compiled;
  const char *text;
  pattern_role role;
  bool has_matched;
} pattern;

typedef struct thread_choice {
  int64_t process_id;
  int64_t thread_id;
  bool names_process;
  bool has_matched;
} thread_choice;

struct filter {
  filter_options options;
  struct symbols *symbols;
  thread_table *threads;
  XH_VECTOR(pattern) patterns;
  XH_VECTOR(thread_choice) choices;
  XH_VECTOR(uint8_t) function_verdicts;
  XH_VECTOR(uint8_t) thread_verdicts;
};

static bool add_patterns(struct filter *filter, xh_array texts, pattern_role role, failure *error) {
  XH_EACH (xh_string, text, texts) {
    pattern next = {.text = *text, .role = role};
    // The option's type has checked the syntax.
    if (xh_pattern_compile(&next.compiled, *text) != 0)
      return fail_memory(error);
    if (!XH_PUSH(filter->patterns, next)) {
      regfree(&next.compiled);
      return fail_memory(error);
    }
  }
  return true;
}

static bool read_id(const char **text, int64_t *id) {
  char *end;
  errno = 0;
  *id = strtoll(*text, &end, 10);
  bool is_read = end != *text && errno == 0;
  *text = end + strspn(end, " ");
  return is_read;
}

static bool add_choices(struct filter *filter, const char *list, failure *error) {
  for (const char *at = list;; at++) {
    thread_choice choice = {0};
    bool is_good = read_id(&at, &choice.thread_id);
    if (is_good && *at == ':') {
      at++;
      choice = (thread_choice){.process_id = choice.thread_id, .names_process = true};
      is_good = read_id(&at, &choice.thread_id);
    }
    if (!is_good || (*at && *at != ','))
      return fail_usage(error, "--thread takes TID or PID:TID, or several with commas, not '%s'",
                        list);
    if (!XH_PUSH(filter->choices, choice))
      return fail_memory(error);
    if (!*at)
      return true;
  }
}

static bool compile(struct filter *filter, failure *error) {
  const filter_options *options = &filter->options;
  XH_EACH (xh_string, list, options->threads) {
    if (!add_choices(filter, *list, error))
      return false;
  }
  return add_patterns(filter, options->include, INCLUDES, error) &&
         add_patterns(filter, options->exclude, EXCLUDES, error) &&
         add_patterns(filter, options->root, ROOTS, error);
}

struct filter *filter_create(const filter_options *options, struct symbols *symbols,
                             thread_table *threads, failure *error) {
  struct filter *filter = calloc(1, sizeof *filter);
  if (filter)
    *filter = (struct filter){*options, symbols, threads, .patterns = {0}};
  if (filter ? compile(filter, error) : fail_memory(error))
    return filter;
  filter_destroy(filter);
  return NULL;
}

void filter_destroy(struct filter *filter) {
  if (!filter)
    return;
  for (size_t i = 0; i < filter->patterns.count; i++)
    regfree(&filter->patterns.items[i].compiled);
  free(filter->patterns.items);
  free(filter->choices.items);
  free(filter->function_verdicts.items);
  free(filter->thread_verdicts.items);
  free(filter);
}

bool filter_has_threads(const struct filter *filter) { return filter->choices.count; }

bool filter_has_names(const struct filter *filter) { return filter->patterns.count; }

bool filter_has_roots(const struct filter *filter) { return filter->options.root.count; }

bool filter_keeps_thread(struct filter *filter, uint32_t thread) {
  if (thread < filter->thread_verdicts.count && filter->thread_verdicts.items[thread])
    return filter->thread_verdicts.items[thread] & THREAD_IS_KEPT;
  const xh_thread *ids = threads_get(filter->threads, thread);
  bool is_kept = !filter_has_threads(filter);
  for (size_t i = 0; ids && i < filter->choices.count; i++) {
    thread_choice *choice = &filter->choices.items[i];
    if (choice->thread_id == ids->thread_id &&
        (!choice->names_process || choice->process_id == ids->process_id))
      is_kept = choice->has_matched = true;
  }
  if (XH_EXTEND(filter->thread_verdicts, (size_t)thread + 1))
    filter->thread_verdicts.items[thread] = VERDICT_IS_KNOWN | (is_kept ? THREAD_IS_KEPT : 0);
  return is_kept;
}

unsigned filter_verdict(struct filter *filter, uint32_t function) {
  if (function < filter->function_verdicts.count && filter->function_verdicts.items[function])
    return filter->function_verdicts.items[function];
  bool matches[PATTERN_ROLES] = {
      [INCLUDES] = !filter->options.include.count, [ROOTS] = !filter->options.root.count};
  for (size_t i = 0; i < filter->patterns.count; i++) {
    pattern *next = &filter->patterns.items[i];
    if (xh_pattern_matches(&next->compiled, symbols_name(filter->symbols, function)))
      matches[next->role] = next->has_matched = true;
  }
  uint8_t verdict = VERDICT_IS_KNOWN | (matches[ROOTS] ? FUNCTION_IS_ROOT : 0) |
                    (matches[INCLUDES] && !matches[EXCLUDES] ? FUNCTION_IS_SHOWN : 0);
  if (XH_EXTEND(filter->function_verdicts, (size_t)function + 1))
    filter->function_verdicts.items[function] = verdict;
  return verdict;
}

void filter_threads(struct filter *filter, record_list *records) {
  size_t kept = 0;
  for (size_t i = 0; i < records->count; i++)
    if (filter_keeps_thread(filter, records->items[i].thread))
      records->items[kept++] = records->items[i];
  records->count = kept;
}

void filter_warn_of_unused(const struct filter *filter) {
  static const char *const options[PATTERN_ROLES] = {"include", "exclude", "root"};
  for (size_t i = 0; i < filter->patterns.count; i++) {
    const pattern *next = &filter->patterns.items[i];
    if (!next->has_matched)
      message(XH_WARNING, "--%s '%s' matches no function's name", options[next->role], next->text);
  }
  for (size_t i = 0; i < filter->choices.count; i++) {
    const thread_choice *choice = &filter->choices.items[i];
    xh_thread ids = {.process_id = choice->process_id, .thread_id = choice->thread_id};
    if (!choice->has_matched)
      message(XH_WARNING, "--thread %s matches no thread; `xhost info` lists them",
              xh_thread_label(&ids, choice->names_process).text);
  }
}
