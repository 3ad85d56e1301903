// Explains a function's slow calls, by replaying calls from the store to <xhost/views/tail.h>.
//
// If all its calls fit the budget, the answer is that of xhost tail. Otherwise the slowest are
// replayed with a random draw of the others, at the percentile that parts them among those.
#include "replay.h"
#include "study.h"

enum { FEWEST_CALLS = 10, MOST_CAUSES = 4, MOST_PATH_NAMES = 3, MOST_MARKS = 2 };
// The budget is met on average; the slowest calls may be much larger than that.
enum { BUDGET_EXCESS = 4 };

static int compare_starts(const void *left_item, const void *right_item) {
  const stored_call *left = left_item, *right = right_item;
  return left->start != right->start ? XH_COMPARE(left->start, right->start)
                                     : xh_page_compare_places(left->place, right->place);
}

static uint64_t calls_in_tail(const struct study *study, unsigned thousandths) {
  return study->outermost_count - study->outermost_count * thousandths / 1000;
}

// `slow_count` is how many of them were taken for being the slowest.
static bool choose_calls(const struct study *study, unsigned thousandths, stored_calls *calls,
                         size_t *slow_count) {
  const stored_call *least_slow = NULL;
  for (size_t i = 0;
       study->drawn_mask && i < study->slowest.count &&
       calls->count < calls_in_tail(study, thousandths) && calls->count <= study->drawn.count / 5;
       i++)
    if (!study->slowest.items[i].is_nested &&
        !XH_PUSH(*calls, *(least_slow = &study->slowest.items[i])))
      return false;
  *slow_count = calls->count;
  XH_EACH (stored_call, call, XH_VIEW(study->drawn))
    if ((!least_slow || call->duration < least_slow->duration) && !XH_PUSH(*calls, *call))
      return false;
  XH_SORT(*calls, compare_starts);
  return true;
}

// With the page's short names, since a path of whole C++ names would fill the screen.
static bool put_path(xh_output *out, xh_page *page, xh_array paths, uint32_t index) {
  const xh_tail_path *path = XH_AT(xh_tail_path, paths, index);
  xh_printf(out, ",\"isAfterJump\":%s,\"path\":[", path->function ? "false" : "true");
  path = path->function ? path : XH_AT(xh_tail_path, paths, path->parent);
  uint32_t functions[MOST_PATH_NAMES];
  size_t count = 0;
  for (; path->depth && count < MOST_PATH_NAMES; path = XH_AT(xh_tail_path, paths, path->parent))
    functions[count++] = path->function;
  while (count--) {
    if (!xh_page_put_name(out, page, XH_FLAME_FUNCTION, functions[count]))
      return false;
    xh_put(out, count ? "," : "");
  }
  xh_printf(out, "],\"isCut\":%s", path->depth ? "true" : "false");
  return true;
}

static bool put_causes(xh_output *out, xh_page *page, const char *key, xh_array paths,
                       const xh_tail_ranking *ranking) {
  bool is_made = true;
  xh_printf(out, ",\"%s\":{\"calls\":", key);
  xh_put_unsigned(out, ranking->tail.calls);
  xh_put(out, ",\"causes\":[");
  for (size_t i = 0; i < ranking->causes.count && i < MOST_CAUSES; i++) {
    const xh_tail_cause *cause = &ranking->causes.items[i];
    xh_printf(out, "%s{\"share\":%.4f,\"excess\":%.0f,\"calls\":", i ? "," : "", cause->share,
              cause->excess);
    xh_put_unsigned(out, cause->tail.calls);
    xh_printf(out, ",\"isUsual\":%s", cause->typical.calls ? "true" : "false");
    is_made &= put_path(out, page, paths, cause->path);
    xh_put_char(out, '}');
  }
  xh_put(out, "]}");
  return is_made;
}

static bool put_findings(xh_output *out, xh_page *page, const xh_tail_findings *findings) {
  xh_buffer text;
  xh_buffer_init(&text);
  bool is_made = put_causes(out, page, "ranking", findings->paths, &findings->ranking) &&
                 put_causes(out, page, "oneOffs", findings->paths, &findings->one_offs) &&
                 put_causes(out, page, "offCpu", findings->paths, &findings->off_cpu);
  xh_put(out, ",\"marks\":[");
  for (uint32_t i = 0; i < findings->marks.count && i < MOST_MARKS; i++) {
    xh_put(out, i ? "," : "");
    xh_put_tail_mark(&text.output, XH_AT(xh_tail_mark, findings->marks, i));
    is_made &= xh_page_put_buffer(out, &text);
  }
  xh_put(out, "],\"doubt\":");
  xh_put_tail_doubt(&text.output, findings);
  is_made &= xh_page_put_buffer(out, &text);
  xh_buffer_deinit(&text);
  return is_made;
}

// Where the tail begins.
struct percentiles {
  double of_replayed;
  double of_all;
};

// The budget may allow fewer slow calls than were wanted, and then the tail begins higher up.
static struct percentiles percentiles_for(const struct study *study, unsigned thousandths,
                                          size_t replayed, size_t slow_count) {
  struct percentiles percentiles = {thousandths / 10.0, thousandths / 10.0};
  if (!study->drawn_mask)
    return percentiles;
  uint64_t wanted = calls_in_tail(study, thousandths);
  double slow = (double)xh_least(slow_count, wanted);
  percentiles.of_replayed = 100 * (1 - (slow - 0.5) / (double)replayed);
  if (slow_count < wanted)
    percentiles.of_all = 100 * (1 - slow / (double)study->outermost_count);
  return percentiles;
}

static bool put_tail(xh_output *out, xh_page *page, xh_tail *tail, struct percentiles percentiles,
                     uint64_t of_calls) {
  const xh_tail_findings *findings = xh_tail_explain(tail, percentiles.of_replayed, false);
  if (!checked(page, findings))
    return false;
  const uint64_t figures[] = {findings->calls, of_calls};
  xh_printf(out, "{\"percentile\":%.12g,\"compared\":[", percentiles.of_all);
  xh_put_numbers(out, figures, 2);
  xh_printf(out, "],\"isRecursive\":%s,\"threshold\":", findings->nested_calls ? "true" : "false");
  xh_put_unsigned(out, findings->ranking.threshold);
  bool is_made = put_findings(out, page, findings);
  xh_put_char(out, '}');
  return is_made;
}

static bool explain(xh_output *out, struct replay *replay, const struct study *study) {
  uint64_t count = study->outermost_count;
  const unsigned thousandths[MOST_TAILS] = {count >= 100 ? 990 : 900, 999};
  stored_calls calls = {0};
  size_t slow_count = 0;
  bool is_made = choose_calls(study, thousandths[0], &calls, &slow_count);
  // A second tail that had the same calls would say nothing new.
  size_t tails =
      count >= 1000 && (!study->drawn_mask || calls_in_tail(study, 999) < slow_count) ? 2 : 1;
  for (; is_made && replay->tail_count < tails; replay->tail_count++)
    is_made =
        (replay->tails[replay->tail_count] = xh_tail_create(replay->page->host, study->function));
  for (size_t i = 0; is_made && replay->calls_left && i < calls.count; i++)
    is_made = xh_page_replay(replay, calls.items[i].place);
  bool is_whole =
      replay->calls_left && calls.count >= FEWEST_CALLS && (slow_count || !study->drawn_mask);
  is_made = is_made && (!is_whole || xh_page_end_replay(replay));
  xh_put(out, is_whole ? "[" : "null");
  for (size_t i = 0; is_made && is_whole && i < tails; i++) {
    xh_put(out, i ? "," : "");
    is_made = put_tail(out, replay->page, replay->tails[i],
                       percentiles_for(study, thousandths[i], calls.count, slow_count), count);
  }
  xh_put(out, is_whole ? "]" : "");
  free(calls.items);
  return is_made;
}

bool xh_page_put_tails(xh_output *out, xh_page *page, const struct study *study, uint64_t budget) {
  xh_put(out, "\"tails\":");
  if (study->outermost_count < FEWEST_CALLS) {
    xh_put(out, "[]");
    return true;
  }
  struct replay replay = {.page = page, .calls_left = budget * BUDGET_EXCESS};
  bool is_made = explain(out, &replay, study);
  xh_page_replay_deinit(&replay);
  return is_made;
}
