#include "layout.h"

#include <xhost/trace.h>

const named_kind groupings[GROUPINGS] = {{"function", XH_WANT_FUNCTION_STATS},
                                         {"edge", XH_WANT_EDGE_STATS},
                                         {"thread", XH_WANT_THREAD_STATS},
                                         {"self", XH_WANT_SELF_STATS},
                                         {"recursion", XH_WANT_RECURSION_STATS}};

const named_kind range_kinds[RANGE_KINDS] = {{"address", XH_RANGES_ADDRESSES},
                                             {"run", XH_RANGES_RUNS},
                                             {"branch", XH_RANGES_BRANCHES},
                                             {"loose end", XH_RANGES_LOOSE_ENDS}};

const uint32_t content_flags[CONTENT_FLAGS] = {XH_INPUT_TREE, XH_INPUT_DURATIONS, XH_INPUT_RANGES,
                                               XH_INPUT_SAMPLED};

const uint32_t range_flags[RANGE_FLAGS] = {XH_ADDRESS_KERNEL, XH_ADDRESS_FILE_OFFSET,
                                           XH_RUN_IS_CUT};

#define STATS(field) offsetof(xh_stats, field)
const size_t stats_figures[STATS_FIGURES] = {
    STATS(count),         STATS(sum),           STATS(self),       STATS(outermost), STATS(min),
    STATS(median),        STATS(p90),           STATS(p99),        STATS(p999),      STATS(max),
    STATS(unwound_count), STATS(partial_count), STATS(partial_sum)};

#define NODE(field) offsetof(xh_node, field)
const size_t node_figures[NODE_FIGURES] = {NODE(count),         NODE(sum),        NODE(self),
                                           NODE(min),           NODE(max),        NODE(self_min),
                                           NODE(self_max),      NODE(leaf_count), NODE(leaf_sum),
                                           NODE(partial_count), NODE(partial_sum)};
