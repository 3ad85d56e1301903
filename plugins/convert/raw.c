// A little-endian XRay basic log.
#include "details.h"

#include <endian.h>

enum { LAST_VERSION = 3, ARGUMENT_RECORD = 1 };

typedef struct raw_function {
  uint32_t id;
  bool is_known;
} raw_function;

typedef struct raw_thread {
  uint64_t ids; // the thread's in the low half, its process's in the high one
  bool is_known;
} raw_thread;

typedef struct raw_state {
  XH_VECTOR(raw_function) functions;
  XH_VECTOR(raw_thread) threads;
  uint16_t version;
  uint64_t events;
  uint64_t typed_records;
  uint64_t lost_entries;
  uint64_t false_exits;
  bool has_lost_names;
  bool has_wide_field;
} raw_state;

// The header and each record are four such words.
static inline void put_words(xh_output *out, uint64_t first, uint64_t second, uint64_t third) {
  uint64_t words[] = {htole64(first), htole64(second), htole64(third), 0};
  xh_put_bytes(out, words, sizeof words);
}

static void raw_begin(void *state, const conversion *job) {
  raw_state *self = state;
  const log_header *header = &job->header;
  bool is_basic = header->type == 0 && header->version >= 1 && header->version <= LAST_VERSION;
  self->version = is_basic ? header->version : LAST_VERSION;
  uint64_t flags = (uint64_t)header->is_constant | (uint64_t)header->is_nonstop << 1;
  put_words(job->out, self->version | flags << 32, header->frequency, 0);
}

static const raw_function *function_of(raw_state *self, const conversion *job, uint32_t index) {
  if (!XH_EXTEND(self->functions, (size_t)index + 1))
    return NULL;
  raw_function *kept = &self->functions.items[index];
  if (!kept->is_known) {
    const xh_function *function = xh_function_of(job->host, index);
    *kept = (raw_function){(uint32_t)function->id, true};
    self->has_lost_names |= !(function->flags & XH_FUNCTION_XRAY_ID);
  }
  return kept;
}

static const raw_thread *thread_of(raw_state *self, const conversion *job, uint32_t index) {
  if (!XH_EXTEND(self->threads, (size_t)index + 1))
    return NULL;
  raw_thread *kept = &self->threads.items[index];
  if (!kept->is_known) {
    const xh_thread *thread = xh_thread_of(job->host, index);
    bool has_process = !job->is_like_llvm || self->version == LAST_VERSION;
    uint64_t thread_id = (uint64_t)thread->thread_id;
    uint64_t process_id = has_process ? (uint64_t)thread->process_id : 0;
    *kept = (raw_thread){(uint32_t)thread_id | process_id << 32, true};
    self->has_wide_field |= (thread_id | process_id) > UINT32_MAX;
  }
  return kept;
}

static bool put_record(raw_state *self, const conversion *job, const xh_record *record,
                       const xh_detail *detail) {
  const raw_function *function = function_of(self, job, record->function);
  const raw_thread *thread = thread_of(self, job, record->thread);
  if (!function || !thread)
    return false;
  uint64_t id = (uint64_t)function->id << 32;
  uint64_t kind = xh_is_entry(record) && job->is_like_llvm ? XH_RECORD_ENTRY : record->kind;
  self->typed_records += typed_values(detail).count > 0;
  self->false_exits += (record->flags & XH_CALL_PARTIAL) != 0;
  self->has_wide_field |= record->cpu > UINT8_MAX;
  put_words(job->out, (uint64_t)(uint8_t)record->cpu << 16 | kind << 24 | id, record->time,
            thread->ids);
  if (detail && !job->is_like_llvm) {
    XH_EACH (uint64_t, argument, detail->arguments)
      put_words(job->out, ARGUMENT_RECORD | id, thread->ids, *argument);
  }
  return true;
}

static bool raw_write(void *state, const conversion *job, const xh_batch *batch) {
  raw_state *self = state;
  XH_EACH (xh_record, record, batch->items) {
    if (is_event(record))
      self->events++;
    else if (record->flags & XH_CALL_CLIPPED && xh_is_entry(record))
      self->lost_entries++; // or its call would pass for a whole one
    else if (is_known(record) && !put_record(self, job, record, xh_detail_of(batch, record)))
      return false;
  }
  return true;
}

static bool raw_end(void *state, const conversion *job) {
  const raw_state *self = state;
  warn_of_lost_events(job, "raw", self->events);
  warn_of_lost_values(job, "raw", "names, types, results and arguments other than integers",
                      self->typed_records);
  if (self->lost_entries)
    xh_report(job->host, XH_WARNING,
              "raw cannot mark a call as cut, so it lacks those that began before the time window "
              "(%s), and their callees are roots; -f yaml keeps them",
              xh_count_label(self->lost_entries).text);
  if (self->false_exits)
    xh_report(job->host, XH_WARNING,
              "raw cannot mark a call as open, so those whose thread goes on (%s) pass for "
              "finished ones; -f yaml marks them",
              xh_count_label(self->false_exits).text);
  if (self->has_lost_names)
    xh_report(job->host, XH_WARNING,
              "raw holds no names, and no XRay map has these functions; -f yaml keeps them");
  if (self->has_wide_field)
    xh_report(job->host, XH_WARNING,
              "raw keeps only 8 bits of a CPU number and 32 of a thread or process id, and some "
              "here are larger; -f yaml keeps them");
  return true;
}

static void raw_deinit(void *state) {
  raw_state *self = state;
  free(self->functions.items);
  free(self->threads.items);
}

const writer raw_writer = {.name = "raw",
                           .state_size = sizeof(raw_state),
                           .partial_ends = ENDS_LEFT_OUT,
                           .is_binary = true,
                           .begin = raw_begin,
                           .write = raw_write,
                           .end = raw_end,
                           .deinit = raw_deinit};
