#include "samples/samples.h"

#include "base/sized.h"
#include "samples/frames.h"
#include "samples/ranges.h"
#include "samples/stack_counts.h"

struct sample_accountant {
  shared_results *results;
  filter *rules;
  frame_finder frames;
  stack_counts stacks;
  range_set ranges[]; // one for each worker; the first has all in the end
};

sample_accountant *samples_create(shared_results *results, symbols *names, filter *rules,
                                  failure *error) {
  sample_accountant *accountant =
      calloc(1, sizeof *accountant + results->workers * sizeof(range_set));
  if (!accountant) {
    (void)fail_memory(error);
    return NULL;
  }
  accountant->results = results;
  accountant->rules = rules;
  accountant->frames.names = names;
  return accountant;
}

void samples_destroy(sample_accountant *accountant) {
  if (!accountant)
    return;
  for (unsigned worker = 0; worker < accountant->results->workers; worker++)
    ranges_deinit(&accountant->ranges[worker]);
  frames_deinit(&accountant->frames);
  stack_counts_deinit(&accountant->stacks);
  free(accountant);
}

static void keep_threads_and_window(filter *rules, piece *work) {
  time_window window = filter_window(rules);
  size_t kept = 0;
  for (size_t i = 0; i < work->samples.count; i++) {
    const xh_sample *sample = &work->samples.items[i];
    if (filter_keeps_thread(rules, sample->thread) && sample->time >= window.from &&
        sample->time <= window.to)
      work->samples.items[kept++] = *sample;
  }
  work->samples.count = kept;
}

// Leaves the shown frames in the stack. False if the sample is not under a root.
static bool keep_shown_frames(filter *rules, frame_finder *frames) {
  bool is_under_root = false;
  size_t kept = 0;
  for (size_t i = 0; i < frames->stack.count; i++) {
    unsigned verdict = filter_verdict(rules, frames->stack.items[i]);
    is_under_root |= (verdict & FUNCTION_IS_ROOT) != 0;
    if (is_under_root && verdict & FUNCTION_IS_SHOWN)
      frames->stack.items[kept++] = frames->stack.items[i];
  }
  frames->stack.count = kept;
  return is_under_root;
}

static bool take_stacks(sample_accountant *accountant, piece *work, call_trees *trees,
                        failure *error) {
  frame_finder *frames = &accountant->frames;
  bool has_names = filter_has_names(accountant->rules);
  size_t kept = 0;
  for (size_t i = 0; i < work->samples.count; i++) {
    const xh_sample *sample = &work->samples.items[i];
    if (!frames_find_stack(frames, sample))
      return fail_memory(error);
    if (has_names && !keep_shown_frames(accountant->rules, frames))
      continue;
    size_t depth = frames->stack.count;
    if (depth && trees &&
        !stack_counts_add(&accountant->stacks, trees, sample->thread, frames->stack.items, depth,
                          error))
      return false;
    if (depth || sample->branches.count) // its branches may lie in functions that are shown
      work->samples.items[kept++] = *sample;
  }
  work->samples.count = kept;
  return true;
}

bool samples_take(sample_accountant *accountant, piece *work, failure *error) {
  filter *rules = accountant->rules;
  shared_results *results = accountant->results;
  call_trees *trees = results->wants & WANT_ANY_TREE ? &results->trees : NULL;
  if (filter_has_threads(rules) || filter_has_window(rules))
    keep_threads_and_window(rules, work);
  if ((trees || filter_has_names(rules)) && !take_stacks(accountant, work, trees, error))
    return false;
  return !work->is_last || !trees || stack_counts_flush(&accountant->stacks, trees, error);
}

bool samples_count_ranges(sample_accountant *accountant, piece *work, failure *error) {
  range_set *ranges = &accountant->ranges[work->worker];
  for (size_t i = 0; i < work->samples.count; i++)
    if (!ranges_count_sample(ranges, &work->samples.items[i]))
      return fail_memory(error);
  return true;
}

bool samples_add_ranges(sample_accountant *accountant, uint32_t kind, xh_array ranges,
                        failure *error) {
  if (!(accountant->results->wants & XH_WANT_RANGES) || kind >= XH_RANGES_FUNCTIONS)
    return true;
  uint32_t module_limit = symbols_module_limit(accountant->frames.names);
  for (uint32_t i = 0; i < ranges.count; i++) {
    xh_range range;
    COPY_ITEM(&range, ranges, i);
    if (range.module >= module_limit)
      return fail(error, "a range lies in a module that does not exist");
    if (kind == XH_RANGES_RUNS &&
        (range.end < range.start || range.end - range.start > XH_LONGEST_RUN))
      continue;
    if (range.count && !range_table_add(&accountant->ranges->kinds[kind], range))
      return fail_memory(error);
  }
  return true;
}

static bool add_traced_functions(sample_accountant *accountant) {
  bool is_by_function = accountant->results->wants & XH_WANT_FUNCTION_STATS;
  xh_array rows = results_stats(accountant->results,
                                is_by_function ? XH_WANT_FUNCTION_STATS : XH_WANT_THREAD_STATS);
  XH_EACH (xh_stats, stats, rows) {
    const xh_function *function = symbols_function(accountant->frames.names, stats->function);
    uint64_t last_byte = function->code_size ? function->code_size - 1 : 0;
    xh_range range = {.start = function->address,
                      .end = xh_add_saturating(function->address, last_byte),
                      .count = xh_add_saturating(stats->count, stats->partial_count),
                      .module = function->module};
    if (range.count && !(function->flags & XH_FUNCTION_OFF_CPU) &&
        !range_table_add(&accountant->ranges->kinds[XH_RANGES_FUNCTIONS], range))
      return false;
  }
  return true;
}

// The table is sorted. A range belongs to the function in which it starts.
static bool keep_shown_ranges(sample_accountant *accountant, range_table *table) {
  size_t kept = 0;
  for (size_t i = 0; i < table->count; i++) {
    const xh_range *range = &table->slots[i];
    uint32_t function = frames_function_at(&accountant->frames,
                                           (xh_address){range->start, range->module, range->flags});
    if (!function)
      return false;
    if (filter_verdict(accountant->rules, function) & FUNCTION_IS_SHOWN)
      table->slots[kept++] = *range;
  }
  table->count = kept;
  return true;
}

static bool finish_kind(sample_accountant *accountant, uint32_t kind) {
  range_table *table = &accountant->ranges->kinds[kind];
  for (unsigned worker = 1; worker < accountant->results->workers; worker++)
    if (!range_table_merge(table, &accountant->ranges[worker].kinds[kind]))
      return false;
  range_table_sort(table);
  return kind == XH_RANGES_FUNCTIONS || !filter_has_names(accountant->rules) ||
         keep_shown_ranges(accountant, table);
}

bool samples_finish(sample_accountant *accountant, failure *error) {
  const shared_results *results = accountant->results;
  if (!(results->wants & XH_WANT_RANGES))
    return true;
  if (!(results->contents & XH_INPUT_SAMPLED) && !add_traced_functions(accountant))
    return fail_memory(error);
  for (unsigned worker = 0; worker < results->workers; worker++)
    if (!ranges_settle(&accountant->ranges[worker]))
      return fail_memory(error);
  for (uint32_t kind = 0; kind < RANGE_KINDS; kind++)
    if (!finish_kind(accountant, kind))
      return fail_memory(error);
  return true;
}

xh_array samples_ranges(const sample_accountant *accountant, uint32_t kind) {
  range_table table = kind < RANGE_KINDS ? accountant->ranges->kinds[kind] : (range_table){0};
  return xh_array_of(table.slots, table.count, sizeof(xh_range));
}
