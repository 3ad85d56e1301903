#include "heat_steps.h"

#include <xhost/views/modules.h>
#include <xhost/xhost.h>

enum { MOST_LISTED = 8 };

typedef struct usage {
  uint64_t hits;  // samples, or calls
  uint64_t runs;  // branch records alone can reach a file, and text profiles may have nothing else
  bool is_kernel; // its addresses are no ELF file's
  uint32_t module;
  const xh_module *facts; // NULL for module 0
} usage;

typedef XH_VECTOR(usage) usages;

static void tally(const xh_host *host, uint32_t kind, usages *all) {
  bool is_hit = kind == XH_RANGES_ADDRESSES || kind == XH_RANGES_FUNCTIONS;
  xh_array ranges = xh_results(host)->ranges(host, kind);
  XH_EACH (xh_range, range, ranges) {
    usage *its = &all->items[range->module];
    uint64_t *count = is_hit ? &its->hits : &its->runs;
    *count = xh_add_saturating(*count, range->count);
    its->is_kernel |= range->flags & XH_ADDRESS_KERNEL;
  }
}

static const char *path_of(const usage *its) {
  return its->facts ? its->facts->path : "code in no known file";
}

static int most_used_first(const void *left, const void *right) {
  const usage *a = left, *b = right;
  if (a->hits != b->hits)
    return XH_COMPARE(b->hits, a->hits);
  if (a->runs != b->runs)
    return XH_COMPARE(b->runs, a->runs);
  return strcmp(path_of(a), path_of(b));
}

static bool rank_modules(const xh_host *host, usages *all) {
  const xh_symbols_service *symbols = xh_symbols(host);
  uint32_t limit = symbols->module_limit(host);
  if (!XH_EXTEND(*all, limit) || !all->items)
    return false;
  for (uint32_t module = 1; module < all->count; module++)
    all->items[module] = (usage){.module = module, .facts = symbols->module(host, module)};
  tally(host, XH_RANGES_ADDRESSES, all);
  tally(host, XH_RANGES_FUNCTIONS, all);
  tally(host, XH_RANGES_RUNS, all);
  tally(host, XH_RANGES_LOOSE_ENDS, all);
  XH_SORT(*all, most_used_first);
  return true;
}

static bool is_used(const usage *its) { return its->hits || its->runs; }

static bool is_given(const usage *its) { return its->facts && its->facts->flags & XH_MODULE_GIVEN; }

static size_t count_given(const usages *all) {
  size_t count = 0;
  for (size_t i = 0; i < all->count; i++)
    count += is_given(&all->items[i]);
  return count;
}

static const usage *best_of(const usages *all) {
  bool any_given = count_given(all) > 0;
  for (size_t i = 0; i < all->count && is_used(&all->items[i]); i++) {
    const usage *its = &all->items[i];
    if (any_given ? is_given(its) : its->facts && !its->is_kernel)
      return its;
  }
  return NULL;
}

static const char *unit_of(const xh_host *host) {
  bool has_calls = xh_results(host)->ranges(host, XH_RANGES_FUNCTIONS).count > 0;
  return has_calls || xh_trace_of(host)->contents & XH_INPUT_DURATIONS ? "calls" : "samples";
}

static void put_count(xh_output *out, const xh_host *host, const usages *all, const usage *its) {
  uint64_t total = 0;
  for (size_t i = 0; i < all->count; i++)
    total = xh_add_saturating(total, all->items[i].hits);
  if (its->hits)
    xh_printf(out, "%s of the %s %s", xh_count_label(its->hits).text, xh_count_label(total).text,
              unit_of(host));
  else
    xh_printf(out, "%s branch ranges", xh_count_label(its->runs).text);
}

static void put_used_files(xh_output *out, const xh_host *host, const usages *all) {
  for (size_t i = 0; i < all->count && is_used(&all->items[i]); i++) {
    if (i == MOST_LISTED) {
      xh_put(out, ", and other files have fewer");
      return;
    }
    xh_printf(out, "%s%s has ", i ? ", " : "; ", path_of(&all->items[i]));
    put_count(out, host, all, &all->items[i]);
  }
}

static void put_why_none(xh_output *out, const xh_host *host, const usages *all,
                         const char *option) {
  size_t given = count_given(all);
  const char *separator = "";
  for (size_t i = 0; i < all->count; i++)
    if (is_given(&all->items[i])) {
      xh_printf(out, "%s%s", separator, path_of(&all->items[i]));
      separator = " and ";
    }
  if (given)
    xh_printf(out, " %s no %s", given == 1 ? "has" : "have", unit_of(host));
  else
    xh_printf(out, "no %s lie in a known binary; name one with %s", unit_of(host), option);
  if (given || all->items[0].facts)
    put_used_files(out, host, all);
}

// No binary can help then.
static bool has_only_names(const xh_host *host) {
  uint32_t limit = xh_symbols(host)->function_limit(host);
  for (uint32_t index = 1; index < limit; index++) {
    const xh_function *function = xh_function_of(host, index);
    if (function->address || function->flags & (XH_FUNCTION_XRAY_ID | XH_FUNCTION_RENUMBERED))
      return false;
  }
  return limit > 1 && !(xh_trace_of(host)->contents & XH_INPUT_SAMPLED);
}

static void report_choice(const xh_host *host, const usages *all, const usage *best,
                          const char *option) {
  xh_buffer message;
  xh_output *out = xh_buffer_init(&message);
  if (best) {
    xh_printf(out, "using %s, which has ", path_of(best));
    put_count(out, host, all, best);
    if (!is_given(best))
      xh_printf(out, "; choose another binary with %s", option);
  } else if (has_only_names(host)) {
    xh_put(out, "the trace names its functions, but does not say where their code lies");
  } else {
    put_why_none(out, host, all, option);
  }
  xh_report(host, best ? XH_NOTE : XH_ERROR, "%s", xh_buffer_text(&message).bytes);
  xh_buffer_deinit(&message);
}

uint32_t xh_choose_module_for(const xh_host *host, const char *option) {
  usages all = {0};
  if (!rank_modules(host, &all)) {
    (void)xh_out_of_memory(host);
    return 0;
  }
  const usage *best = best_of(&all);
  if (option && !(best && count_given(&all) == 1))
    report_choice(host, &all, best, option);
  uint32_t module = best ? best->module : 0;
  free(all.items);
  return module;
}

uint32_t xh_choose_module(const xh_host *host) { return xh_choose_module_for(host, "-m"); }

uint32_t xh_find_module(const xh_host *host) { return xh_choose_module_for(host, NULL); }
