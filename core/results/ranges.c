#include "results/ranges.h"

// A branch and the run that follows it are counted together, which halves the look-ups. Such a step
// starts at the branch's target and ends at its source, and its flags hold the rest.
enum {
  ADDRESS_FLAGS = 0xff,
  STEP_HAS_BRANCH = 0x100,
  STEP_HAS_RUN = 0x200,
  STEP_LENGTH_SHIFT = 10
};

static inline xh_address source_of(const xh_branch *branch) {
  return (xh_address){branch->from, branch->from_module, branch->from_flags};
}

static inline xh_address target_of(const xh_branch *branch) {
  return (xh_address){branch->to, branch->to_module, branch->to_flags};
}

static inline bool share_module(xh_address left, xh_address right) {
  return left.module == right.module && left.flags == right.flags;
}

static bool count_place(range_set *ranges, uint32_t kind, xh_address place) {
  return range_table_add(
      &ranges->kinds[kind],
      (xh_range){place.address, place.address, ranges->times, place.module, place.flags});
}

static bool count_waiting(range_set *ranges) {
  size_t count = ranges->waiting_count;
  ranges->waiting_count = 0;
  return range_table_add_all(&ranges->steps, ranges->waiting, count);
}

// `next` is the branch that ends the run, or NULL if this is the newest.
static inline bool count_step(range_set *ranges, const xh_branch *branch, const xh_branch *next) {
  xh_address target = target_of(branch);
  xh_range step = {target.address, 0, ranges->times, target.module, target.flags & ADDRESS_FLAGS};
  if (next) {
    uint64_t length = next->from - target.address;
    if (!share_module(target, source_of(next)) || next->from < target.address ||
        length > XH_LONGEST_RUN)
      return true;
    step.flags |= STEP_HAS_RUN | (uint32_t)length << STEP_LENGTH_SHIFT;
  }
  if (share_module(target, source_of(branch))) {
    step.flags |= STEP_HAS_BRANCH;
    step.end = branch->from;
  }
  ranges->waiting[ranges->waiting_count++] = step;
  return ranges->waiting_count < WAITING_STEPS || count_waiting(ranges);
}

static inline bool touches_kernel(const xh_branch *branch) {
  return (branch->from_flags | branch->to_flags) & XH_ADDRESS_KERNEL;
}

static bool count_cut_run(range_set *ranges, const xh_branch *older) {
  xh_address start = target_of(older), end = source_of(older - 1);
  xh_range run = {start.address, end.address, ranges->times, start.module,
                  start.flags | XH_RUN_IS_CUT};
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

static bool count_single_branches(range_set *ranges, const xh_sample *sample) {
  XH_EACH (xh_branch, branch, sample->branches) {
    if (!count_step(ranges, branch, NULL))
      return false;
  }
  return true;
}

bool ranges_count_sample(range_set *ranges, const xh_sample *sample) {
  xh_address place = {sample->address, sample->module, sample->flags};
  ranges->times = sample->count;
  if (sample->traits & XH_SAMPLE_SOME_BRANCHES)
    return count_single_branches(ranges, sample) && count_place(ranges, XH_RANGES_ADDRESSES, place);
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
  return count_place(ranges, XH_RANGES_ADDRESSES, place) &&
         (!newest || (count_place(ranges, XH_RANGES_LOOSE_ENDS, target_of(newest)) &&
                      count_place(ranges, XH_RANGES_LOOSE_ENDS, source_of(oldest))));
}

bool ranges_settle(range_set *ranges) {
  if (!count_waiting(ranges))
    return false;
  for (size_t i = 0; i < ranges->steps.capacity; i++) {
    xh_range step = ranges->steps.slots[i];
    uint32_t flags = step.flags & ADDRESS_FLAGS;
    uint64_t run_end = step.start + (step.flags >> STEP_LENGTH_SHIFT);
    xh_range run = {step.start, run_end, step.count, step.module, flags};
    xh_range branch = {step.end, step.start, step.count, step.module, flags};
    if ((step.flags & STEP_HAS_RUN && !range_table_add(&ranges->kinds[XH_RANGES_RUNS], run)) ||
        (step.flags & STEP_HAS_BRANCH &&
         !range_table_add(&ranges->kinds[XH_RANGES_BRANCHES], branch)))
      return false;
  }
  range_table_deinit(&ranges->steps);
  return true;
}

void ranges_deinit(range_set *ranges) {
  for (uint32_t kind = 0; kind < RANGE_KINDS; kind++)
    range_table_deinit(&ranges->kinds[kind]);
  range_table_deinit(&ranges->steps);
}
