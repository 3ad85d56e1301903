/* One worker's part of a tree node's figures, in one cache line. Workers take turns at the tree, so
 * without this the nodes would travel between their processors for every piece. */
#ifndef RESULTS_NODE_SHARE_H
#define RESULTS_NODE_SHARE_H

#include <stdbool.h>
#include <xhost/events.h>
#include <xhost/results.h>

enum { NODE_SHARES = 1 << 16 };

/* Below 2^16 calls of below 2^24 ticks, no figure overflows. A sum has its count above it. */
enum { SHARE_DURATION_BITS = 24, SHARE_COUNT_SHIFT = 48, SHARE_FULL_COUNT = 0xffff };
#define SHARE_ONE_CALL ((uint64_t)1 << SHARE_COUNT_SHIFT)

typedef struct node_share {
  uint32_t thread;
  uint32_t path_plus_one; /* 0 while unused */
  uint64_t count_and_sum;
  uint64_t leaf_count_and_sum;
  uint64_t self;
  uint64_t squares;
  uint64_t self_squares;
  uint32_t min;
  uint32_t max;
  uint32_t self_min;
  uint32_t self_max;
} node_share;

/* Paths that are called together have close numbers, and stay close. */
static inline size_t share_index(uint32_t thread, uint32_t path) {
  return (path + thread * 0x9e3779b1u) % NODE_SHARES;
}

static inline node_share share_for(uint32_t thread, uint32_t path) {
  return (node_share){
      .thread = thread, .path_plus_one = path + 1, .min = UINT32_MAX, .self_min = UINT32_MAX};
}

static inline uint64_t share_count(const node_share *share) {
  return share->count_and_sum >> SHARE_COUNT_SHIFT;
}

/* False if the share is another node's, is full, or cannot hold this call. */
static inline bool share_take(node_share *share, const xh_call *call, uint32_t thread) {
  if (share->path_plus_one != call->node + 1 || share->thread != thread ||
      (call->duration | call->self) >> SHARE_DURATION_BITS ||
      call->flags & (XH_CALL_PARTIAL | XH_CALL_UNWOUND) || share_count(share) == SHARE_FULL_COUNT)
    return false;
  uint32_t duration = (uint32_t)call->duration;
  uint32_t self = (uint32_t)call->self;
  uint64_t leaf_mask = 0 - (uint64_t)((call->flags & XH_CALL_LEAF) != 0);
  share->count_and_sum += SHARE_ONE_CALL + duration;
  share->leaf_count_and_sum += (SHARE_ONE_CALL + duration) & leaf_mask;
  share->self += self;
  share->squares += (uint64_t)duration * duration;
  share->self_squares += (uint64_t)self * self;
  share->min = duration < share->min ? duration : share->min;
  share->max = duration > share->max ? duration : share->max;
  share->self_min = self < share->self_min ? self : share->self_min;
  share->self_max = self > share->self_max ? self : share->self_max;
  return true;
}

static inline xh_node share_figures(const node_share *share) {
  return (xh_node){.count = share_count(share),
                   .sum = share->count_and_sum % SHARE_ONE_CALL,
                   .self = share->self,
                   .min = share->min,
                   .max = share->max,
                   .self_min = share->self_min,
                   .self_max = share->self_max,
                   .squares = {share->squares, 0},
                   .self_squares = {share->self_squares, 0},
                   .leaf_count = share->leaf_count_and_sum >> SHARE_COUNT_SHIFT,
                   .leaf_sum = share->leaf_count_and_sum % SHARE_ONE_CALL};
}

#endif
