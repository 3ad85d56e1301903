#include "samples/ranges.h"

static inline xh_address source_of(const xh_branch *branch) {
  return (xh_address){branch->from, branch->from_module, branch->from_flags};
}

static inline xh_address target_of(const xh_branch *branch) {
  return (xh_address){branch->to, branch->to_module, branch->to_flags};
}

static inline bool share_module(xh_address left, xh_address right) {
  return left.module == right.module && left.flags == right.flags;
}

static inline bool count(range_set *ranges, uint32_t kind, xh_address start, xh_address end) {
  return range_table_add(&ranges->kinds[kind],
                         (xh_range){start.address, end.address, 1, start.module, start.flags});
}

static inline bool count_branch(range_set *ranges, const xh_branch *branch) {
  xh_address source = source_of(branch), target = target_of(branch);
  return !share_module(source, target) || count(ranges, XH_RANGES_BRANCHES, source, target);
}

// A branch, and the run from there to the next one. That is NULL for the newest.
static inline bool count_step(range_set *ranges, const xh_branch *branch, const xh_branch *next) {
  if (!next)
    return count_branch(ranges, branch);
  xh_address start = target_of(branch), end = source_of(next);
  if (!share_module(start, end) || end.address < start.address ||
      end.address - start.address > XH_LONGEST_RUN)
    return true;
  return count(ranges, XH_RANGES_RUNS, start, end) && count_branch(ranges, branch);
}

static inline bool touches_kernel(const xh_branch *branch) {
  return (branch->from_flags | branch->to_flags) & XH_ADDRESS_KERNEL;
}

static bool count_cut_run(range_set *ranges, const xh_branch *older) {
  xh_address start = target_of(older), end = source_of(older - 1);
  xh_range run = {start.address, end.address, 1, start.module, start.flags | XH_RUN_IS_CUT};
  return !share_module(start, end) || end.address < start.address ||
         end.address - start.address > XH_LONGEST_RUN ||
         range_table_add(&ranges->kinds[XH_RANGES_RUNS], run);
}

// Where a stack begins or ends in the kernel, the run next to that has a user's branch at one end.
static bool count_cut_runs(range_set *ranges, const xh_branch *branches, uint32_t length) {
  uint32_t first = 0, end = length;
  while (first < end && touches_kernel(&branches[first]))
    first++;
  while (first < end && touches_kernel(&branches[end - 1]))
    end--;
  return first == end || ((first == 0 || count_cut_run(ranges, &branches[first])) &&
                          (end == length || count_cut_run(ranges, &branches[end])));
}

bool ranges_count_sample(range_set *ranges, const xh_sample *sample) {
  if (!count_cut_runs(ranges, sample->branches.items, sample->branches.count))
    return false;
  const xh_branch *branches = sample->branches.items;
  const xh_branch *newest = NULL, *oldest = NULL; // of those outside the kernel
  for (uint32_t i = 0; i < sample->branches.count; i++) {
    const xh_branch *branch = &branches[i], *next = oldest;
    if (!touches_kernel(branch)) {
      newest = newest ? newest : branch;
      oldest = branch;
    } else if (branch->to_flags & XH_ADDRESS_KERNEL) {
      next = i ? branch - 1 : NULL;
    } else {
      continue;
    }
    if (!count_step(ranges, branch, next))
      return false;
  }
  xh_address place = {sample->address, sample->module, sample->flags};
  return count(ranges, XH_RANGES_ADDRESSES, place, place) &&
         (!newest || (count(ranges, XH_RANGES_LOOSE_ENDS, target_of(newest), target_of(newest)) &&
                      count(ranges, XH_RANGES_LOOSE_ENDS, source_of(oldest), source_of(oldest))));
}
