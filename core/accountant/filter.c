#include "accountant/filter.h"

#include "base/message.h"

#include <errno.h>
#include <regex.h>
#include <xhost/kit/inputs.h>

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

typedef enum window_phase { BEFORE_WINDOW, IN_WINDOW, AFTER_WINDOW } window_phase;

typedef struct filtered_frame {
  uint32_t function;
  bool is_shown;
  bool is_under_root;
} filtered_frame;

typedef struct filtered_thread {
  XH_VECTOR(filtered_frame) frames;
  window_phase phase;
} filtered_thread;

struct filter {
  filter_options options;
  symbols *names;
  thread_table *threads;
  time_window window;
  XH_VECTOR(pattern) patterns;
  XH_VECTOR(thread_choice) choices;
  XH_VECTOR(uint8_t) function_verdicts;
  XH_VECTOR(uint8_t) thread_verdicts;
  XH_VECTOR(filtered_thread) stacks;
};

static bool add_patterns(filter *rules, xh_array texts, pattern_role role, failure *error) {
  XH_EACH (xh_string, text, texts) {
    pattern next = {.text = *text, .role = role};
    // The option's type has checked the syntax.
    if (regcomp(&next.compiled, *text, REG_EXTENDED | REG_NOSUB) != 0)
      return fail_memory(error);
    if (!XH_PUSH(rules->patterns, next)) {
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

static bool add_choices(filter *rules, const char *list, failure *error) {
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
    if (!XH_PUSH(rules->choices, choice))
      return fail_memory(error);
    if (!*at)
      return true;
  }
}

static bool compile(filter *rules, failure *error) {
  const filter_options *options = &rules->options;
  XH_EACH (xh_string, list, options->threads) {
    if (!add_choices(rules, *list, error))
      return false;
  }
  return add_patterns(rules, options->include, INCLUDES, error) &&
         add_patterns(rules, options->exclude, EXCLUDES, error) &&
         add_patterns(rules, options->root, ROOTS, error);
}

filter *filter_create(const filter_options *options, symbols *names, thread_table *threads,
                      failure *error) {
  filter *rules = calloc(1, sizeof *rules);
  if (rules)
    *rules = (filter){*options, names, threads, .window = {0, UINT64_MAX}};
  if (rules ? compile(rules, error) : fail_memory(error))
    return rules;
  filter_destroy(rules);
  return NULL;
}

void filter_destroy(filter *rules) {
  if (!rules)
    return;
  for (size_t i = 0; i < rules->patterns.count; i++)
    regfree(&rules->patterns.items[i].compiled);
  for (size_t i = 0; i < rules->stacks.count; i++)
    free(rules->stacks.items[i].frames.items);
  free(rules->patterns.items);
  free(rules->choices.items);
  free(rules->function_verdicts.items);
  free(rules->thread_verdicts.items);
  free(rules->stacks.items);
  free(rules);
}

bool filter_has_threads(const filter *rules) { return rules->choices.count; }

bool filter_has_names(const filter *rules) { return rules->patterns.count; }

bool filter_has_window(const filter *rules) {
  return rules->options.from.unit || rules->options.to.unit;
}

void filter_set_window(filter *rules, time_window window) {
  rules->window = window;
  for (size_t i = 0; i < rules->stacks.count; i++)
    rules->stacks.items[i].phase = BEFORE_WINDOW;
}

time_window filter_window(const filter *rules) { return rules->window; }

bool filter_keeps_thread(filter *rules, uint32_t thread) {
  if (thread < rules->thread_verdicts.count && rules->thread_verdicts.items[thread])
    return rules->thread_verdicts.items[thread] & THREAD_IS_KEPT;
  const xh_thread *ids = threads_get(rules->threads, thread);
  bool is_kept = !filter_has_threads(rules);
  for (size_t i = 0; ids && i < rules->choices.count; i++) {
    thread_choice *choice = &rules->choices.items[i];
    if (choice->thread_id == ids->thread_id &&
        (!choice->names_process || choice->process_id == ids->process_id))
      is_kept = choice->has_matched = true;
  }
  if (XH_EXTEND(rules->thread_verdicts, (size_t)thread + 1))
    rules->thread_verdicts.items[thread] = VERDICT_IS_KNOWN | (is_kept ? THREAD_IS_KEPT : 0);
  return is_kept;
}

unsigned filter_verdict(filter *rules, uint32_t function) {
  if (function < rules->function_verdicts.count && rules->function_verdicts.items[function])
    return rules->function_verdicts.items[function];
  bool matches[PATTERN_ROLES] = {
      [INCLUDES] = !rules->options.include.count, [ROOTS] = !rules->options.root.count};
  for (size_t i = 0; i < rules->patterns.count; i++) {
    pattern *next = &rules->patterns.items[i];
    if (regexec(&next->compiled, symbols_name(rules->names, function), 0, NULL, 0) == 0)
      matches[next->role] = next->has_matched = true;
  }
  uint8_t verdict = VERDICT_IS_KNOWN | (matches[ROOTS] ? FUNCTION_IS_ROOT : 0) |
                    (matches[INCLUDES] && !matches[EXCLUDES] ? FUNCTION_IS_SHOWN : 0);
  if (XH_EXTEND(rules->function_verdicts, (size_t)function + 1))
    rules->function_verdicts.items[function] = verdict;
  return verdict;
}

void filter_threads(filter *rules, record_list *records) {
  size_t kept = 0;
  for (size_t i = 0; i < records->count; i++)
    if (filter_keeps_thread(rules, records->items[i].thread))
      records->items[kept++] = records->items[i];
  records->count = kept;
}

// Supplies the entries, or the exits, of the calls that run across an edge of the window.
static bool clip(const filtered_thread *stack, const xh_record *cause, uint8_t kind, uint64_t time,
                 record_list *kept) {
  size_t height = stack->frames.count;
  for (size_t i = 0; i < height; i++) {
    filtered_frame running = stack->frames.items[kind == XH_RECORD_ENTRY ? i : height - 1 - i];
    xh_record edge = {time,       cause->place, running.function, cause->thread, 0,
                      cause->cpu, kind,         XH_CALL_CLIPPED};
    if (running.is_shown && !XH_PUSH(*kept, edge))
      return false;
  }
  return true;
}

static bool cross_edges(time_window window, filtered_thread *stack, const xh_record *record,
                        record_list *kept) {
  if (stack->phase == BEFORE_WINDOW && record->time >= window.from) {
    stack->phase = IN_WINDOW;
    if (!clip(stack, record, XH_RECORD_ENTRY, window.from, kept))
      return false;
  }
  if (stack->phase != IN_WINDOW || record->time <= window.to)
    return true;
  stack->phase = AFTER_WINDOW;
  return clip(stack, record, XH_RECORD_EXIT, window.to, kept);
}

static bool filter_record(filter *rules, const xh_record *record, record_list *kept) {
  if (!XH_EXTEND(rules->stacks, (size_t)record->thread + 1))
    return false;
  filtered_thread *stack = &rules->stacks.items[record->thread];
  if (!cross_edges(rules->window, stack, record, kept))
    return false;
  bool is_under_root = stack->frames.count
                           ? stack->frames.items[stack->frames.count - 1].is_under_root
                           : !rules->options.root.count;
  bool is_shown = is_under_root;
  if (xh_is_entry(record)) {
    unsigned verdict = filter_verdict(rules, record->function);
    is_under_root |= (verdict & FUNCTION_IS_ROOT) != 0;
    is_shown = is_under_root && verdict & FUNCTION_IS_SHOWN;
    if (!XH_PUSH(stack->frames, (filtered_frame){record->function, is_shown, is_under_root}))
      return false;
  } else if (xh_is_exit(record) && stack->frames.count) {
    is_shown = stack->frames.items[--stack->frames.count].is_shown;
  }
  return !is_shown || stack->phase != IN_WINDOW || XH_PUSH(*kept, *record);
}

bool filter_records(filter *rules, const record_list *records, record_list *kept, failure *error) {
  for (size_t i = 0; i < records->count; i++)
    if (!filter_record(rules, &records->items[i], kept))
      return fail_memory(error);
  return true;
}

void filter_warn_of_unused(const filter *rules) {
  static const char *const options[PATTERN_ROLES] = {"include", "exclude", "root"};
  for (size_t i = 0; i < rules->patterns.count; i++) {
    const pattern *next = &rules->patterns.items[i];
    if (!next->has_matched)
      message(XH_WARNING, "--%s '%s' matches no function's name", options[next->role], next->text);
  }
  for (size_t i = 0; i < rules->choices.count; i++) {
    const thread_choice *choice = &rules->choices.items[i];
    xh_thread ids = {.process_id = choice->process_id, .thread_id = choice->thread_id};
    if (!choice->has_matched)
      message(XH_WARNING, "--thread %s matches no thread; `xhost info` lists them",
              xh_thread_label(&ids, choice->names_process).text);
  }
}
