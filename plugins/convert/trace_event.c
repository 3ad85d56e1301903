// llvm-xray's form of Chrome's trace format: all values are strings, and each event names its path.
#include "pieces.h"

#include <inttypes.h>
#include <math.h>
#include <xhost/kit/chrome.h>
#include <xhost/kit/map.h>

// A call path. They are numbered as they are first seen, and threads share them.
typedef struct frame {
  uint32_t function;
  uint32_t parent; // 1 + its number; 0 for a root
} frame;

typedef struct trace_event_state {
  pieces functions;
  pieces threads;
  XH_VECTOR(frame) frames;
  xh_map frame_numbers;
  XH_VECTOR(uint32_t) tops; // for each thread, as frame.parent
  uint64_t frequency;
  double microseconds_per_tick;
  uint32_t one; // a microsecond, in units of the last decimal
  uint64_t events;
} trace_event_state;

static bool has_processes(const conversion *job) { return job->header.version >= 3; }

static void make_function(xh_output *out, const conversion *job, uint32_t function) {
  xh_label id;
  xh_put(out, "{ \"name\" : ");
  xh_put_json(out, function_label(job, function, &id));
}

static void make_thread(xh_output *out, const conversion *job, uint32_t index) {
  const xh_thread *thread = xh_thread_of(job->host, index);
  xh_printf(out, "\", \"tid\" : \"%" PRId64 "\", \"pid\" : \"%" PRId64 "\", \"ts\" : \"",
            thread->thread_id, has_processes(job) ? thread->process_id : 1);
}

static void trace_event_begin(void *state, const conversion *job) {
  trace_event_state *self = state;
  self->frequency = xh_assumed_frequency(job->host);
  self->microseconds_per_tick = 1e6 / (double)self->frequency;
  self->one = has_processes(job) ? 10000 : 1000;
  xh_put(job->out, "{\n  \"traceEvents\": [");
}

// The digits that printf would give: those of the double's exact value, with a tie going to even.
static char *rounded_digits(char *to, double microseconds, uint32_t one) {
  int64_t whole = (int64_t)microseconds;
  double fraction = microseconds - (double)whole, scaled = fraction * one;
  uint32_t part = (uint32_t)scaled;
  double rest = scaled - part;
  if (rest == 0.5) {
    double error = fma(fraction, one, -scaled);
    part += error > 0 || (error == 0 && part % 2);
  } else {
    part += rest > 0.5;
  }
  bool carries = part == one;
  return xh_decimals(xh_digits(to, (uint64_t)whole + carries), carries ? 0 : part, one);
}

static char *exact_digits(char *to, uint64_t ticks, uint64_t frequency, uint32_t one) {
  enum { MILLION = 1000000, GIGAHERTZ = 1000000000 };
  if (frequency == GIGAHERTZ)
    return xh_decimals(xh_digits(to, ticks / 1000), ticks % 1000 * (one / 1000), one);
  uint64_t units = xh_rescale(ticks % frequency, frequency, (uint64_t)MILLION * one);
  uint64_t seconds = ticks / frequency + units / one / MILLION;
  uint64_t microseconds = units / one % MILLION;
  if (seconds) {
    // The leading 1 keeps the zeros, and gives way to the last digit of the seconds.
    char *last = xh_digits(to, seconds) - 1, digit = *last;
    to = xh_digits(last, MILLION + microseconds);
    *last = digit;
  } else {
    to = xh_digits(to, microseconds);
  }
  return xh_decimals(to, units % one, one);
}

// llvm-xray's arithmetic gives its very digits, for as long as a double can tell ticks apart.
static void put_time(const trace_event_state *self, xh_output *out, uint64_t ticks) {
  char *to = xh_room(out, 3 * XH_DIGITS_ROOM);
  double microseconds = self->microseconds_per_tick * (double)ticks;
  out->cursor = ticks < UINT64_C(1) << 50 && microseconds < 0x1p50
                    ? rounded_digits(to, microseconds, self->one)
                    : exact_digits(to, ticks, self->frequency, self->one);
}

// Moves the record's thread into or out of a frame, and returns that frame's number or XH_NONE.
static uint32_t follow(trace_event_state *self, const xh_record *record) {
  if (!XH_EXTEND(self->tops, (size_t)record->thread + 1))
    return XH_NONE;
  uint32_t *top = &self->tops.items[record->thread];
  if (xh_is_exit(record)) {
    uint32_t number = *top - 1;
    *top = self->frames.items[number].parent;
    return number;
  }
  uint32_t number = xh_map_number(&self->frame_numbers, xh_pair_key(*top, record->function));
  if (number == self->frames.count && !XH_PUSH(self->frames, (frame){record->function, *top}))
    return XH_NONE;
  *top = number + 1;
  return number;
}

static bool put_event(trace_event_state *self, const conversion *job, const xh_record *record) {
  xh_output *out = job->out;
  if (self->frames.count)
    xh_put_char(out, ',');
  uint32_t number = follow(self, record);
  xh_put(out, "\n    ");
  if (number == XH_NONE || !put_piece(&self->functions, job, record->function, make_function))
    return false;
  xh_put(out, ", \"ph\" : \"");
  xh_put_char(out, xh_is_entry(record) ? 'B' : 'E');
  if (!put_piece(&self->threads, job, record->thread, make_thread))
    return false;
  put_time(self, out, record->time);
  xh_put(out, "\", \"sf\" : \"");
  xh_put_unsigned(out, number);
  xh_put(out, "\" }");
  return true;
}

static bool trace_event_write(void *state, const conversion *job, const xh_batch *batch) {
  trace_event_state *self = state;
  XH_EACH (xh_record, record, batch->items) {
    if (is_event(record))
      self->events++;
    else if (is_known(record) && !ends_open_call(record) && !put_event(self, job, record))
      return false;
  }
  return true;
}

static bool trace_event_end(void *state, const conversion *job) {
  trace_event_state *self = state;
  xh_output *out = job->out;
  xh_put(out, "\n  ],\n  \"displayTimeUnit\": \"ns\",\n  \"stackFrames\": {");
  for (size_t number = 0; number < self->frames.count; number++) {
    frame path = self->frames.items[number];
    xh_put(out, number ? ",\n    \"" : "\n    \"");
    xh_put_unsigned(out, number);
    xh_put(out, "\" : ");
    if (!put_piece(&self->functions, job, path.function, make_function))
      return false;
    if (path.parent) {
      xh_put(out, ", \"parent\": \"");
      xh_put_unsigned(out, path.parent - 1);
      xh_put_char(out, '"');
    }
    xh_put(out, " }");
  }
  xh_put(out, "\n  }\n}\n");
  warn_of_lost_events(job, "trace_event", self->events);
  return true;
}

static void trace_event_deinit(void *state) {
  trace_event_state *self = state;
  pieces_deinit(&self->functions);
  pieces_deinit(&self->threads);
  free(self->frames.items);
  xh_map_deinit(&self->frame_numbers);
  free(self->tops.items);
}

const writer trace_event_writer = {sizeof(trace_event_state), XH_WANT_BALANCED, trace_event_begin,
                                   trace_event_write,         trace_event_end,  trace_event_deinit};
