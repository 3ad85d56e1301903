/* Takes the short and the deep calls out of balanced records (XH_WANT_BALANCED), with the events
 * inside them.
 *
 * An entry waits until its call is known to be long enough, so memory follows the depth of the
 * stacks and not the length of the trace. Each thread keeps its order. If the records come in time
 * order, so does the result. */
#ifndef XHOST_KIT_SIEVE_H
#define XHOST_KIT_SIEVE_H

#include <xhost/events.h>
#include <xhost/kit/vector.h>

XH_BEGIN_KIT

typedef XH_VECTOR(struct xh_held_record) xh_held_records;

/* Set the first three fields, and zero the rest. */
typedef struct xh_sieve {
  uint64_t min_duration; /* in ticks */
  uint64_t max_depth;    /* a root has depth 0; UINT64_MAX for any */
  bool is_in_time_order;
  /* The rest is private. */
  uint64_t sequence;
  uint64_t next_review; /* a sequence */
  size_t waiting_count; /* of the records of all threads */
  XH_VECTOR(struct xh_sieved_thread) threads;
  xh_held_records kept; /* but not passed on yet */
  size_t passed;        /* how many of them the last result holds */
  XH_VECTOR(xh_record) records;
  XH_VECTOR(xh_detail) details;
} xh_sieve;

/* `result` gets the records that can be passed on now, which may be none. It is valid until the
 * next call, and no longer than `batch`. Nothing is left waiting once every call has ended. False
 * when memory runs out. */
bool xh_sift(xh_sieve *sieve, const xh_batch *batch, xh_batch *result);
/* Also safe on a zeroed sieve. */
void xh_sieve_deinit(xh_sieve *sieve);

XH_END_KIT
#endif
