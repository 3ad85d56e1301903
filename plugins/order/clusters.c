/* Call-chain clustering, after Ottoni and Maher (CGO 2017). Each routine starts as a cluster of its
 * own. From the hottest down, a routine's cluster is put behind that of its most frequent caller,
 * unless the two would be too large to share pages, or the caller's would be thinned out. The
 * clusters are then laid out by heat per byte. Ties go by symbol, so that the order is the same in
 * each run. */
#include "clusters.h"

#include <string.h>
#include <xhost/kit/units.h>

enum { LARGEST_CLUSTER = 1 << 20, LEAST_CALLER_SHARE = 10 /* one in this many */ };

static const double MOST_THINNING = 8;

typedef struct member {
  routine routine;
  uint32_t leader; // a member that is nearer the front of its cluster, or itself
  uint32_t next;   // in its cluster, or XH_NONE
  uint32_t caller; // the most frequent, or XH_NONE
  uint64_t calls_by_caller;
  uint64_t calls;
  // Of a cluster, in its first member.
  uint32_t last;
  uint64_t size;
  uint64_t heat;
} member;

static int by_pair(const void *left_item, const void *right_item) {
  const arc *left = left_item, *right = right_item;
  return left->callee != right->callee ? XH_COMPARE(left->callee, right->callee)
                                       : XH_COMPARE(left->caller, right->caller);
}

static void find_callers(call_graph *graph, member *members) {
  XH_SORT(graph->arcs, by_pair);
  const arc *arcs = graph->arcs.items;
  for (size_t at = 0; at < graph->arcs.count;) {
    arc sum = {arcs[at].caller, arcs[at].callee, 0};
    for (; at < graph->arcs.count && by_pair(&arcs[at], &sum) == 0; at++)
      xh_add_to(&sum.count, arcs[at].count);
    member *callee = &members[sum.callee];
    if (sum.caller == sum.callee)
      continue;
    xh_add_to(&callee->calls, sum.count);
    if (callee->caller == XH_NONE || sum.count > callee->calls_by_caller ||
        (sum.count == callee->calls_by_caller &&
         strcmp(members[sum.caller].routine.symbol, members[callee->caller].routine.symbol) < 0)) {
      callee->caller = sum.caller;
      callee->calls_by_caller = sum.count;
    }
  }
}

static uint32_t first_of_cluster(member *members, uint32_t index) {
  while (members[index].leader != index)
    index = members[index].leader = members[members[index].leader].leader;
  return index;
}

static double density(uint64_t heat, uint64_t size) { return (double)heat / (double)size; }

static void join_caller(member *members, uint32_t index) {
  const member *callee = &members[index];
  if (callee->caller == XH_NONE || callee->calls_by_caller < callee->calls / LEAST_CALLER_SHARE)
    return;
  uint32_t front_index = first_of_cluster(members, callee->caller);
  uint32_t back_index = first_of_cluster(members, index);
  member *front = &members[front_index], *back = &members[back_index];
  uint64_t size = xh_add_saturating(front->size, back->size);
  uint64_t heat = xh_add_saturating(front->heat, back->heat);
  if (front == back || size > LARGEST_CLUSTER ||
      density(heat, size) * MOST_THINNING < density(front->heat, front->size) ||
      density(heat, size) * MOST_THINNING < density(back->heat, back->size))
    return;
  members[front->last].next = back_index;
  front->last = back->last;
  front->size = size;
  front->heat = heat;
  back->leader = front_index;
}

static int hottest_first(const void *left_item, const void *right_item) {
  const routine *left = &(*(member *const *)left_item)->routine;
  const routine *right = &(*(member *const *)right_item)->routine;
  return left->heat != right->heat ? XH_COMPARE(right->heat, left->heat)
                                   : strcmp(left->symbol, right->symbol);
}

static int densest_first(const void *left_item, const void *right_item) {
  const member *left = *(member *const *)left_item, *right = *(member *const *)right_item;
  int order = XH_COMPARE(density(right->heat, right->size), density(left->heat, left->size));
  return order ? order : strcmp(left->routine.symbol, right->routine.symbol);
}

bool sort_into_clusters(call_graph *graph) {
  size_t count = graph->routines.count;
  XH_VECTOR(member) all = {0};
  XH_VECTOR(member *) ranking = {0};
  bool has_room = XH_EXTEND(all, count) && XH_EXTEND(ranking, count);
  if (has_room && count) {
    member *members = all.items;
    for (uint32_t i = 0; i < count; i++) {
      routine own = graph->routines.items[i];
      members[i] = (member){own, i, XH_NONE, XH_NONE, 0, 0, i, own.size ? own.size : 1, own.heat};
      ranking.items[i] = &members[i];
    }
    find_callers(graph, members);
    XH_SORT(ranking, hottest_first);
    for (size_t i = 0; i < count; i++)
      join_caller(members, (uint32_t)(ranking.items[i] - members));
    XH_SORT(ranking, densest_first);
    graph->routines.count = 0;
    for (size_t i = 0; i < count; i++) {
      uint32_t first = (uint32_t)(ranking.items[i] - members);
      for (uint32_t at = members[first].leader == first ? first : XH_NONE; at != XH_NONE;
           at = members[at].next)
        graph->routines.items[graph->routines.count++] = members[at].routine;
    }
  }
  free(all.items);
  free(ranking.items);
  return has_room;
}
