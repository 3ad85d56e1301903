#include "perf/queue.h"

#include <xhost/kit/heap.h>

// Holds the largest record, and is below the size at which malloc maps fresh pages.
enum { RUN_CAPACITY = 96 * 1024 };

static uint32_t stored_size(size_t body_size, bool has_copy) {
  return (uint32_t)(sizeof(queued_record) + (has_copy ? sizeof(user_copy) : 0) +
                    ((body_size + 7) & ~(size_t)7));
}

static bool is_earlier(const record_run *left, const record_run *right) {
  return left->time != right->time ? left->time < right->time : left->number < right->number;
}

XH_DEFINE_HEAP(runs, record_run, is_earlier)

bool record_queue_seal(record_queue *queue) {
  record_run *run = &queue->growing;
  if (!run->bytes)
    return true;
  uint8_t *fitted = realloc(run->bytes, run->end);
  if (fitted)
    run->bytes = fitted;
  if (!XH_PUSH(queue->heap, *run))
    return false;
  runs_raise(queue->heap.items, queue->heap.count - 1, *run);
  *run = (record_run){0};
  return true;
}

bool record_queue_add(record_queue *queue, const perf_record *record, uint64_t time, uint32_t event,
                      const user_copy *copy) {
  record_run *run = &queue->growing;
  uint32_t size = stored_size(record->body.left, copy);
  if ((time < queue->last_time || run->end + size > RUN_CAPACITY) && !record_queue_seal(queue))
    return false;
  if (!run->bytes) {
    *run = (record_run){.time = time, .number = queue->run_count++, .bytes = malloc(RUN_CAPACITY)};
    if (!run->bytes)
      return false;
  }
  queued_record *queued = (void *)(run->bytes + run->end);
  *queued = (queued_record){.time = time,
                            .place = record->place,
                            .event = (uint16_t)event,
                            .type = (uint8_t)record->type,
                            .has_copy = copy,
                            .misc = record->misc,
                            .body_size = (uint16_t)record->body.left};
  user_copy *kept = (void *)(queued + 1);
  if (copy) {
    *kept++ = user_copy_share(*copy);
    queue->bytes += user_copy_memory(copy);
  }
  memcpy(kept, record->body.next, record->body.left);
  run->end += size;
  queue->bytes += size;
  queue->last_time = time;
  return true;
}

static inline void pass_record(record_queue *queue, record_run *run) {
  queued_record *queued = (void *)(run->bytes + run->start);
  run->start += stored_size(queued->body_size, queued->has_copy);
  if (queued->has_copy) {
    user_copy *copy = (void *)(queued + 1);
    queue->bytes -= user_copy_memory(copy);
    user_copy_release(copy);
  }
}

void record_queue_drop_first(record_queue *queue) {
  record_run *run = queue->heap.items;
  pass_record(queue, run);
  if (run->start < run->end) {
    run->time = record_queue_first(queue)->time;
  } else {
    queue->bytes -= run->end;
    free(run->bytes);
    *run = queue->heap.items[--queue->heap.count];
  }
  if (queue->heap.count > 1)
    runs_sink(queue->heap.items, queue->heap.count, 0, *run);
}

static void discard_run(record_queue *queue, record_run *run) {
  while (run->start < run->end)
    pass_record(queue, run);
  free(run->bytes);
}

void record_queue_deinit(record_queue *queue) {
  for (size_t i = 0; i < queue->heap.count; i++)
    discard_run(queue, &queue->heap.items[i]);
  free(queue->heap.items);
  discard_run(queue, &queue->growing);
  *queue = (record_queue){0};
}
