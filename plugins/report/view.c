// A view is all that the page shows of one thread, or of all together. What does not fit in its
// room is left out from the small end, and counted.
#include "report.h"

enum { MOST_THREADS = 32 };

typedef struct room {
  size_t frames;
  size_t functions;
  size_t edges;
} room;

static const room view_room = {30000, 3000, 12000};
// The thread views share the room of this many.
enum { THREAD_ROOMS = 3 };

typedef struct busy_thread {
  uint64_t width;
  const xh_thread *facts;
  uint32_t index;
} busy_thread;

typedef XH_VECTOR(busy_thread) thread_list;

static bool put_function(page *report, const usage *row, uint32_t thread) {
  uint32_t name = xh_flame_number(&report->names, XH_FLAME_FUNCTION, row->function);
  uint64_t unwound = count_unwound(&report->latency, row->function, thread);
  const uint64_t figures[] = {name,         row->count,   row->total, row->self, row->partial_count,
                              row->callers, row->callees, unwound};
  xh_put_char(report->out, '[');
  xh_put_numbers(report->out, figures, sizeof figures / sizeof *figures);
  xh_put_char(report->out, ',');
  bool ok = name != XH_NONE && put_latency(report->out, &report->latency, row->function, thread);
  xh_put_char(report->out, ']');
  return ok;
}

// `listed` maps each function that gets a row to that row, from 1.
static bool put_functions(page *report, const usages *functions, uint32_t thread, size_t limit,
                          xh_map *listed) {
  uint64_t unlisted[] = {0, 0, 0}; // functions, calls, self time
  xh_put(report->out, ",\n\"functions\":[");
  for (uint32_t i = 0; i < functions->rows.count; i++) {
    const usage *row = &functions->rows.items[i];
    if (i >= limit) {
      unlisted[0]++;
      unlisted[1] = xh_add_saturating(unlisted[1], row->count);
      unlisted[2] = xh_add_saturating(unlisted[2], row->self);
      continue;
    }
    xh_put(report->out, i ? ",\n" : "");
    if (!xh_map_put(listed, row->function, i + 1) || !put_function(report, row, thread))
      return false;
  }
  xh_put(report->out, "],\n\"unlisted\":[");
  xh_put_numbers(report->out, unlisted, sizeof unlisted / sizeof *unlisted);
  xh_put_char(report->out, ']');
  return true;
}

static void put_edges(xh_output *out, const usages *edges, size_t limit, const xh_map *listed) {
  size_t written = 0;
  xh_put(out, ",\n\"edges\":[");
  for (size_t i = 0; i < edges->rows.count && written < limit; i++) {
    const usage *edge = &edges->rows.items[i];
    const uint64_t figures[] = {edge->caller ? xh_map_find(listed, edge->caller) : 0,
                                xh_map_find(listed, edge->function), edge->count, edge->total};
    if (figures[0] == XH_NONE || figures[1] == XH_NONE)
      continue;
    if (written++)
      xh_put_char(out, ',');
    xh_put_numbers(out, figures, sizeof figures / sizeof *figures);
  }
  xh_put_char(out, ']');
}

// Of calls, or of samples.
static uint64_t count_roots(xh_array nodes, uint32_t thread) {
  uint64_t count = 0;
  XH_EACH (xh_node, node, nodes)
    if (node->depth == 0 && (thread == XH_NONE || node->thread == thread))
      xh_add_to(&count, node->count);
  return count;
}

static bool put_view(page *report, xh_flame *tree, uint32_t thread, room limits) {
  uint32_t name = thread == XH_NONE ? xh_flame_number(&report->names, XH_FLAME_ALL, 0)
                                    : xh_flame_number(&report->names, XH_FLAME_THREAD, thread);
  if (name == XH_NONE || !xh_flame_cut(tree, thread, limits.frames))
    return false;
  xh_printf(report->out, "{\"name\":%u,\"total\":", name);
  xh_put_unsigned(report->out, tree->frames.items[0].width);
  xh_put(report->out, ",\"roots\":");
  xh_put_unsigned(report->out, count_roots(tree->nodes, thread));
  xh_put(report->out, ",\"frames\":");
  xh_put_flame_frames(report->out, tree);
  usages functions = {0}, edges = {0};
  xh_map listed = {0};
  bool ok = count_usage(tree, thread, &functions, &edges) &&
            put_functions(report, &functions, thread, limits.functions, &listed);
  put_edges(report->out, &edges, limits.edges, &listed);
  xh_put_char(report->out, '}');
  xh_map_deinit(&listed);
  free(functions.rows.items);
  free(edges.rows.items);
  return ok;
}

static int compare_threads(const void *left_item, const void *right_item) {
  const busy_thread *left = left_item, *right = right_item;
  if (left->width != right->width)
    return XH_COMPARE(right->width, left->width);
  return xh_compare_threads(left->facts, right->facts);
}

static bool list_threads(const xh_flame *trees, thread_list *threads) {
  for (uint32_t i = 0; i < trees->thread_widths.count; i++) {
    busy_thread thread = {trees->thread_widths.items[i], xh_thread_of(trees->names->host, i), i};
    if (thread.width && !XH_PUSH(*threads, thread))
      return false;
  }
  XH_SORT(*threads, compare_threads);
  return true;
}

static bool put_thread_views(page *report, xh_flame *trees, const thread_list *threads) {
  size_t count = threads->count < MOST_THREADS ? threads->count : MOST_THREADS;
  size_t sharers = count > THREAD_ROOMS ? count : THREAD_ROOMS;
  room limits = {view_room.frames * THREAD_ROOMS / sharers,
                 view_room.functions * THREAD_ROOMS / sharers,
                 view_room.edges * THREAD_ROOMS / sharers};
  for (size_t i = 0; count > 1 && i < count; i++) {
    xh_put(report->out, ",\n");
    if (!put_view(report, trees, threads->items[i].index, limits))
      return false;
  }
  return true;
}

bool put_views(page *report) {
  xh_flame merged = {0}, apart = {0};
  thread_list threads = {0};
  bool ok =
      xh_flame_init(&merged, &report->names, xh_weighed_tree(report->host, XH_WANT_TREE)) &&
      xh_flame_init(&apart, &report->names, xh_weighed_tree(report->host, XH_WANT_THREAD_TREES)) &&
      list_threads(&apart, &threads);
  xh_printf(report->out, "\"threads\":%zu,\n\"views\":[", threads.count);
  ok = ok && put_view(report, &merged, XH_NONE, view_room) &&
       put_thread_views(report, &apart, &threads);
  xh_put_char(report->out, ']');
  free(threads.items);
  xh_flame_deinit(&merged);
  xh_flame_deinit(&apart);
  return ok;
}
