// llvm-xray's form of Chrome's trace format: all values are strings, and each event names its path.
#include "details.h"
#include "microseconds.h"

#include <inttypes.h>
#include <xhost/formats/chrome.h>
#include <xhost/kit/map.h>
#include <xhost/kit/pieces.h>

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
  bool has_begun;
} thread_position;

typedef struct trace_event_state {
  xh_pieces functions;
  xh_pieces threads;
  XH_VECTOR(frame) frames;
  xh_map frame_numbers;
  XH_VECTOR(thread_position) positions;
  time_speller times;
  uint64_t events;
  uint64_t valued_records;
  bool has_event;
} trace_event_state;

static bool has_processes(const conversion *job) { return job->header.version >= 3; }

static void make_function(xh_output *out, const void *context, uint32_t function) {
  const conversion *job = context;
  xh_label id;
  xh_put(out, "{ \"name\" : ");
  xh_put_json(out, function_label(job, function, &id));
}

// `index` is twice the thread's, and 1 more for an exit.
static void make_thread(xh_output *out, const void *context, uint32_t index) {
  const conversion *job = context;
  const xh_thread *thread = xh_thread_of(job->host, index / 2);
  xh_printf(out,
            ", \"ph\" : \"%c\", \"tid\" : \"%" PRId64 "\", \"pid\" : \"%" PRId64 "\", \"ts\" : \"",
            index % 2 ? 'E' : 'B', thread->thread_id, has_processes(job) ? thread->process_id : 1);
}

static void trace_event_begin(void *state, const conversion *job) {
  trace_event_state *self = state;
  self->times =
      time_speller_for(xh_assumed_frequency(job->host), has_processes(job) ? 10000 : 1000);
  xh_put(job->out, "{\n  \"traceEvents\": [");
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
  thread_position *at = &self->positions.items[record->thread];
  bool is_exit = xh_is_exit(record);
  uint32_t number = is_exit ? at->top - 1 : callee_of(self, *at, record->function);
  if (number != XH_NONE)
    *at = (thread_position){is_exit ? self->frames.items[number].parent : number + 1, number,
                            is_exit, true};
  return number;
}

static inline void begin_event(trace_event_state *self, xh_output *out) {
  if (self->has_event)
    xh_put_char(out, ',');
  self->has_event = true;
  xh_put(out, "\n    ");
}

static void put_label(trace_event_state *self, xh_output *out, const xh_thread *thread,
                      const char *what, const char *name) {
  if (!name)
    return;
  begin_event(self, out);
  xh_printf(out,
            "{ \"name\" : \"%s\", \"ph\" : \"M\", \"tid\" : \"%" PRId64 "\", \"pid\" : \"%" PRId64
            "\", \"args\" : { \"name\" : ",
            what, thread->thread_id, thread->process_id);
  xh_put_json(out, name);
  xh_put(out, " } }");
}

static void put_labels(trace_event_state *self, const conversion *job, uint32_t index) {
  const xh_thread *thread = xh_thread_of(job->host, index);
  put_label(self, job->out, thread, "process_name", thread->process_name);
  put_label(self, job->out, thread, "thread_name", thread->name);
}

static void put_marks(xh_output *out, uint32_t flags) {
  const char *before = ", \"args\" : { ";
  XH_EACH (xh_mark, mark, xh_record_marks()) {
    if (flags & mark->flag) {
      xh_printf(out, "%s\"%s\" : true", before, mark->word);
      before = ", ";
    }
  }
  xh_put(out, " }");
}

static bool put_event(trace_event_state *self, const conversion *job, const xh_record *record) {
  xh_output *out = job->out;
  if (!XH_EXTEND(self->positions, (size_t)record->thread + 1))
    return false;
  if (!self->positions.items[record->thread].has_begun && !job->is_like_llvm)
    put_labels(self, job, record->thread);
  uint32_t number = follow(self, record);
  self->valued_records += record->detail != 0;
  begin_event(self, out);
  if (number == XH_NONE ||
      !xh_put_piece(job->out, &self->functions, record->function, make_function, job))
    return false;
  if (!xh_put_piece(job->out, &self->threads, 2 * record->thread + !xh_is_entry(record),
                    make_thread, job))
    return false;
  put_microseconds(&self->times, out, record->time);
  xh_put(out, "\", \"sf\" : \"");
  xh_put_unsigned(out, number);
  xh_put_char(out, '"');
  uint32_t marked = record->flags & (XH_CALL_PARTIAL | (job->is_like_llvm ? 0 : XH_CALL_UNWOUND));
  if (marked)
    put_marks(out, marked);
  xh_put(out, " }");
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
    if (!xh_put_piece(job->out, &self->functions, path.function, make_function, job))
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
  warn_of_lost_values(job, "trace_event", "arguments and results", self->valued_records);
  return true;
}

static void trace_event_deinit(void *state) {
  trace_event_state *self = state;
  xh_pieces_deinit(&self->functions);
  xh_pieces_deinit(&self->threads);
  free(self->frames.items);
  xh_map_deinit(&self->frame_numbers);
  free(self->positions.items);
}

const writer trace_event_writer = {.name = "trace_event",
                                   .state_size = sizeof(trace_event_state),
                                   .wants = XH_WANT_BALANCED,
                                   .partial_ends = ENDS_MARKED_IF_NEEDED,
                                   .begin = trace_event_begin,
                                   .write = trace_event_write,
                                   .end = trace_event_end,
                                   .deinit = trace_event_deinit};
