#include "perf/unfinished.h"

#include <xhost/kit/feed.h>
#include <xhost/kit/units.h>

static const struct {
  const char *name;
  const char *description;
  const char *advice;
} causes[STACK_ENDS] = {
    [END_OF_COPY] = {"stacks_beyond_copy", "stacks unfinished where their copy ends",
                     "perf copies only the top of each stack; for deeper ones record with "
                     "--call-graph dwarf,SIZE, where SIZE is up to 65528"},
    [END_NO_FILE] = {"stacks_without_file", "stacks unfinished in code whose file is not at hand",
                     "unwinding needs the files that were run; give them with -m or --symfs, and "
                     "let JIT compilers keep frame pointers"},
    [END_NO_TABLE] = {"stacks_without_table", "stacks unfinished in code without unwinding tables",
                      "build with -fasynchronous-unwind-tables for whole stacks"},
    [END_UNMAPPED] = {"stacks_unmapped", "stacks unfinished outside all mappings, as during exec",
                      NULL},
    [END_DAMAGED] = {"stacks_astray", "stacks unfinished where tables and stack disagree", NULL},
    [END_FOREIGN] = {"stacks_of_other_machines", "stacks not unwound",
                     "only the stacks of x86-64 and AArch64 programs are unwound; record others "
                     "with --call-graph fp"},
    [END_NEVER_FOLLOWED] = {"stacks_left_deferred", "deferred call chains that never followed",
                            NULL},
    [END_NOT_SAMPLED] = {"waits_without_stack", "waits without a sample of their stack",
                         "for the stack of every wait, record with -e context-switches/period=1/"},
};

static void add(struct end_count *total, struct end_count added) {
  if (added.count && (!total->count || added.first_place < total->first_place))
    total->first_place = added.first_place;
  total->count += added.count;
}

void census_count(stack_census *census, stack_end end, uint64_t place) {
  add(&census->ends[end], (struct end_count){1, place});
}

void census_merge(stack_census *whole, stack_census *part) {
  for (size_t end = 0; end < STACK_ENDS; end++)
    add(&whole->ends[end], part->ends[end]);
  whole->guessed_count += part->guessed_count;
  *part = (stack_census){0};
}

void census_report(const stack_census *census, const xh_feed *feed) {
  enum { WORTH_ADVICE = 100 }; // a cause that has one in this many stacks
  uint64_t total = 0;
  for (size_t end = 0; end < STACK_ENDS; end++)
    total += census->ends[end].count;
  for (size_t end = END_REACHED + 1; end < STACK_ENDS; end++) {
    struct end_count counted = census->ends[end];
    feed->repair(feed, causes[end].name, causes[end].description, counted.count,
                 counted.first_place);
    if (causes[end].advice && counted.count > total / WORTH_ADVICE)
      feed->report(feed, XH_NOTE, XH_NO_PLACE, causes[end].advice);
  }
  if (census->guessed_count)
    xh_feed_report(feed, XH_NOTE, XH_NO_PLACE,
                   "frame pointers stood in for missing unwinding tables in %s of %s stacks, which "
                   "may therefore lack a caller",
                   xh_count_label(census->guessed_count).text, xh_count_label(total).text);
}
