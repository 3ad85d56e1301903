#include <inttypes.h>
#include <stdio.h>
#include <xhost/formats/chrome.h>
#include <xhost/kit/report.h>
#include <xhost/kit/units.h>
#include <xhost/kit/values.h>
#include <xhost/trace.h>

enum { GIGAHERTZ = 1000000000, LEAST_DECIMALS = 3, MOST_DECIMALS = 6 };

uint64_t xh_assumed_frequency(const xh_host *host) {
  uint64_t frequency = xh_trace_of(host)->frequency;
  if (frequency == 0)
    xh_report(host, XH_WARNING,
              "the input's clock frequency is unknown, so a tick is assumed to be 1 ns; "
              "give the real one with --frequency");
  return frequency ? frequency : GIGAHERTZ;
}

void xh_chrome_init(xh_chrome *chrome, const xh_host *host, xh_output *out) {
  *chrome = (xh_chrome){.out = out,
                        .names = {.host = host, .escape = xh_put_json},
                        .frequency = xh_assumed_frequency(host),
                        .units_per_second = GIGAHERTZ,
                        .decimals = LEAST_DECIMALS};
  for (; chrome->units_per_second < chrome->frequency && chrome->decimals < MOST_DECIMALS;
       chrome->decimals++)
    chrome->units_per_second *= 10;
  xh_put(out, XH_CHROME_OPENING);
}

static uint64_t units_of(const xh_chrome *chrome, uint64_t ticks) {
  if (chrome->frequency == chrome->units_per_second)
    return ticks;
  return xh_rescale(ticks, chrome->frequency, chrome->units_per_second);
}

static void put_microseconds(const xh_chrome *chrome, uint64_t units) {
  uint32_t one = 1000;
  uint64_t whole = units / 1000;
  for (uint32_t i = LEAST_DECIMALS; i < chrome->decimals; i++) {
    one *= 10;
    whole /= 10;
  }
  char *point = xh_digits(xh_room(chrome->out, 2 * XH_DIGITS_ROOM), whole);
  chrome->out->cursor = xh_decimals(point, units - whole * one, one);
}

static void end_event(xh_chrome *chrome) {
  if (chrome->has_arguments)
    xh_put_char(chrome->out, '}');
  if (chrome->has_event)
    xh_put_char(chrome->out, '}');
}

// Writes up to the value of "name".
static inline void begin_event(xh_chrome *chrome, char phase, const xh_chrome_thread *thread) {
  xh_output *out = chrome->out;
  end_event(chrome);
  if (chrome->has_event)
    xh_put_char(out, ',');
  chrome->has_event = true;
  chrome->has_arguments = false;
  xh_put(out, "\n{\"ph\":\"");
  xh_put_bytes(out, (char[]){phase, '"'}, 2);
  xh_put_bytes(out, thread->text, thread->size);
  xh_put(out, ",\"name\":");
}

static void put_label(xh_chrome *chrome, const xh_chrome_thread *thread, const char *what,
                      const char *name) {
  if (!name)
    return;
  begin_event(chrome, 'M', thread);
  xh_put_json(chrome->out, what);
  xh_put_json(xh_chrome_argument(chrome, "name"), name);
}

static void put_labels(xh_chrome *chrome, uint32_t index) {
  const xh_thread *thread = xh_thread_of(chrome->names.host, index);
  put_label(chrome, &chrome->threads.items[index], "process_name", thread->process_name);
  put_label(chrome, &chrome->threads.items[index], "thread_name", thread->name);
}

static const xh_chrome_thread *thread_members(xh_chrome *chrome, uint32_t index) {
  if (!XH_EXTEND(chrome->threads, (size_t)index + 1))
    return NULL;
  xh_chrome_thread *members = &chrome->threads.items[index];
  if (!members->size) {
    if (!XH_PUSH(chrome->thread_order, index))
      return NULL;
    const xh_thread *thread = xh_thread_of(chrome->names.host, index);
    members->size = (uint32_t)snprintf(members->text, sizeof members->text,
                                       ",\"pid\":%" PRId64 ",\"tid\":%" PRId64, thread->process_id,
                                       thread->thread_id);
    put_labels(chrome, index); // for a reader that filters by them as it goes
  }
  return members;
}

static void put_time(xh_chrome *chrome, uint64_t time) {
  xh_put(chrome->out, ",\"ts\":");
  if (time < chrome->origin)
    xh_put_char(chrome->out, '-');
  uint64_t distance = time < chrome->origin ? chrome->origin - time : time - chrome->origin;
  put_microseconds(chrome, units_of(chrome, distance));
}

static bool begin_function_event(xh_chrome *chrome, char phase, uint32_t function,
                                 uint32_t thread) {
  const xh_chrome_thread *members = thread_members(chrome, thread);
  xh_text name = xh_escaped_name(&chrome->names, function);
  if (!members || !name.bytes || !xh_namesake_rank(&chrome->namesakes, function, name))
    return false;
  begin_event(chrome, phase, members);
  xh_put_bytes(chrome->out, name.bytes, name.size);
  return true;
}

static inline void put_values(xh_chrome *chrome, xh_array values) {
  if (!values.count)
    return;
  xh_put(chrome->out, ",\"types\":\"");
  XH_EACH (xh_value, value, values)
    xh_put_char(chrome->out, xh_value_letter(value));
  xh_put(chrome->out, "\",\"args\":");
  for (uint32_t i = 0; i < values.count; i++) {
    xh_label room;
    xh_put_char(chrome->out, i ? ',' : '{');
    xh_put_json(chrome->out, xh_value_name(XH_AT(xh_value, values, i), i, &room));
    xh_put_char(chrome->out, ':');
    xh_put_json_value(chrome->out, XH_AT(xh_value, values, i));
  }
  chrome->has_arguments = true;
}

static inline void put_marks(xh_chrome *chrome, uint32_t function, uint32_t flags) {
  uint32_t rank = chrome->namesakes.ranks.items[function];
  if (rank > 1)
    xh_put_unsigned(xh_chrome_argument(chrome, "namesake"), rank - 1);
  if (!flags)
    return;
  XH_EACH (xh_mark, mark, xh_record_marks()) {
    if (flags & mark->flag)
      xh_put(xh_chrome_argument(chrome, mark->word), "true");
  }
}

bool xh_chrome_call_with(xh_chrome *chrome, const xh_call *call, xh_array values) {
  if (!begin_function_event(chrome, 'X', call->function, call->thread))
    return false;
  put_time(chrome, call->start);
  // Rounding both ends, not the duration, keeps a callee inside its caller.
  uint64_t start = call->start > chrome->origin ? call->start - chrome->origin : 0;
  uint64_t end = xh_add_saturating(start, call->duration);
  xh_put(chrome->out, ",\"dur\":");
  put_microseconds(chrome, units_of(chrome, end) - units_of(chrome, start));
  put_values(chrome, values);
  put_marks(chrome, call->function, call->flags);
  return true;
}

bool xh_chrome_record_with(xh_chrome *chrome, const xh_record *record, xh_array values) {
  char phase = xh_is_entry(record) ? 'B' : 'E';
  if (!begin_function_event(chrome, phase, record->function, record->thread))
    return false;
  put_time(chrome, record->time);
  put_values(chrome, values);
  put_marks(chrome, record->function, record->flags);
  return true;
}

bool xh_chrome_instant_with(xh_chrome *chrome, const char *name, uint32_t thread, uint64_t time,
                            xh_array values) {
  const xh_chrome_thread *members = thread_members(chrome, thread);
  if (!members)
    return false;
  begin_event(chrome, 'i', members);
  xh_put_json(chrome->out, name);
  put_time(chrome, time);
  xh_put(chrome->out, ",\"s\":\"t\"");
  put_values(chrome, values);
  return true;
}

bool xh_chrome_call(xh_chrome *chrome, const xh_call *call) {
  return xh_chrome_call_with(chrome, call, (xh_array){0});
}

bool xh_chrome_record(xh_chrome *chrome, const xh_record *record) {
  return xh_chrome_record_with(chrome, record, (xh_array){0});
}

bool xh_chrome_instant(xh_chrome *chrome, const char *name, uint32_t thread, uint64_t time) {
  return xh_chrome_instant_with(chrome, name, thread, time, (xh_array){0});
}

xh_output *xh_chrome_argument(xh_chrome *chrome, const char *key) {
  xh_put(chrome->out, chrome->has_arguments ? ",\"" : ",\"args\":{\"");
  xh_put(chrome->out, key);
  xh_put(chrome->out, "\":");
  chrome->has_arguments = true;
  return chrome->out;
}

void xh_chrome_finish(xh_chrome *chrome) {
  for (size_t i = 0; i < chrome->thread_order.count; i++)
    put_labels(chrome, chrome->thread_order.items[i]);
  end_event(chrome);
  xh_put(chrome->out, "\n]}\n");
}

void xh_chrome_deinit(xh_chrome *chrome) {
  xh_names_deinit(&chrome->names);
  xh_namesakes_deinit(&chrome->namesakes);
  free(chrome->threads.items);
  free(chrome->thread_order.items);
  *chrome = (xh_chrome){0};
}
