// Counting two runs so that they can be compared.
#include "heat_coverage.h"
#include "heat_steps.h"
#include "working_set_plot.h"

#include <stdio.h>
#include <unistd.h>
#include <xhost/xhost.h>

static const char *const binary_options[XH_SIDE_COUNT] = {"--baseline-binary", "-m"};

const char *xh_side_name(size_t side) { return side == XH_BEFORE ? "Before" : "After"; }

int32_t xh_check_heat_baseline(const xh_host *host, const xh_heat_baseline *baseline,
                               bool has_room) {
  if (!baseline->inputs.count && baseline->binaries.count)
    return xh_bad_usage(host, "--baseline-binary needs --baseline");
  if (baseline->inputs.count > 1)
    return xh_bad_usage(host, "--baseline takes one input; join several with xhost summary");
  if (baseline->inputs.count && !has_room)
    return xh_bad_usage(host,
                        "--baseline goes with -f text or -f svg; BOLT's layouts hold one run");
  return XH_OK;
}

static int32_t count_again(xh_heat *heat, xh_heat_settings settings) {
  const xh_host *host = heat->host;
  uint32_t module = heat->module;
  xh_heat_deinit(heat);
  return xh_heat_count(heat, host, module, &settings);
}

// Branch records reveal far more code than as many instruction pointers do.
static int32_t match_bases(xh_heat *sides) {
  size_t side = sides[XH_BEFORE].basis == XH_HEAT_OF_BRANCHES ? XH_BEFORE : XH_AFTER;
  if (sides[side].basis != XH_HEAT_OF_BRANCHES || sides[!side].basis != XH_HEAT_OF_SAMPLES)
    return XH_OK;
  xh_heat_settings settings = sides[side].settings;
  settings.ignores_branches = true;
  int32_t status = count_again(&sides[side], settings);
  if (status == XH_OK && sides[side].basis == XH_HEAT_OF_SAMPLES)
    xh_report(sides[XH_AFTER].host, XH_NOTE,
              "only one side has branch records, so both count instruction pointers");
  return status;
}

// Writes what both sides count, or what each does. Returns whether they are alike.
static bool put_figures(xh_output *out, const xh_heat *sides) {
  xh_buffer figures[XH_SIDE_COUNT];
  for (size_t side = 0; side < XH_SIDE_COUNT; side++)
    xh_put_heat_figure(xh_buffer_init(&figures[side]), &sides[side]);
  const char *before = xh_buffer_text(&figures[XH_BEFORE]).bytes;
  const char *after = xh_buffer_text(&figures[XH_AFTER]).bytes;
  bool are_alike = strcmp(before, after) == 0;
  if (are_alike)
    xh_put(out, after);
  else
    xh_printf(out, "before, %s; after, %s", before, after);
  for (size_t side = 0; side < XH_SIDE_COUNT; side++)
    xh_buffer_deinit(&figures[side]);
  return are_alike;
}

static bool check_likeness(const xh_heat *sides) {
  xh_buffer figures;
  bool are_alike = put_figures(xh_buffer_init(&figures), sides);
  if (!are_alike)
    xh_report(sides[XH_AFTER].host, XH_WARNING,
              "the sides count different things, which alone may explain the change: %s",
              xh_buffer_text(&figures).bytes);
  xh_buffer_deinit(&figures);
  return are_alike;
}

// Where over 1% is unseen, the lines that hold 99% of the samples grow with their number.
static void check_sample_counts(const xh_host *host, const working_set *sets) {
  heat_portion before = xh_working_set_unseen(&sets[XH_BEFORE]);
  heat_portion after = xh_working_set_unseen(&sets[XH_AFTER]);
  if (before.part > before.whole / 100 || after.part > after.whole / 100)
    xh_report(host, XH_WARNING,
              "too few samples to find 99%%: about %s of the execution before and %s after is in "
              "lines that none hit, so a side with fewer samples looks smaller; record for longer",
              xh_share_label((double)before.part, (double)before.whole).text,
              xh_share_label((double)after.part, (double)after.whole).text);
}

static void word_verdict(xh_heat_change *change, const working_set *sets, bool are_alike) {
  xh_buffer text;
  xh_output *out = xh_buffer_init(&text);
  xh_put(out, are_alike ? "Needed for 99%:" : "Not counted alike. Needed for 99%:");
  for (size_t grain = 0; grain < GRAIN_COUNT; grain++) {
    block_change blocks = xh_working_set_change(sets, grain, VERDICT_SHARE);
    xh_printf(out, "%s %s %s \xe2\x86\x92 %s (%s)", grain ? ";" : "",
              xh_working_set_grains[grain].name, blocks.before.text, blocks.after.text,
              blocks.change.text);
  }
  snprintf(change->verdict, sizeof change->verdict, "%s", xh_buffer_text(&text).bytes);
  xh_buffer_deinit(&text);
}

// The verdict is on cache lines, whatever blocks the maps have.
static int32_t measure_in_lines(working_set *set, const xh_heat *heat) {
  xh_heat lines = {0};
  xh_heat_settings settings = heat->settings;
  settings.block_size = XH_CACHE_LINE;
  bool is_in_lines = heat->settings.block_size == XH_CACHE_LINE;
  int32_t status = is_in_lines ? XH_OK : xh_heat_count(&lines, heat->host, heat->module, &settings);
  if (status == XH_OK && !xh_working_set_init(set, is_in_lines ? heat : &lines))
    status = xh_out_of_memory(heat->host);
  xh_heat_deinit(&lines);
  return status;
}

static int32_t judge(xh_heat_change *change, const xh_host *host) {
  working_set sets[XH_SIDE_COUNT] = {0};
  int32_t status = XH_OK;
  for (size_t side = 0; status == XH_OK && side < XH_SIDE_COUNT; side++) {
    status = xh_review_heat(&change->sides[side], binary_options[side]);
    if (status == XH_OK)
      status = measure_in_lines(&sets[side], &change->sides[side]);
  }
  if (status == XH_OK) {
    word_verdict(change, sets, check_likeness(change->sides));
    check_sample_counts(host, sets);
  }
  for (size_t side = 0; side < XH_SIDE_COUNT; side++)
    xh_working_set_deinit(&sets[side]);
  return status;
}

static const char *path_of(const xh_heat *heat) {
  return xh_symbols(heat->host)->module(heat->host, heat->module)->path;
}

static int32_t count_side(xh_heat_change *change, size_t side, const xh_host *host,
                          const xh_heat_settings *settings) {
  uint32_t module = xh_choose_module_for(host, binary_options[side]);
  return module ? xh_heat_count(&change->sides[side], host, module, settings) : XH_FAILED;
}

int32_t xh_heat_change_init(xh_heat_change *change, const xh_host *host,
                            const xh_heat_baseline *baseline, const xh_heat_settings *settings) {
  *change = (xh_heat_change){0};
  if (count_side(change, XH_AFTER, host, settings) != XH_OK)
    return XH_FAILED;
  xh_analysis_request request = {.size = sizeof request,
                                 .wants = XH_WANT_RANGES,
                                 .path = *(const xh_string *)xh_item(baseline->inputs, 0),
                                 .binaries = baseline->binaries};
  change->analysis = xh_compare(host)->analyse(host, &request);
  if (!change->analysis || count_side(change, XH_BEFORE, change->analysis, settings) != XH_OK)
    return xh_fail(host, "cannot count the baseline %s%s", request.path,
                   baseline->binaries.count || access(request.path, F_OK) != 0
                       ? ""
                       : "; if it ran another build, name that with --baseline-binary");
  const char *path = path_of(&change->sides[XH_AFTER]);
  if (!baseline->binaries.count && strcmp(path_of(&change->sides[XH_BEFORE]), path) == 0)
    xh_report(
        host, XH_NOTE,
        "both sides use %s; if the baseline ran another build, name that with --baseline-binary",
        path);
  return match_bases(change->sides) == XH_OK ? judge(change, host) : XH_FAILED;
}

void xh_heat_change_deinit(xh_heat_change *change) {
  const xh_host *host = change->sides[XH_AFTER].host;
  for (size_t side = 0; side < XH_SIDE_COUNT; side++)
    xh_heat_deinit(&change->sides[side]);
  if (change->analysis)
    xh_compare(host)->release(host, change->analysis);
  change->analysis = NULL;
}

bool xh_heat_change_caption_init(xh_caption *caption, const xh_heat_change *change) {
  xh_buffer figures;
  put_figures(xh_buffer_init(&figures), change->sides);
  bool done =
      xh_caption_init(caption, change->sides[XH_AFTER].host, xh_buffer_text(&figures).bytes);
  xh_caption_drop_folders(caption, change->analysis);
  xh_buffer_deinit(&figures);
  return done;
}

bool xh_put_heat_side(xh_output *out, const xh_heat_change *change, size_t side) {
  xh_printf(out, "%s: ", xh_side_name(side));
  xh_put_heat_subject(out, &change->sides[side]);
  return xh_put_heat_coverage(out, &change->sides[side]);
}

bool xh_put_heat_verdict(xh_output *out, const xh_heat_change *change) {
  xh_printf(out, "\n%s\n", change->verdict);
  xh_caption caption;
  bool done = xh_heat_change_caption_init(&caption, change);
  xh_put_caption_paragraph(out, &caption);
  xh_caption_deinit(&caption);
  return done;
}
