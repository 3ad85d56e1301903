// How a heat is named, described and graded for people.
#include "heat_coverage.h"

#include <math.h>
#include <xhost/xhost.h>

// A trace can name and place its functions without any symbol table.
static bool by_traced_function(xh_breakdown *result, const xh_heat *heat, xh_array ranges,
                               bool needs_symbol) {
  XH_VECTOR(xh_extent) extents = {0};
  uint32_t limit = xh_symbols(heat->host)->function_limit(heat->host);
  bool done = true;
  for (uint32_t index = 1; done && index < limit; index++) {
    const xh_function *function = xh_function_of(heat->host, index);
    if (function->module == heat->module &&
        (!needs_symbol || (function->symbol && *function->symbol)))
      done = XH_PUSH(extents, (xh_extent){.address = function->address,
                                          .code_size = function->code_size + !function->code_size,
                                          .name = xh_name_of(heat->host, index)});
  }
  XH_SORT(extents, xh_compare_extents);
  done = done && xh_break_down(result, ranges, XH_VIEW(extents), heat->settings.block_size);
  free(extents.items);
  return done;
}

static bool by_function(xh_breakdown *result, const xh_heat *heat, xh_array ranges,
                        bool needs_symbol) {
  if (heat->basis == XH_HEAT_OF_CALLS)
    return by_traced_function(result, heat, ranges, needs_symbol);
  xh_array symbols = xh_symbols(heat->host)->code_symbols(heat->host, heat->module);
  return xh_break_down(result, ranges, symbols, heat->settings.block_size);
}

bool xh_heat_by_function(xh_breakdown *result, const xh_heat *heat) {
  return by_function(result, heat, XH_VIEW(heat->ranges), false);
}

bool xh_heat_named_functions(xh_breakdown *result, const xh_heat *heat) {
  return by_function(result, heat, (xh_array){0}, true);
}

const char *xh_heat_function_name(const xh_heat *heat, const xh_part *function) {
  if (heat->basis == XH_HEAT_OF_CALLS)
    return function->name;
  // The host chooses among aliases, so that all plugins show one name.
  const xh_host *host = heat->host;
  return xh_name_of(host, xh_symbols(host)->function_at(host, heat->module, function->address));
}

const char *xh_heat_subject(const xh_heat *heat) {
  const char *path = xh_symbols(heat->host)->module(heat->host, heat->module)->path;
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *xh_heat_unit(const xh_heat *heat) {
  return heat->basis == XH_HEAT_OF_SAMPLES ? "samples" : "hits";
}

void xh_put_heat_basis(xh_output *out, const xh_heat *heat) {
  const char *unit = xh_heat_unit(heat);
  int length = (int)strlen(unit) - (heat->total == 1);
  xh_printf(out, "%s %.*s", xh_count_label(heat->total).text, length, unit);
  if (xh_heat_lacks_all_sizes(heat))
    xh_put(out, " at first bytes: a call hits only the block where its function starts");
  else if (heat->basis != XH_HEAT_OF_SAMPLES)
    xh_printf(out, " %s hits each %s block that it covers",
              heat->basis == XH_HEAT_OF_CALLS ? "at function granularity: a call"
                                              : "from branch records: a run",
              xh_size_label(heat->settings.block_size).text);
  if (heat->sections.unclaimed && heat->sections.parts.count)
    xh_printf(out, "; %s of them in no section", xh_count_label(heat->sections.unclaimed).text);
  if (heat->elsewhere && heat->basis != XH_HEAT_OF_BRANCHES)
    xh_printf(out, "; %s %s outside the binary", xh_count_label(heat->elsewhere).text,
              heat->basis == XH_HEAT_OF_CALLS ? "calls" : "more");
}

void xh_put_heat_heading(xh_output *out, const xh_heat *heat, const char *title) {
  xh_printf(out, "%s of ", title);
  xh_put_plain(out, xh_heat_subject(heat));
  xh_put_heat_window(out, heat);
  xh_put_char(out, '\n');
  xh_put_heat_basis(out, heat);
  xh_put_char(out, '\n');
}

void xh_note_granularity(const xh_heat *heat) {
  if (heat->basis == XH_HEAT_OF_CALLS && !xh_heat_lacks_all_sizes(heat))
    xh_report(heat->host, XH_NOTE,
              "the figures have function granularity: a call counts for all its function's code");
}

xh_heat_scale xh_heat_scale_of(const xh_spans *spans, bool starts_at_one) {
  uint64_t least = starts_at_one ? 1 : UINT64_MAX, most = 0;
  for (size_t i = 0; i < spans->count; i++) {
    uint64_t count = spans->items[i].count;
    least = count < least ? count : least;
    most = count > most ? count : most;
  }
  // Counts that are nearly equal must not look like hot and cold: each level at least doubles.
  if (least > most >> XH_HEAT_LEVELS)
    least = most >> XH_HEAT_LEVELS ? most >> XH_HEAT_LEVELS : 1;
  xh_heat_scale scale = {.least = least};
  for (unsigned level = 0; level < XH_HEAT_LEVELS; level++) {
    double ratio = pow((double)most / (double)least, (double)(level + 1) / XH_HEAT_LEVELS);
    double exact = (double)least * ratio;
    uint64_t limit = level + 1 < XH_HEAT_LEVELS && exact < (double)most ? (uint64_t)exact : most;
    scale.limits[level] = limit > least + level ? limit : least + level;
  }
  return scale;
}

unsigned xh_heat_level(const xh_heat_scale *scale, uint64_t count) {
  unsigned level = 0;
  while (level + 1 < XH_HEAT_LEVELS && count > scale->limits[level])
    level++;
  return level;
}
