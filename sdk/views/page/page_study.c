// Writes the studies of functions: one that was asked for, or the leading ones of a saved page.
#include "study.h"

enum { LEADING_FUNCTIONS = 10, CLOSE_UPS = 3 };
// In calls that may be replayed for one function.
enum { SAVED_BUDGET = 60000, SERVED_BUDGET = 1200000 };

static void put_call(xh_output *out, const xh_page *page, const stored_call *call) {
  const uint64_t figures[] = {call->place.lane, call->place.depth,
                              xh_store_id(page->store, call->place), call->start - page->origin,
                              call->duration};
  xh_put_numbers(out, figures, sizeof figures / sizeof *figures);
}

static void put_calls(xh_output *out, const xh_page *page, const struct study *study,
                      xh_store_window window) {
  const uint64_t extent[] = {window.from - page->origin, window.to - page->origin};
  xh_printf(out, ",\"columns\":%d,\"extent\":[", HEAT_COLUMNS);
  xh_put_numbers(out, extent, 2);
  xh_put(out, "],\"ranks\":[");
  for (size_t i = 0; i < RANKS; i++) {
    xh_put(out, i ? "," : "");
    put_call(out, page, &study->ranked[i]);
  }
  xh_put(out, "],\"slowest\":[");
  for (size_t i = 0; i < study->slowest.count && i < LISTED_SLOW_CALLS; i++) {
    xh_put(out, i ? "," : "");
    put_call(out, page, &study->slowest.items[i]);
  }
  xh_put(out, "],\"cells\":[");
  const char *separator = "";
  for (size_t i = 0; i < (size_t)BUCKETS * HEAT_COLUMNS; i++) {
    if (study->cells[i].count == 0)
      continue;
    const uint64_t figures[] = {i % HEAT_COLUMNS, i / HEAT_COLUMNS, study->cells[i].count};
    xh_put(out, separator);
    xh_put_numbers(out, figures, sizeof figures / sizeof *figures);
    xh_put(out, separator = ",");
    put_call(out, page, &study->cells[i].example);
  }
  xh_put(out, "],");
}

static bool put_study(xh_output *out, xh_page *page, const struct study *study,
                      xh_store_window window, uint64_t budget) {
  xh_put(out, "{\"name\":");
  bool is_made = xh_page_put_name(out, page, XH_FLAME_FUNCTION, study->function);
  if (is_made && study->count) {
    put_calls(out, page, study, window);
    is_made = xh_page_put_tails(out, page, study, budget);
  }
  xh_put_char(out, ',');
  is_made = is_made && xh_page_put_source(out, page, study->function);
  xh_put_char(out, '}');
  return is_made;
}

static bool has_calls(const xh_page *page) {
  return page->store && !xh_store_contents_of(page->store)->has_samples;
}

// 0 if there is none.
static uint32_t function_with_id(const xh_page *page, int32_t id) {
  XH_EACH (xh_node, node, page->merged.nodes)
    if (xh_function_of(page->host, node->function)->id == id)
      return node->function;
  return 0;
}

bool xh_put_page_study(xh_output *out, xh_page *page, const xh_page_question *question) {
  struct study study = {.function = function_with_id(page, question->function)};
  xh_put(out, study.function ? "\"study\":" : "\"study\":null");
  if (!study.function)
    return true;
  xh_store_window window = {0};
  bool is_made = (!has_calls(page) || !xh_page_window_of(page, question, &window) ||
                  xh_page_study(page, window, &study, 1, SERVED_BUDGET)) &&
                 put_study(out, page, &study, window, SERVED_BUDGET);
  xh_page_study_deinit(&study);
  return conclude(page, is_made);
}

static int compare_self_times(const void *left_item, const void *right_item) {
  const usage *left = left_item, *right = right_item;
  return left->self != right->self ? XH_COMPARE(right->self, left->self)
                                   : XH_COMPARE(left->id, right->id);
}

typedef XH_VECTOR(struct study) study_list;

static bool add_first(const xh_page *page, const usages *functions, study_list *studies) {
  size_t room = LEADING_FUNCTIONS >> page->halvings;
  for (size_t i = 0; room && i < functions->rows.count; i++) {
    const usage *row = &functions->rows.items[i];
    bool is_new = row->count > row->partial_count + 1; // one call has no tail
    for (size_t known = 0; known < studies->count; known++)
      is_new &= studies->items[known].function != row->function;
    if (is_new && !XH_PUSH(*studies, (struct study){.function = row->function}))
      return false;
    room -= is_new;
  }
  return true;
}

// By total time, and then by self time.
static bool choose_leading(const xh_page *page, study_list *studies) {
  usages functions = {0}, edges = {0};
  bool is_chosen = xh_page_count_usage(&page->merged, XH_NONE, &functions, &edges) &&
                   add_first(page, &functions, studies);
  XH_SORT(functions.rows, compare_self_times);
  is_chosen = is_chosen && add_first(page, &functions, studies);
  free(functions.rows.items);
  free(edges.rows.items);
  return is_chosen;
}

static bool add_close_ups(const struct study *study, stored_calls *calls) {
  for (size_t i = 0; i < study->slowest.count && i < CLOSE_UPS; i++)
    if (!XH_PUSH(*calls, study->slowest.items[i]))
      return false;
  return !study->count || XH_PUSH(*calls, study->ranked[RANK_OF_P999]);
}

bool xh_page_put_saved_studies(xh_output *out, xh_page *page, stored_calls *calls) {
  study_list studies = {0};
  xh_store_window window = {0};
  bool is_made = !has_calls(page) ||
                 (xh_page_window_of(page, &(xh_page_question){.thread = XH_NONE}, &window) &&
                  choose_leading(page, &studies) &&
                  xh_page_study(page, window, studies.items, studies.count, SAVED_BUDGET));
  xh_put(out, "\"studies\":[");
  for (size_t i = 0; i < studies.count; i++) {
    xh_put(out, i ? ",\n" : "");
    is_made = is_made && put_study(out, page, &studies.items[i], window, SAVED_BUDGET) &&
              add_close_ups(&studies.items[i], calls);
    xh_page_study_deinit(&studies.items[i]);
  }
  xh_put_char(out, ']');
  free(studies.items);
  return is_made;
}
