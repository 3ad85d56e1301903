#include "results/range_results.h"

#include "base/sized.h"

bool results_add_ranges(struct results *results, uint32_t kind, xh_array ranges, failure *error) {
  if (!(results->plain.wants & XH_WANT_RANGES) || kind >= XH_RANGES_FUNCTIONS)
    return true;
  uint32_t module_limit = symbols_module_limit(results->lens->keys.symbols);
  for (uint32_t i = 0; i < ranges.count; i++) {
    xh_range range;
    COPY_ITEM(&range, ranges, i);
    if (range.module >= module_limit)
      return fail(error, "a range lies in a module that does not exist");
    if (kind == XH_RANGES_RUNS &&
        (range.end < range.start || range.end - range.start > XH_LONGEST_RUN))
      continue;
    if (range.count && !range_table_add(&results->ranges->kinds[kind], range))
      return fail_memory(error);
  }
  return true;
}

static bool add_traced_functions(struct results *results) {
  bool is_by_function = results->plain.wants & XH_WANT_FUNCTION_STATS;
  xh_array rows = figures_stats(&results->plain,
                                is_by_function ? XH_WANT_FUNCTION_STATS : XH_WANT_THREAD_STATS);
  XH_EACH (xh_stats, stats, rows) {
    const xh_function *function = symbols_function(results->lens->keys.symbols, stats->function);
    uint64_t last_byte = function->code_size ? function->code_size - 1 : 0;
    xh_range range = {.start = function->address,
                      .end = xh_add_saturating(function->address, last_byte),
                      .count = xh_add_saturating(stats->count, stats->partial_count),
                      .module = function->module};
    bool is_code = !(function->flags & XH_FUNCTION_OFF_CPU) &&
                   (!(function->flags & XH_FUNCTION_GROUP) || function->base);
    if (range.count && is_code &&
        !range_table_add(&results->ranges->kinds[XH_RANGES_FUNCTIONS], range))
      return false;
  }
  return true;
}

// The table is sorted. A range belongs to the function in which it starts.
static bool keep_shown_ranges(const struct lens *lens, range_table *table) {
  size_t kept = 0;
  for (size_t i = 0; i < table->count; i++) {
    const xh_range *range = &table->slots[i];
    xh_address start = {range->start, range->module, range->flags};
    uint32_t function = symbols_function_at(lens->keys.symbols, start.module, named_address(start));
    if (!function)
      return false;
    if (filter_verdict(lens->filter, function) & FUNCTION_IS_SHOWN)
      table->slots[kept++] = *range;
  }
  table->count = kept;
  return true;
}

static bool finish_kind(struct results *results, uint32_t kind) {
  range_table *table = &results->ranges->kinds[kind];
  for (unsigned worker = 1; worker < results->plain.workers; worker++)
    if (!range_table_merge(table, &results->ranges[worker].kinds[kind]))
      return false;
  range_table_sort(table);
  return kind == XH_RANGES_FUNCTIONS || !filter_has_names(results->lens->filter) ||
         keep_shown_ranges(results->lens, table);
}

bool range_results_finish(struct results *results, failure *error) {
  if (!(results->plain.wants & XH_WANT_RANGES))
    return true;
  if (!(results->plain.contents & XH_INPUT_SAMPLED) && !add_traced_functions(results))
    return fail_memory(error);
  for (unsigned worker = 0; worker < results->plain.workers; worker++)
    if (!ranges_settle(&results->ranges[worker]))
      return fail_memory(error);
  for (uint32_t kind = 0; kind < RANGE_KINDS; kind++)
    if (!finish_kind(results, kind))
      return fail_memory(error);
  return true;
}

xh_array results_ranges(const struct results *results, uint32_t kind) {
  range_table table = kind < RANGE_KINDS ? results->ranges->kinds[kind] : (range_table){0};
  return xh_array_of(table.slots, table.count, sizeof(xh_range));
}
