// What the stack plugin hands to the writer of each format.
#ifndef STACK_H
#define STACK_H

#include <xhost/kit/walk.h>
#include <xhost/xhost.h>

typedef struct listing {
  const xh_host *host;
  xh_output *out;
  xh_array nodes;
  bool per_thread; // a ranking for each thread, not one for all
  bool shows_process;
  uint64_t top;
  uint64_t frames;
  uint32_t sort;
} listing;

enum { SORT_SELF, SORT_SUM, SORT_COUNT };

typedef struct ranked_node {
  uint64_t value;
  uint32_t tie_breaker; // the lower one wins
  uint32_t index;
} ranked_node;

// The nodes with the largest values. Set `limit`, and zero the rest.
typedef struct ranking {
  uint64_t limit; // 0 means all
  uint64_t least; // what is below this cannot get in any more
  XH_VECTOR(ranked_node) nodes;
} ranking;

bool ranking_offer(ranking *list, ranked_node node);
// Leaves the winners in `nodes`, largest first.
void ranking_settle(ranking *list);
// Frees the nodes, and leaves it ready for another round.
void ranking_reset(ranking *list);

// Each is false when memory runs out.
bool write_text(const listing *stacks);
bool write_llvm_text(const listing *stacks);

#endif
