/* Puts records in time order. A file is a patchwork of the CPUs' buffers, each in order by itself,
 * so this merges ascending runs. Records with equal times keep their order. */
#ifndef PERF_QUEUE_H
#define PERF_QUEUE_H

#include "perf/user_copy.h"

#include <xhost/kit/vector.h>

/* Its user copy follows it, if it has one, and then its body. */
typedef struct queued_record {
  uint64_t time;
  uint64_t place;
  uint16_t event;
  uint8_t type;
  bool has_copy;
  uint16_t misc;
  uint16_t body_size;
} queued_record;

/* It belongs to the queue. */
static inline user_copy queued_copy(const queued_record *queued) {
  return queued->has_copy ? *(const user_copy *)(queued + 1) : (user_copy){0};
}

static inline perf_record queued_contents(const queued_record *queued, bool is_big_endian) {
  const uint8_t *body = (const uint8_t *)(queued + 1) + (queued->has_copy ? sizeof(user_copy) : 0);
  return (perf_record){.type = queued->type,
                       .misc = queued->misc,
                       .body = {body, queued->body_size, is_big_endian, false},
                       .place = queued->place};
}

typedef struct record_run {
  uint64_t time; /* of the record at `start` */
  uint64_t number;
  uint8_t *bytes;
  uint32_t start;
  uint32_t end;
} record_run;

/* A zeroed queue is empty. */
typedef struct record_queue {
  XH_VECTOR(record_run) heap;
  record_run growing;
  uint64_t last_time; /* in `growing` */
  uint64_t run_count;
  size_t bytes;
} record_queue;

/* Both are false when memory runs out. A record is seen only once the queue has been sealed. The
 * queue takes a share of `copy`, which may be NULL. */
bool record_queue_add(record_queue *queue, const perf_record *record, uint64_t time, uint32_t event,
                      const user_copy *copy);
bool record_queue_seal(record_queue *queue);

/* The earliest record, or NULL. */
static inline const queued_record *record_queue_first(const record_queue *queue) {
  const record_run *run = queue->heap.items;
  return queue->heap.count ? (const void *)(run->bytes + run->start) : NULL;
}

void record_queue_drop_first(record_queue *queue);
void record_queue_deinit(record_queue *queue);

#endif
