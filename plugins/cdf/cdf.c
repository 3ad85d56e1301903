// The working set: how little code holds how much of the execution.
#include <xhost/views/heat_change.h>
#include <xhost/views/working_set.h>
#include <xhost/xhost.h>

enum { TEXT, CSV, SVG };

typedef struct cdf {
  xh_heat_settings settings;
  xh_heat_baseline baseline;
  uint32_t format;
} cdf;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, cdf, format), .letter = 'f', .values = "text|csv|svg",
     .initial = "text", .help = "a summary, the whole curve, or a plot with the summary"},
    {XH_OPTION("block-size", XH_INTEGER, cdf, settings.block_size), .values = "BYTES",
     .initial = "64", .minimum = 1, .maximum = XH_LARGEST_BLOCK,
     .help = "the code that one row of the CSV adds"},
    XH_HEAT_OPTIONS(cdf, settings),
    XH_HEAT_BASELINE_OPTIONS(cdf, baseline),
};

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  (void)subscription;
  const cdf *self = state;
  if (self->format != CSV && self->settings.block_size != XH_CACHE_LINE)
    return xh_bad_usage(host, "--block-size goes with -f csv; the summary and the plot count cache "
                              "lines and pages");
  if (xh_check_heat_baseline(host, &self->baseline, self->format != CSV) != XH_OK)
    return XH_BAD_USAGE;
  return xh_check_heat_settings(host, &self->settings);
}

static bool put_summary(xh_output *out, const xh_heat *heat) {
  xh_put_heat_heading(out, heat, "Working set");
  bool done = xh_put_heat_coverage(out, heat);
  xh_put_char(out, '\n');
  return done && xh_put_working_set_table(out, heat) && xh_put_heat_caption(out, heat);
}

static bool put_change(xh_output *out, const xh_heat_change *change) {
  xh_put(out, "Working set, before and after\n\n");
  bool done = true;
  for (size_t side = 0; done && side < XH_SIDE_COUNT; side++) {
    done = xh_put_heat_side(out, change, side);
    xh_put_char(out, '\n');
  }
  return done && xh_put_working_set_change_table(out, change) && xh_put_heat_verdict(out, change);
}

static int32_t compare(const cdf *self, const xh_host *host) {
  xh_output *out = xh_primary_output(host);
  xh_heat_change change;
  int32_t status = xh_heat_change_init(&change, host, &self->baseline, &self->settings);
  if (status == XH_OK &&
      !(self->format == TEXT ? put_change(out, &change)
                             : xh_put_working_set_change_svg(out, &change, false)))
    status = xh_out_of_memory(host);
  xh_heat_change_deinit(&change);
  return status;
}

static int32_t finish(void *state, const xh_host *host) {
  const cdf *self = state;
  if (self->baseline.inputs.count)
    return compare(self, host);
  xh_output *out = xh_primary_output(host);
  xh_heat heat = {0};
  int32_t status = xh_heat_count_chosen(&heat, host, &self->settings);
  if (status == XH_OK &&
      !(self->format == TEXT  ? put_summary(out, &heat)
        : self->format == CSV ? xh_note_heat_coverage(&heat) && xh_put_working_set_csv(out, &heat)
                              : xh_put_working_set_svg(out, &heat, false)))
    status = xh_out_of_memory(host);
  xh_heat_deinit(&heat);
  return status;
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("cdf", cdf, "the working set: how little code holds how many samples"),
    .topic = XH_TOPIC_OPTIMISE,
    .description = "Sorts one binary's code from hot to cold, and says how many bytes, cache lines "
                   "and pages hold 50, 90, 99 and 99.9% of its samples. A function trace counts "
                   "each function's whole code by its calls.",
    .extensions = "txt|csv|svg",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_RANGES,
    .start = start,
    .finish = finish,
};

XH_EXPORT(plugin)
