// The source plugin: its options, and the choice of the lines to show.
#include "source.h"

#include <xhost/kit/pattern.h>

enum { FORMAT_TEXT, FORMAT_CSV, FORMAT_JSON };
enum { USUAL_TOP = 20 };

static const double WARNED_PERCENT = 5;

typedef struct state {
  uint32_t format;
  uint32_t sorts_by_total;
  uint64_t top;
  const char *pattern;
  xh_array folders;
  xh_places places;
} state;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, state, format), .letter = 'f', .values = "text|csv|json",
     .initial = "text", .help = "what to write"},
    {XH_OPTION("sort", XH_CHOICE, state, sorts_by_total), .letter = 's', .values = "self|total",
     .initial = "self", .help = "what makes a line rank high"},
    {XH_OPTION("top", XH_INTEGER, state, top), .letter = 'p', .values = "N",
     .flags = XH_OPTION_MAY_BE_UNSET,
     .help = "how many lines to show; 0 shows all; a ranking as text has 20 by default"},
    {XH_OPTION("list", XH_PATTERN, state, pattern), .letter = 'l',
     .help = "list the source of the functions whose names match"},
    {XH_OPTION("source-dir", XH_INPUT_PATH, state, folders), .values = "DIR",
     .flags = XH_OPTION_REPEATS, .help = "seek source files here first"},
};

static int32_t on_samples(void *opaque, const xh_host *host, const xh_batch *batch) {
  state *self = opaque;
  return xh_places_add_batch(&self->places, batch) ? XH_OK : xh_out_of_memory(host);
}

static bool keep_matches(xh_hot_lines *hot, const char *pattern) {
  regex_t compiled;
  if (xh_pattern_compile(&compiled, pattern) != 0)
    return false;
  size_t kept = 0;
  for (size_t i = 0; i < hot->lines.count; i++)
    if (xh_pattern_matches(&compiled, hot->lines.items[i].source.name))
      hot->lines.items[kept++] = hot->lines.items[i];
  hot->lines.count = kept;
  regfree(&compiled);
  return true;
}

static int by_total(const void *left_item, const void *right_item) {
  const xh_hot_line *left = left_item, *right = right_item;
  int order = XH_COMPARE(right->total, left->total);
  return order ? order : xh_compare_hot_lines(left, right);
}

static int32_t choose_lines(const state *self, listing *view) {
  const xh_host *host = view->host;
  xh_hot_lines *hot = &view->hot;
  if (self->places.paths.count == 0)
    return xh_fail(host, "there are no samples to find the lines of");
  if (hot->lines.count == 0)
    return xh_fail(host, "no sample has a source line; that takes debug data, as from -g, in a "
                         "binary that is at hand, or a profile that brings its lines");
  if (self->pattern && !keep_matches(hot, self->pattern))
    return xh_out_of_memory(host);
  if (hot->lines.count == 0)
    return xh_fail(host, "--list %s matches no function whose lines have samples", self->pattern);
  if (self->sorts_by_total)
    XH_SORT(hot->lines, by_total);
  bool is_ranking = self->format == FORMAT_TEXT && !self->pattern;
  uint64_t top = self->top != UINT64_MAX ? self->top : is_ranking ? USUAL_TOP : 0;
  view->hidden = top && top < hot->lines.count ? hot->lines.count - (size_t)top : 0;
  hot->lines.count -= view->hidden;
  return XH_OK;
}

static void report_gaps(const listing *view) {
  const xh_hot_lines *hot = &view->hot;
  if ((double)hot->unplaced * 100 > (double)hot->total * WARNED_PERCENT)
    xh_report(view->host, XH_WARNING,
              "%s of the %s is in code without source lines; it counts only in the totals of its "
              "callers",
              xh_share_label((double)hot->unplaced, (double)hot->total).text,
              xh_metric_of(view->host)->name);
  if (view->files.missing_count)
    xh_report(view->host, XH_NOTE, "cannot read %s%s, so some lines have no text; try --source-dir",
              view->files.first_missing, view->files.missing_count > 1 ? " and other files" : "");
}

static int32_t write_lines(const state *self, listing *view) {
  bool ok = true;
  if (self->format == FORMAT_TEXT)
    ok = self->pattern ? write_functions(view) : write_ranking(view);
  else
    write_data(view, self->format == FORMAT_CSV);
  report_gaps(view);
  return ok && !view->files.is_out_of_memory ? XH_OK : xh_out_of_memory(view->host);
}

static int32_t finish(void *opaque, const xh_host *host) {
  const state *self = opaque;
  listing view = {.host = host,
                  .out = xh_primary_output(host),
                  .files = {.host = host, .folders = self->folders}};
  int32_t status = xh_hot_lines_init(&view.hot, host, &self->places, 0) ? choose_lines(self, &view)
                                                                        : xh_out_of_memory(host);
  if (status == XH_OK)
    status = write_lines(self, &view);
  xh_hot_lines_deinit(&view.hot);
  xh_source_files_deinit(&view.files);
  return status;
}

static void destroy(void *opaque) { xh_places_deinit(&((state *)opaque)->places); }

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("source", state, "the hottest source lines, with their text"),
    .topic = XH_TOPIC_COST,
    .description = "Self is what was sampled in a line's own instructions. Total adds what it "
                   "calls, and what was inlined there.",
    .extensions = "txt|csv|json",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_SAMPLES | XH_WANT_FRAMES,
    .on_samples = on_samples,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
