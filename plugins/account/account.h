// What the account plugin hands to the writer of each format.
#ifndef ACCOUNT_H
#define ACCOUNT_H

#include <xhost/kit/wanted.h>
#include <xhost/views/figures.h>
#include <xhost/xhost.h>

enum { SORT_ID = XH_FIGURE_NONE, SORT_NAME = XH_FIGURE_LIMIT };

// Which rows are shown, and in what order.
typedef struct selection {
  uint32_t which; // XH_WANT_*_STATS
  uint32_t sort;  // an xh_figure or SORT_*
  bool reverses;
  uint64_t top;
  xh_wanted functions;
} selection;

typedef struct row {
  const xh_stats *stats;   // on samples, their numbers
  const xh_thread *thread; // NULL unless rows are per thread
  const char *name;        // only when sorting by name
  uint64_t key;
  int32_t id;
  int32_t direction; // -1 if larger keys come first
  uint32_t number;   // its place among all rows, before they were chosen and sorted
  bool has_open_time;
} row;

typedef XH_VECTOR(row) rows;

// Of the samples of one metric.
typedef struct weights {
  uint64_t total;
  uint64_t self;
  uint64_t samples;
} weights;

typedef struct report {
  const xh_host *host;
  const xh_trace *trace;
  xh_output *out;
  bool per_thread;
  rows finished;         // sorted, and cut to --top
  rows open;             // those with unfinished calls, longest first
  size_t finished_count; // before --top

  xh_array metrics;           // of xh_metric; empty unless the inputs are sampled
  XH_VECTOR(weights) weighed; // by row number, and then by metric
  XH_VECTOR(weights) wholes;  // by metric, of all rows
  XH_VECTOR(xh_stats) blanks; // for the rows that the first metric lacks
} report;

// Each is false when memory runs out.
bool collect_rows(report *account, selection *chosen);
bool write_table(const report *account);
bool write_csv(const report *account);
bool write_json(const report *account);
bool write_llvm_text(const report *account);
bool write_llvm_csv(const report *account);

void report_deinit(report *account);

// The row's figures. A frame that is no function, such as a module, has its open time in them.
xh_stats figures_of(const row *entry);

// On samples stats are made from this tree, which alone has the number of all samples.
static inline uint32_t tree_behind(uint32_t which) {
  return which == XH_WANT_THREAD_STATS ? XH_WANT_THREAD_TREES : XH_WANT_TREE;
}

static inline weights weights_of(const report *account, const row *entry, uint32_t metric) {
  return account->weighed.items[(size_t)entry->number * account->metrics.count + metric];
}

#endif
