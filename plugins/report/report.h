/* The parts of the report plugin. They write the JSON that page/view.js and page/health.js
 * describe. Those that return bool are false when memory runs out. */
#ifndef REPORT_H
#define REPORT_H

#include <xhost/views/flame.h>
#include <xhost/xhost.h>

/* What a function, or one caller's use of it, costs. Open calls count too, as in the flame graph.
 */
typedef struct usage {
  uint64_t count;
  uint64_t total; /* of the outermost calls */
  uint64_t self;
  uint64_t partial_count;
  uint32_t function;
  uint32_t caller; /* in edges; 0 for a root */
  uint32_t times_on_path;
  uint32_t callers; /* how many edges lead here */
  uint32_t callees;
  int32_t id;
  int32_t caller_id;
} usage;

typedef struct usages {
  XH_VECTOR(usage) rows;
  xh_map numbers;
} usages;

/* Adds up the tree of one thread, or all of it (XH_NONE). Afterwards the rows are in order of their
 * totals, largest first, and `numbers` is empty. */
bool count_usage(const xh_flame *tree, uint32_t thread, usages *functions, usages *edges);

/* The thread stats, by function. Set `stats`, and zero the rest. */
typedef struct latencies {
  xh_array stats;
  XH_VECTOR(uint32_t) first; /* by function: 1 + an index in `stats`, or 0 */
  XH_VECTOR(uint32_t) next;  /* likewise, by index in `stats` */
  XH_VECTOR(struct value_run) runs;
} latencies;

bool latencies_init(latencies *index);
void latencies_deinit(latencies *index);
/* How many calls of one thread, or of all (XH_NONE), had no exit and ended with a caller. */
uint64_t count_unwound(const latencies *index, uint32_t function, uint32_t thread);
/* Percentiles and a histogram of one thread, or of all (XH_NONE); null if no call finished. */
bool put_latency(xh_output *out, latencies *index, uint32_t function, uint32_t thread);

typedef struct page {
  const xh_host *host;
  xh_output *out;
  xh_flame_names names;
  latencies latency;
} page;

/* The keys "threads" and "views": all threads together, then the busiest by themselves. */
bool put_views(page *report);

void put_health(const page *report);

#endif
