// The timeline's lanes, the marks in its rows, and single calls.
#include "parts.h"

enum { MOST_SAVED_LANES = 200, MOST_SAVED_DEPTHS = 200, SAVED_MARKS = 40000 };
enum { CLOSE_UP_DEPTHS = 12, CLOSE_UP_CELLS = 12, MOST_CELLS = 8192, MOST_TRUNK_CALLS = 8 };

// The lanes with at least this many events fit in a saved page.
static uint64_t least_shown_count(const xh_page *page) {
  const xh_store_contents *contents = xh_store_contents_of(page->store);
  uint64_t low = 0, high = is_served(page) ? 0 : contents->count;
  while (low < high) {
    uint64_t middle = low + (high - low) / 2;
    size_t lanes = 0;
    for (uint32_t i = 0; i < contents->lane_count; i++)
      lanes += contents->lanes[i].count > middle;
    if (lanes < room_for(page, MOST_SAVED_LANES))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

typedef XH_VECTOR(xh_page_row) lane_list; // each with how many depths are shown

static bool list_lanes(const xh_page *page, lane_list *lanes) {
  const xh_store_contents *contents = xh_store_contents_of(page->store);
  uint64_t least = least_shown_count(page);
  size_t ties = is_served(page) ? SIZE_MAX : room_for(page, MOST_SAVED_LANES);
  for (uint32_t i = 0; i < contents->lane_count; i++)
    ties -= contents->lanes[i].count > least;
  for (uint32_t i = 0; i < contents->lane_count; i++) {
    xh_store_lane lane = contents->lanes[i];
    if (lane.count < least || (lane.count == least && ties == 0))
      continue;
    ties -= lane.count == least;
    size_t depths = is_served(page) ? lane.depths : room_for(page, MOST_SAVED_DEPTHS);
    if (!XH_PUSH(*lanes, (xh_page_row){i, (uint32_t)xh_least(lane.depths, depths)}))
      return false;
  }
  return true;
}

// How many depths lie above the last that hardly changes, as start-up code does.
static uint32_t count_trunk(const xh_store *store, xh_page_row lane) {
  for (uint32_t depth = 0; depth < lane.depth; depth++)
    if (xh_store_track_size(store, lane.lane, depth) > MOST_TRUNK_CALLS)
      return depth ? depth - 1 : 0;
  return 0;
}

bool xh_page_put_lanes(xh_output *out, xh_page *page) {
  const xh_store_contents *contents = page->store ? xh_store_contents_of(page->store) : NULL;
  if (!contents || contents->count == 0) {
    xh_put(out, "\"timeline\":null");
    return true;
  }
  const uint64_t extent[] = {contents->from - page->origin, contents->to - page->origin};
  xh_put(out, "\"timeline\":{\"extent\":[");
  xh_put_numbers(out, extent, 2);
  xh_printf(out, "],\"laneCount\":%u,\"lanes\":[", contents->lane_count);
  lane_list lanes = {0};
  bool is_made = list_lanes(page, &lanes);
  for (size_t i = 0; is_made && i < lanes.count; i++) {
    xh_store_lane lane = contents->lanes[lanes.items[i].lane];
    const uint64_t figures[] = {lanes.items[i].lane, lanes.items[i].depth, lane.depths, lane.count,
                                count_trunk(page->store, lanes.items[i])};
    xh_put(out, i ? ",[" : "[");
    is_made = xh_page_put_name(out, page, XH_FLAME_THREAD, lane.thread);
    xh_put_char(out, ',');
    xh_put_numbers(out, figures, sizeof figures / sizeof *figures);
    xh_put_char(out, ']');
  }
  xh_put(out, "]}");
  free(lanes.items);
  return is_made;
}

struct row_writer {
  xh_output *out;
  xh_page *page;
  xh_store_marks marks;
  bool has_row;
};

static bool put_row(struct row_writer *writer, xh_store_window window, uint32_t depth,
                    size_t cells) {
  xh_page *page = writer->page;
  const xh_store_contents *contents = xh_store_contents_of(page->store);
  if (window.lane >= contents->lane_count || depth >= contents->lanes[window.lane].depths)
    return true;
  if (!checked(page, xh_store_survey(page->store, window, depth, cells, &writer->marks)))
    return false;
  if (writer->marks.count == 0)
    return true;
  xh_printf(writer->out, "%s[%u,%u", writer->has_row ? ",\n" : "", window.lane, depth);
  writer->has_row = true;
  uint64_t first_id = xh_store_id(page->store, (xh_store_place){0, window.lane, depth});
  XH_EACH (xh_store_mark, mark, XH_VIEW(writer->marks)) {
    const uint64_t figures[] = {
        xh_flame_number(&page->names, XH_FLAME_FUNCTION, contents->paths[mark->path].function),
        first_id + mark->index,
        mark->start - page->origin,
        mark->duration,
        mark->start - mark->from,
        mark->to - xh_add_saturating(mark->start, mark->duration)};
    if (figures[0] == XH_NONE)
      return false;
    xh_put_char(writer->out, ',');
    xh_put_numbers(writer->out, figures, sizeof figures / sizeof *figures);
  }
  xh_put_char(writer->out, ']');
  return true;
}

bool xh_put_page_marks(xh_output *out, xh_page *page, const xh_page_question *question) {
  struct row_writer writer = {.out = out, .page = page};
  xh_store_window window;
  bool is_made = true;
  xh_put(out, "\"rows\":[");
  if (page->store && xh_page_window_of(page, question, &window))
    XH_EACH (xh_page_row, row, question->rows) {
      window.lane = row->lane;
      is_made = is_made &&
                put_row(&writer, window, row->depth, (size_t)xh_least(question->cells, MOST_CELLS));
    }
  xh_put_char(out, ']');
  free(writer.marks.items);
  return conclude(page, is_made);
}

static uint64_t count_marks(const xh_store *store, const lane_list *lanes, uint64_t cells) {
  uint64_t marks = 0;
  XH_EACH (xh_page_row, lane, XH_VIEW(*lanes))
    for (uint32_t depth = 0; depth < lane->depth; depth++)
      marks += xh_least(cells, xh_store_track_size(store, lane->lane, depth));
  return marks;
}

// Sparse tracks keep all their calls, and leave the more room to the others.
static size_t most_cells(const xh_page *page, const lane_list *lanes) {
  size_t room = room_for(page, SAVED_MARKS), low = 1, high = room;
  while (low < high) {
    size_t middle = high - (high - low) / 2;
    if (count_marks(page->store, lanes, middle) <= room)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

static bool put_close_up(struct row_writer *writer, const stored_call *call, size_t cells) {
  xh_store_window window = {call->start, xh_add_saturating(call->start, call->duration),
                            call->place.lane};
  uint32_t depth = call->place.depth, end = depth + CLOSE_UP_DEPTHS;
  for (depth -= (uint32_t)xh_least(depth, CLOSE_UP_DEPTHS); depth < end; depth++)
    if (xh_store_track_size(writer->page->store, window.lane, depth) > cells &&
        !put_row(writer, window, depth, CLOSE_UP_CELLS))
      return false;
  return true;
}

bool xh_page_put_saved_rows(xh_output *out, xh_page *page, const stored_calls *calls) {
  struct row_writer writer = {.out = out, .page = page};
  lane_list lanes = {0};
  bool is_made = !page->store || list_lanes(page, &lanes);
  size_t cells = most_cells(page, &lanes);
  xh_put(out, "\"rows\":[");
  XH_EACH (xh_page_row, lane, XH_VIEW(lanes)) {
    const xh_store_contents *contents = xh_store_contents_of(page->store);
    xh_store_window window = {contents->from, contents->to, lane->lane};
    for (uint32_t depth = 0; is_made && depth < lane->depth; depth++)
      is_made = put_row(&writer, window, depth, cells);
  }
  for (size_t i = 0; is_made && i < calls->count; i++)
    is_made = put_close_up(&writer, &calls->items[i], cells);
  bool is_coarse =
      count_marks(page->store, &lanes, cells + 1) > count_marks(page->store, &lanes, cells);
  xh_printf(out, "],\"isCoarse\":%s", is_coarse ? "true" : "false");
  free(writer.marks.items);
  free(lanes.items);
  return is_made;
}

static bool put_call(xh_output *out, xh_page *page, xh_store_place place) {
  xh_store_row row;
  xh_array values;
  if (!checked(page, xh_store_get(page->store, place, &row) &&
                         xh_store_values(page->store, row.cells[XH_COLUMN_VALUES], &values)))
    return false;
  uint64_t flags = row.cells[XH_COLUMN_FLAGS];
  xh_printf(out, "{\"ending\":\"%s\",\"self\":",
            flags & XH_CALL_OPEN       ? "open"
            : flags & XH_CALL_CLIPPED  ? "clipped"
            : flags & XH_CALL_UNWOUND  ? "unwound"
            : flags & XH_CALL_NEGATIVE ? "negative"
                                       : "");
  xh_put_unsigned(out, row.cells[XH_COLUMN_SELF]);
  xh_put(out, ",\"values\":[");
  for (uint32_t i = 0; i < values.count; i++) {
    xh_label room;
    xh_put(out, i ? ",[" : "[");
    xh_put_json(out, xh_value_name(XH_AT(xh_value, values, i), i, &room));
    xh_put_char(out, ',');
    xh_put_json(out, xh_value_text(XH_AT(xh_value, values, i), &room));
    xh_put_char(out, ']');
  }
  xh_put(out, "]}");
  return true;
}

bool xh_put_page_call(xh_output *out, xh_page *page, const xh_page_question *question) {
  xh_store_place place;
  bool exists = page->store && xh_store_find(page->store, question->call, false, &place);
  xh_put(out, exists ? "\"call\":" : "\"call\":null");
  return conclude(page, !exists || put_call(out, page, place));
}
