#include "input/tape_calls.h"

#include "base/sized.h"

typedef enum call_kind {
  THREAD,
  XRAY_FUNCTION,
  NAMED_FUNCTION,
  FUNCTION_AT,
  NAME_THREAD,
  NAME_PROCESS,
  REPORT
} call_kind;

// The numbers among a call's arguments. It has no padding, so that its bytes can be compared.
typedef struct numbers {
  uint64_t kind;
  uint64_t first;
  uint64_t second;
  uint64_t code_size;
  uint32_t flags;
  uint32_t ordinal;
  uint32_t module;
  uint32_t base;
  uint32_t line;
  uint32_t column;
} numbers;

typedef struct waiting_call {
  numbers given;
  const char *text; // each may be NULL
  const char *file;
} waiting_call;

static bool keep_text(arena *storage, const char **text) {
  return !*text || (*text = arena_copy(storage, *text, strlen(*text) + 1));
}

static bool add(const xh_feed *feed, waiting_call call) {
  struct waiting_calls *calls = reader_of(feed)->waiting;
  return (keep_text(&calls->text, &call.text) && keep_text(&calls->text, &call.file) &&
          XH_PUSH(calls->all, call)) ||
         xh_feed_no_memory(feed);
}

// The question's number, from 0.
static uint32_t ask(const xh_feed *feed, xh_strings *questions, waiting_call call) {
  xh_buffer buffer;
  xh_output *out = xh_buffer_init(&buffer);
  xh_put_bytes(out, &call.given, sizeof call.given);
  xh_put(out, call.text ? call.text : "");
  xh_put_char(out, '\0');
  xh_put(out, call.file ? call.file : "");
  xh_text question = xh_buffer_text(&buffer);
  size_t known = questions->texts.count;
  uint32_t number = out->flags & XH_OUTPUT_BROKEN
                        ? XH_NONE
                        : xh_strings_number(questions, question.bytes, question.size);
  xh_buffer_deinit(&buffer);
  if (number == XH_NONE)
    return xh_feed_no_memory(feed);
  return number < known || add(feed, call) ? number : 0;
}

static uint32_t ask_function(const xh_feed *feed, waiting_call call) {
  return ask(feed, &reader_of(feed)->waiting->function_questions, call) + 1;
}

static waiting_call call_of(call_kind kind, uint64_t first, uint64_t second, const char *text) {
  return (waiting_call){{.kind = kind, .first = first, .second = second}, text, NULL};
}

static uint32_t thread(const xh_feed *feed, int64_t process_id, int64_t thread_id) {
  return ask(feed, &reader_of(feed)->waiting->thread_questions,
             call_of(THREAD, (uint64_t)process_id, (uint64_t)thread_id, NULL));
}

static uint32_t xray_function(const xh_feed *feed, int32_t id, const char *name) {
  return ask_function(feed, call_of(XRAY_FUNCTION, (uint32_t)id, 0, name));
}

static uint32_t function_at(const xh_feed *feed, uint32_t module, uint64_t address) {
  return ask_function(feed, call_of(FUNCTION_AT, module, address, NULL));
}

static uint32_t named_function(const xh_feed *feed, const xh_function *given,
                               const xh_source_line *given_line) {
  xh_function function;
  xh_source_line line = {0};
  copy_sized(&function, sizeof function, given, given->size);
  if (given_line)
    copy_sized(&line, sizeof line, given_line, given_line->size);
  return ask_function(feed, (waiting_call){{NAMED_FUNCTION, (uint32_t)function.id, function.address,
                                            function.code_size, function.flags, function.ordinal,
                                            function.module, function.base, line.line, line.column},
                                           function.symbol,
                                           line.file});
}

static void name_thread(const xh_feed *feed, uint32_t index, const char *name) {
  add(feed, call_of(NAME_THREAD, index, 0, name));
}

static void name_process(const xh_feed *feed, int64_t process_id, const char *name) {
  add(feed, call_of(NAME_PROCESS, (uint64_t)process_id, 0, name));
}

// An error must stop the source now. It reaches the user when the tape ends.
static void report(const xh_feed *feed, uint32_t level, uint64_t place, const char *text) {
  if (level == XH_ERROR)
    reader_of(feed)->blank_feed.report(feed, level, place, text);
  else if (!reader_of(feed)->is_muted)
    add(feed, call_of(REPORT, level, place, text));
}

void waiting_calls_divert(struct waiting_calls *calls, struct reader *reader) {
  xh_feed *feed = &reader->channel.feed;
  reader->waiting = calls;
  feed->thread = thread;
  feed->xray_function = xray_function;
  feed->function_at = function_at;
  feed->named_function = named_function;
  feed->name_thread = name_thread;
  feed->name_process = name_process;
  feed->report = report;
}

static uint32_t look_up_named(const struct waiting_calls *calls, const xh_feed *feed,
                              const waiting_call *call) {
  numbers given = call->given;
  xh_function function = {.size = sizeof function,
                          .flags = given.flags,
                          .address = given.second,
                          .code_size = given.code_size,
                          .id = (int32_t)given.first,
                          .module = given.module,
                          .ordinal = given.ordinal,
                          .symbol = call->text,
                          .base = given.base ? index_in(&calls->functions, given.base - 1) : 0};
  xh_source_line line = {sizeof line, given.line, given.column, 0, call->file};
  return feed->named_function(feed, &function, &line);
}

// False when memory runs out.
static bool make(struct waiting_calls *calls, const xh_feed *feed, const waiting_call *call) {
  uint64_t first = call->given.first, second = call->given.second;
  switch (call->given.kind) {
  case THREAD:
    return XH_PUSH(calls->threads, feed->thread(feed, (int64_t)first, (int64_t)second));
  case XRAY_FUNCTION:
    return XH_PUSH(calls->functions, feed->xray_function(feed, (int32_t)first, call->text));
  case FUNCTION_AT:
    return XH_PUSH(calls->functions, feed->function_at(feed, (uint32_t)first, second));
  case NAMED_FUNCTION:
    return XH_PUSH(calls->functions, look_up_named(calls, feed, call));
  case NAME_THREAD:
    feed->name_thread(feed, index_in(&calls->threads, (uint32_t)first), call->text);
    return true;
  case NAME_PROCESS:
    feed->name_process(feed, (int64_t)first, call->text);
    return true;
  default:
    feed->report(feed, (uint32_t)first, second, call->text);
    return true;
  }
}

void waiting_calls_make(struct waiting_calls *calls, const xh_feed *feed, size_t end) {
  while (calls->made < end)
    if (!make(calls, feed, &calls->all.items[calls->made++]))
      (void)xh_feed_out_of_memory(feed);
}

void waiting_calls_deinit(struct waiting_calls *calls) {
  free(calls->all.items);
  free(calls->threads.items);
  free(calls->functions.items);
  arena_deinit(&calls->text);
  xh_strings_deinit(&calls->thread_questions);
  xh_strings_deinit(&calls->function_questions);
}
