// How a heat is named and described for people.
#include "heat_coverage.h"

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

void xh_put_heat_subject(xh_output *out, const xh_heat *heat) {
  xh_put_plain(out, xh_heat_subject(heat));
  xh_put_heat_window(out, heat);
  xh_put_char(out, '\n');
  xh_put_heat_basis(out, heat);
  xh_put_char(out, '\n');
}

void xh_put_heat_heading(xh_output *out, const xh_heat *heat, const char *title) {
  xh_printf(out, "%s of ", title);
  xh_put_heat_subject(out, heat);
}

void xh_note_granularity(const xh_heat *heat) {
  if (heat->basis == XH_HEAT_OF_CALLS && !xh_heat_lacks_all_sizes(heat))
    xh_report(heat->host, XH_NOTE,
              "the figures have function granularity: a call counts for all its function's code");
}
