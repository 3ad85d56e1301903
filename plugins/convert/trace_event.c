// llvm-xray's form of Chrome's trace format: all values are strings, and each event names its path.
#include "pieces.h"

#include <inttypes.h>
#include <math.h>
#include <xhost/formats/chrome.h>
#include <xhost/kit/map.h>

// A call path. They are numbered as they are first seen, and threads share them.
typedef struct frame {
  uint32_t function;
  uint32_t parent; // 1 + its number; 0 for a root
  // What was entered next after its last entry and its last exit. Programs repeat themselves, so
  // this spares most look-ups.
  uint32_t successors[2];
} frame;

typedef struct thread_position {
  uint32_t top;  // as frame.parent
  uint32_t last; // the frame of its last event
  bool has_exited;
} thread_position;

typedef struct trace_event_state {
  pieces functions;
  pieces threads;
  XH_VECTOR(frame) frames;
  xh_map frame_numbers;
  XH_VECTOR(thread_position) positions;
  uint64_t frequency;
  double microseconds_per_tick;
  uint32_t one; // a microsecond, in units of the last decimal
  xh_digit_memory last_time;
  uint64_t events;
} trace_event_state;

static bool has_processes(const conversion *job) { return job->header.version >= 3; }

static void make_function(xh_output *out, const conversion *job, uint32_t function) {
  xh_label id;
  xh_put(out, "{ \"name\" : ");
  xh_put_json(out, function_label(job, function, &id));
}

// `index` is twice the thread's, and 1 more for an exit.
static void make_thread(xh_output *out, const conversion *job, uint32_t index) {
  const xh_thread *thread = xh_thread_of(job->host, index / 2);
  xh_printf(out,
            ", \"ph\" : \"%c\", \"tid\" : \"%" PRId64 "\", \"pid\" : \"%" PRId64 "\", \"ts\" : \"",
            index % 2 ? 'E' : 'B', thread->thread_id, has_processes(job) ? thread->process_id : 1);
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
  enum { MILLION = 1000000 };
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

// For at least 1000 of them, which need only a point put in.
static char *nanosecond_digits(trace_event_state *self, char *to, uint64_t nanoseconds) {
  char *end = xh_time_digits(to, nanoseconds, &self->last_time);
  char decimals[] = {'.', end[-3], end[-2], end[-1], '0'};
  memcpy(end - 3, decimals, sizeof decimals);
  return end + (self->one == 1000 ? 1 : 2);
}

// llvm-xray's arithmetic gives its very digits, for as long as a double can tell ticks apart.
static void put_time(trace_event_state *self, xh_output *out, uint64_t ticks) {
  char *to = xh_room(out, 3 * XH_DIGITS_ROOM);
  double microseconds = self->microseconds_per_tick * (double)ticks;
  if (ticks < UINT64_C(1) << 50 && microseconds < 0x1p50)
    out->cursor = rounded_digits(to, microseconds, self->one);
  else if (self->frequency == 1000000000)
    out->cursor = nanosecond_digits(self, to, ticks);
  else
    out->cursor = exact_digits(to, ticks, self->frequency, self->one);
}

static uint32_t callee_of(trace_event_state *self, thread_position at, uint32_t function) {
  if (self->frames.count) {
    uint32_t guess = self->frames.items[at.last].successors[at.has_exited];
    if (self->frames.items[guess].function == function &&
        self->frames.items[guess].parent == at.top)
      return guess;
  }
  uint32_t number = xh_map_number(&self->frame_numbers, xh_pair_key(at.top, function));
  if (number == XH_NONE ||
      (number == self->frames.count &&
       !XH_PUSH(self->frames, (frame){.function = function, .parent = at.top})))
    return XH_NONE;
  self->frames.items[at.last].successors[at.has_exited] = number;
  return number;
}

// Moves the record's thread into or out of a frame, and returns that frame's number or XH_NONE.
static uint32_t follow(trace_event_state *self, const xh_record *record) {
  if (!XH_EXTEND(self->positions, (size_t)record->thread + 1))
    return XH_NONE;
  thread_position *at = &self->positions.items[record->thread];
  bool is_exit = xh_is_exit(record);
  uint32_t number = is_exit ? at->top - 1 : callee_of(self, *at, record->function);
  if (number != XH_NONE)
    *at = (thread_position){is_exit ? self->frames.items[number].parent : number + 1, number,
                            is_exit};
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
  if (!put_piece(&self->threads, job, 2 * record->thread + !xh_is_entry(record), make_thread))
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
    else if (is_known(record) && !put_event(self, job, record))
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
  free(self->positions.items);
}

const writer trace_event_writer = {sizeof(trace_event_state), XH_WANT_BALANCED, trace_event_begin,
                                   trace_event_write,         trace_event_end,  trace_event_deinit};
