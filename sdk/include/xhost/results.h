/* The accountant's shared results. Ask for them in the subscription. The host computes each once,
 * however many plugins want it, and they are read in `finish`.
 *
 * Without XH_INPUT_DURATIONS only counts and sums are known, and the other figures are 0. With
 * XH_INPUT_SAMPLED, `count`, `sum` and `outermost` are all the samples that passed through, and
 * `self` is those that ended there. A sum that would not fit stays at UINT64_MAX.
 *
 * Samples differ in weight, so numbers of samples can rank wrongly. The weights service at the end
 * of this file has the same results in the metric that the user chose: use it for shares, orders
 * and widths. On a trace the two services agree. */
#ifndef XHOST_RESULTS_H
#define XHOST_RESULTS_H

#include <xhost/trace.h>

XH_BEGIN_C

#define XH_RESULTS_SERVICE "xhost.results/1"
#define XH_WEIGHTS_SERVICE "xhost.results/2"

typedef struct xh_value_count {
  uint64_t value;
  uint64_t count;
} xh_value_count;

/* One group of calls. Partial calls are in the `partial_` fields alone, so `count` may be 0. The
 * values are durations, except in self stats, where they are self times. A percentile p is exact:
 * the sorted value at index floor(count * p). */
typedef struct xh_stats {
  uint64_t count;
  uint64_t sum;       /* of the values, nested calls too */
  uint64_t self;      /* of the self times */
  uint64_t outermost; /* of the values of the calls that are not nested */
  uint64_t min;
  uint64_t median;
  uint64_t p90;
  uint64_t p99;
  uint64_t p999;
  uint64_t max;
  uint64_t unwound_count; /* part of `count` */
  uint64_t partial_count;
  uint64_t partial_sum;
  uint32_t function;
  uint32_t caller; /* in edge stats; else, and for roots, 0 */
  uint32_t thread; /* in thread stats; else XH_NONE */
  uint32_t reserved;
  xh_array values; /* of xh_value_count, ascending */
  const void *reserved_pointer;
  uint64_t partial_self;
  uint64_t partial_outermost; /* of `partial_sum`, the calls that are not nested */
} xh_stats;

/* A number of 128 bits. */
typedef struct xh_wide {
  uint64_t low;
  uint64_t high;
} xh_wide;

/* All the calls along one call path, partial ones included. */
typedef struct xh_node {
  uint64_t count;
  uint64_t sum;
  uint64_t self;
  uint64_t min;
  uint64_t max;
  uint64_t self_min;
  uint64_t self_max;
  xh_wide squares; /* the sum of the squared durations, for xh_deviation */
  xh_wide self_squares;
  uint64_t leaf_count; /* the calls that called nothing and are not partial */
  uint64_t leaf_sum;
  uint64_t partial_count;
  uint64_t partial_sum;
  uint32_t function;
  uint32_t thread; /* XH_NONE in the merged tree */
  uint32_t depth;  /* 0 for a root */
  /* Indexes in the same array, or XH_NONE. Siblings are in the order in which they were first
   * called. The roots of all threads are siblings, and node 0 is the first of them. */
  uint32_t parent;
  uint32_t first_child;
  uint32_t next_sibling;
  uint64_t unwound_count; /* part of `count` */
} xh_node;

/* Kinds of ranges. Both ends of a range are in one module.
 *
 * A run lies between two neighbours in a branch stack: from the older one's target to the newer
 * one's source. Branches into, inside and out of the kernel are passed over, so an interrupt does
 * not split a run; kernel code has runs of its own. A run that goes backwards or is longer than
 * XH_LONGEST_RUN is left out, and so is the branch that led to it. A sample with
 * XH_SAMPLE_SOME_BRANCHES has no runs and no loose ends. */
#define XH_RANGES_ADDRESSES 0u  /* sampled instruction pointers; `end` equals `start` */
#define XH_RANGES_RUNS 1u       /* code run straight through, from `start` to `end` inclusive */
#define XH_RANGES_BRANCHES 2u   /* taken branches from `start` to `end` */
#define XH_RANGES_LOOSE_ENDS 3u /* a stack's newest target and oldest source outside the kernel */
#define XH_RANGES_FUNCTIONS 4u  /* traced functions, first to last byte, by their calls */

/* In the flags of a run at the end of a stack: it leads into the kernel, or back from there. Its
 * other end is also a loose end. */
#define XH_RUN_IS_CUT 0x100u

#define XH_LONGEST_RUN 0x100000u /* of `end` less `start` */

/* Addresses are as in xh_address. */
typedef struct xh_range {
  uint64_t start;
  uint64_t end;
  uint64_t count;
  uint32_t module;
  uint32_t flags; /* XH_ADDRESS_*, XH_RUN_IS_CUT */
} xh_range;

/* A result that this plugin did not ask for is empty. */
typedef struct xh_results_service {
  uint32_t size;
  uint32_t reserved;
  /* [finish] Of xh_stats; `which` is one XH_WANT_*_STATS. In order of process and thread id, then
   * the caller's id, then the function's. */
  xh_array (*stats)(const xh_host *host, uint32_t which);
  /* [finish] Of xh_node; `which` is XH_WANT_TREE or XH_WANT_THREAD_TREES. A parent comes before its
   * children. A tree may be 100,000s deep, so walk it without recursion. */
  xh_array (*tree)(const xh_host *host, uint32_t which);
  /* [finish] Of xh_range; `kind` is XH_RANGES_*. In order of module, start and end. */
  xh_array (*ranges)(const xh_host *host, uint32_t kind);
} xh_results_service;

static inline const xh_results_service *xh_results(const xh_host *host) {
  return (const xh_results_service *)host->service(host, XH_RESULTS_SERVICE);
}

/* The results by metric. `metric` is an index in `metrics`. On samples, `count` and `leaf_count`
 * are numbers of that metric's samples, and the sums are weights. For metric 0, rows and nodes have
 * the same indexes as in the results service; for the others they do not. */
typedef struct xh_weights_service {
  uint32_t size;
  uint32_t reserved;
  /* [finish] Of xh_metric: those that --metric chose, or the default; at least one. The first
   * decides shares, orders and widths. With XH_WANT_ALL_METRICS the inputs' others follow. */
  xh_array (*metrics)(const xh_host *host);
  xh_array (*stats)(const xh_host *host, uint32_t which, uint32_t metric); /* [finish] */
  xh_array (*tree)(const xh_host *host, uint32_t which, uint32_t metric);  /* [finish] */
} xh_weights_service;

static inline const xh_weights_service *xh_weights(const xh_host *host) {
  return (const xh_weights_service *)host->service(host, XH_WEIGHTS_SERVICE);
}

/* [finish] Short forms for the first metric. */
static inline const xh_metric *xh_metric_of(const xh_host *host) {
  return XH_AT(xh_metric, xh_weights(host)->metrics(host), 0);
}

static inline xh_array xh_weighed_stats(const xh_host *host, uint32_t which) {
  return xh_weights(host)->stats(host, which, 0);
}

static inline xh_array xh_weighed_tree(const xh_host *host, uint32_t which) {
  return xh_weights(host)->tree(host, which, 0);
}

XH_END_C
#endif
