// A view is the flame graph and table of one thread or of all, over the whole run or a range of it.
// What does not fit in its room is left out from the small end, and counted.
#include "parts.h"

enum { FRAMES = 30000, FUNCTIONS = 3000, EDGES = 12000 };
// In a saved page, the thread views share the room of THREAD_ROOMS views.
enum { MOST_SAVED_THREADS = 32, MOST_SERVED_THREADS = 2000, THREAD_ROOMS = 3 };

struct view {
  xh_output *out;
  xh_page *page;
  xh_flame *tree;
  uint32_t thread; // in the tree, or XH_NONE for all of it
  size_t sharers;  // of THREAD_ROOMS rooms
  bool is_of_range;
  xh_map listed; // maps each function that gets a row to that row, from 1
};

static size_t share_of(const struct view *view, size_t room) {
  return room_for(view->page, room * THREAD_ROOMS / view->sharers);
}

static bool put_function(const struct view *view, const usage *row) {
  xh_output *out = view->out;
  const uint64_t figures[] = {row->count,   row->total,   row->self,         row->partial_count,
                              row->callers, row->callees, row->unwound_count};
  xh_put_char(out, '[');
  bool is_made = xh_page_put_name(out, view->page, XH_FLAME_FUNCTION, row->function);
  xh_put_char(out, ',');
  xh_put_numbers(out, figures, sizeof figures / sizeof *figures);
  xh_put_char(out, ',');
  if (!view->is_of_range)
    is_made =
        is_made && xh_page_put_latency(out, &view->page->latency, row->function, view->thread);
  else if (row->count > row->partial_count && !xh_store_contents_of(view->page->store)->has_samples)
    xh_put_unsigned(out, row->max);
  else
    xh_put(out, "null");
  xh_put_char(out, ']');
  return is_made;
}

static bool put_functions(struct view *view, const usages *functions) {
  uint64_t unlisted[] = {0, 0, 0}; // functions, calls, self time
  xh_put(view->out, ",\n\"functions\":[");
  for (uint32_t i = 0; i < functions->rows.count; i++) {
    const usage *row = &functions->rows.items[i];
    if (i >= share_of(view, FUNCTIONS)) {
      unlisted[0]++;
      xh_add_to(&unlisted[1], row->count);
      xh_add_to(&unlisted[2], row->self);
      continue;
    }
    xh_put(view->out, i ? ",\n" : "");
    if (!xh_map_put(&view->listed, row->function, i + 1) || !put_function(view, row))
      return false;
  }
  xh_put(view->out, "],\n\"unlisted\":[");
  xh_put_numbers(view->out, unlisted, sizeof unlisted / sizeof *unlisted);
  xh_put_char(view->out, ']');
  return true;
}

static void put_edges(const struct view *view, const usages *edges) {
  size_t written = 0;
  xh_put(view->out, ",\n\"edges\":[");
  for (size_t i = 0; i < edges->rows.count && written < share_of(view, EDGES); i++) {
    const usage *edge = &edges->rows.items[i];
    const uint64_t figures[] = {edge->caller ? xh_map_find(&view->listed, edge->caller) : 0,
                                xh_map_find(&view->listed, edge->function), edge->count,
                                edge->total};
    if (figures[0] == XH_NONE || figures[1] == XH_NONE)
      continue;
    if (written++)
      xh_put_char(view->out, ',');
    xh_put_numbers(view->out, figures, sizeof figures / sizeof *figures);
  }
  xh_put_char(view->out, ']');
}

// Of calls, or of samples.
static uint64_t count_roots(xh_array nodes, uint32_t thread) {
  uint64_t count = 0;
  XH_EACH (xh_node, node, nodes)
    if (node->depth == 0 && (thread == XH_NONE || node->thread == thread))
      xh_add_to(&count, node->count);
  return count;
}

static bool put_view(struct view view) {
  xh_output *out = view.out;
  if (!xh_flame_cut(view.tree, view.thread, share_of(&view, FRAMES)))
    return false;
  xh_put(out, "{\"total\":");
  xh_put_unsigned(out, view.tree->frames.items[0].width);
  xh_put(out, ",\"roots\":");
  xh_put_unsigned(out, count_roots(view.tree->nodes, view.thread));
  xh_put(out, ",\"frames\":");
  xh_put_flame_frames(out, view.tree);
  usages functions = {0}, edges = {0};
  bool is_made = xh_page_count_usage(view.tree, view.thread, &functions, &edges) &&
                 put_functions(&view, &functions);
  put_edges(&view, &edges);
  xh_put_char(out, '}');
  xh_map_deinit(&view.listed);
  free(functions.rows.items);
  free(edges.rows.items);
  return is_made;
}

static struct view whole_run(xh_output *out, xh_page *page, uint32_t thread, size_t sharers) {
  return (struct view){.out = out,
                       .page = page,
                       .tree = thread == XH_NONE ? &page->merged : &page->apart,
                       .thread = thread,
                       .sharers = sharers > THREAD_ROOMS ? sharers : THREAD_ROOMS};
}

static bool add_up(xh_page *page, xh_store_window window, xh_node_list *nodes) {
  begin_scan(page);
  bool is_added = xh_store_tree(page->store, window, nodes);
  end_scan(page);
  return checked(page, is_added);
}

static bool put_range(xh_output *out, xh_page *page, const xh_page_question *question) {
  xh_node_list nodes = {0};
  xh_flame tree = {0};
  xh_store_window window;
  struct view view = whole_run(out, page, XH_NONE, 1);
  view.tree = &tree;
  view.is_of_range = true;
  bool is_made = (!xh_page_window_of(page, question, &window) || add_up(page, window, &nodes)) &&
                 xh_flame_init(&tree, &page->names, XH_VIEW(nodes)) && put_view(view);
  xh_flame_deinit(&tree);
  free(nodes.items);
  return is_made;
}

bool xh_put_page_view(xh_output *out, xh_page *page, const xh_page_question *question) {
  xh_put(out, "\"view\":");
  return conclude(page, question->has_range && page->store
                            ? put_range(out, page, question)
                            : put_view(whole_run(out, page, xh_page_thread_of(page, question), 1)));
}

static int compare_threads(const void *left_item, const void *right_item) {
  const busy_thread *left = left_item, *right = right_item;
  if (left->width != right->width)
    return XH_COMPARE(right->width, left->width);
  return xh_compare_threads(left->facts, right->facts);
}

bool xh_page_list_threads(xh_page *page) {
  for (uint32_t i = 0; i < page->apart.thread_widths.count; i++) {
    busy_thread thread = {page->apart.thread_widths.items[i], xh_thread_of(page->host, i), i};
    if (thread.width && !XH_PUSH(page->threads, thread))
      return false;
  }
  XH_SORT(page->threads, compare_threads);
  return true;
}

// A single thread needs no view of its own.
static size_t count_choices(const xh_page *page) {
  size_t count = page->threads.count > 1 ? page->threads.count : 0;
  return (size_t)xh_least(count, is_served(page) ? MOST_SERVED_THREADS : MOST_SAVED_THREADS);
}

bool xh_page_put_threads(xh_output *out, xh_page *page) {
  xh_printf(out, "\"threads\":%zu,\"total\":", page->threads.count);
  xh_put_unsigned(out, page->merged.total);
  xh_put(out, ",\"busiest\":[");
  for (size_t i = 0; i < count_choices(page); i++) {
    xh_put(out, i ? ",[" : "[");
    if (!xh_page_put_name(out, page, XH_FLAME_THREAD, page->threads.items[i].index))
      return false;
    xh_put_char(out, ',');
    xh_put_unsigned(out, page->threads.items[i].width);
    xh_put_char(out, ']');
  }
  xh_put_char(out, ']');
  return true;
}

bool xh_page_put_saved_views(xh_output *out, xh_page *page) {
  xh_put(out, "\"views\":[");
  bool is_made = put_view(whole_run(out, page, XH_NONE, 1));
  for (size_t i = 0, count = count_choices(page); is_made && i < count; i++) {
    xh_put(out, ",\n");
    is_made = put_view(whole_run(out, page, page->threads.items[i].index, count));
  }
  xh_put_char(out, ']');
  return is_made;
}
