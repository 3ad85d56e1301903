// What is kept of each run: a few figures for every function name, and for every pair of them.
#ifndef DIFF_RUNS_H
#define DIFF_RUNS_H

#include <xhost/kit/strings.h>
#include <xhost/views/sides.h>
#include <xhost/xhost.h>

#define MEASURE_WORDS "self|total|p90|p99|calls"
typedef enum measure { BY_SELF, BY_TOTAL, BY_P90, BY_P99, BY_CALLS } measure;

// One function in one run. Amounts are in that run's metric.
typedef struct figures {
  uint64_t calls;   // the whole ones, or the samples that passed through
  uint64_t entries; // with the open and clipped calls
  uint64_t self;
  uint64_t sum;   // of the whole calls
  uint64_t total; // the same, with recursion counted once
  uint64_t spent; // that, with the open and clipped calls
  uint64_t self_samples;
  uint64_t self_percentile; // of single calls, at the rank that suits the measure
  uint64_t percentile;      // of their durations
  double percentile_error;  // the standard error of its logarithm
  bool is_present;
  bool is_off_cpu;
  bool waits; // for other threads, as it seems

  // Set by measure_costs, in the unit of the whole set. NaN if unknown.
  double cost;           // what is compared
  double least_variance; // of its logarithm, from the number of calls or samples
  double yardstick;      // the self cost that drift is measured by
} figures;

// The calls from one function to another in one run, with the open and clipped ones.
typedef struct edge_figures {
  uint64_t entries;
  uint64_t spent;
} edge_figures;

typedef struct run {
  xh_side side;
  bool has_names;
  double self; // of all functions on the CPU
  double self_samples;
  // After measure_costs, these have all names and edges.
  XH_VECTOR(figures) by_name;
  XH_VECTOR(edge_figures) by_edge;
} run;

typedef struct edge {
  uint32_t caller; // names; XH_NONE above a root
  uint32_t callee;
} edge;

typedef struct run_set {
  const xh_host *host;
  measure measure;
  xh_array wanted; // of xh_string: the values of --function

  xh_strings names;
  xh_strings texts; // of the runs' metrics
  xh_map edge_numbers;
  XH_VECTOR(edge) edges;
  XH_VECTOR(bool) is_named; // by name: --function means it
  XH_VECTOR(bool) is_found; // for each of `wanted`
  XH_VECTOR(run) runs;      // the baseline's come first
  size_t baseline_count;

  // What all runs have in common.
  uint64_t frequency;
  uint32_t contents;
  const xh_metric *metric;
  bool counts_samples; // since some runs have no weights
} run_set;

// Set the first three fields, and zero the rest. `baselines` and `binaries` are of xh_string.
// XH_OK, or another status after reporting why.
int32_t runs_read(run_set *set, xh_array baselines, xh_array binaries);
void runs_deinit(run_set *set);

void warn_of_slips(const xh_host *host, xh_array baselines, xh_array candidates);

// Each is false when memory runs out.
bool keep_figures(run_set *set, run *one, const xh_host *analysis);
bool measure_costs(run_set *set);
bool measure_call_rates(run_set *set);

static inline bool is_named(const run_set *set, size_t name) {
  return name < set->is_named.count && set->is_named.items[name];
}

static inline bool is_sampled(const run_set *set) { return set->contents & XH_INPUT_SAMPLED; }

// One of the run's ticks, or of its weights, in the common unit.
static inline double unit_of(const run_set *set, const run *one) {
  uint64_t frequency = one->side.frequency;
  return frequency && !is_sampled(set) ? (double)set->frequency / (double)frequency : 1;
}

typedef struct span {
  size_t first, end;
} span;

static inline span baseline_of(const run_set *set) { return (span){0, set->baseline_count}; }
static inline span candidate_of(const run_set *set) {
  return (span){set->baseline_count, set->runs.count};
}

#endif
