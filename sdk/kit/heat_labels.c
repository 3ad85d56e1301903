// How a heat is described and graded for people.
#include <math.h>
#include <xhost/kit/heat.h>
#include <xhost/xhost.h>

const char *xh_heat_function_name(const xh_heat *heat, const xh_part *function) {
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
  xh_printf(out, "%s %s", xh_count_label(heat->total).text, xh_heat_unit(heat));
  if (heat->basis != XH_HEAT_OF_SAMPLES)
    xh_printf(out, " %s hits each %s block that it covers",
              heat->basis == XH_HEAT_OF_CALLS ? "at function granularity: a call"
                                              : "from branch records: a run",
              xh_size_label(heat->settings.block_size).text);
  else if (heat->elsewhere || heat->sections.unclaimed)
    xh_printf(out, "; %s outside the binary",
              xh_count_label(xh_add_saturating(heat->elsewhere, heat->sections.unclaimed)).text);
}

void xh_put_heat_heading(xh_output *out, const xh_heat *heat, const char *title) {
  xh_printf(out, "%s of ", title);
  xh_put_plain(out, xh_heat_subject(heat));
  xh_put_char(out, '\n');
  xh_put_heat_basis(out, heat);
  xh_put_char(out, '\n');
}

void xh_note_granularity(const xh_heat *heat) {
  if (heat->basis == XH_HEAT_OF_CALLS)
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
