// What is kept of each run: a few figures for every function name.
#ifndef DIFF_RUNS_H
#define DIFF_RUNS_H

#include <xhost/kit/strings.h>
#include <xhost/xhost.h>

// One function in one run. Times are in that run's ticks.
typedef struct figures {
  uint64_t calls; // the whole ones
  uint64_t self;
  uint64_t median; // of the self times
  bool is_present;
  bool is_off_cpu;
} figures;

typedef struct run {
  const char *path;
  uint64_t frequency;
  uint32_t contents;
  bool has_names;
  double self; // of all functions
  XH_VECTOR(figures) by_name;
} run;

typedef struct run_set {
  const xh_host *host;
  xh_strings names;
  XH_VECTOR(run) runs; // the baseline's come first
  size_t baseline_count;
  // Set by runs_agree.
  uint64_t frequency;
  uint32_t contents;
} run_set;

// Both return XH_OK, or XH_FAILED after reporting why. `binaries` is as in xh_analysis_request.
int32_t runs_add(run_set *set, const char *path, xh_array binaries);
// Finds the clock and the contents that all runs have in common.
int32_t runs_agree(run_set *set);
void runs_deinit(run_set *set);

static inline figures figures_in(const run *one, size_t name) {
  return name < one->by_name.count ? one->by_name.items[name] : (figures){0};
}

#endif
