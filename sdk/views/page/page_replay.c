#include "replay.h"

enum { BATCH_SIZE = 4096 };

struct running_call {
  uint64_t index;
  xh_record exit;
};

static bool deliver(struct replay *replay, const xh_detail *detail) {
  xh_batch batch = {.size = sizeof batch,
                    .items = XH_VIEW(replay->records),
                    .details = xh_array_of(detail, detail != NULL, sizeof *detail)};
  replay->records.count = 0;
  for (size_t i = 0; batch.items.count && i < replay->tail_count; i++)
    if (!checked(replay->page, xh_tail_take(replay->tails[i], &batch) == XH_OK))
      return false;
  return true;
}

// All that ran below one call lies side by side in each track, so a level needs only one search.
static bool find_callees(struct replay *replay, xh_store_place call) {
  xh_store_place first;
  return replay->stack.count < replay->next_callees.count ||
         (checked(replay->page, xh_store_first_callee(replay->page->store, call, &first)) &&
          XH_PUSH(replay->next_callees, first));
}

static bool enter(struct replay *replay, xh_store_place place, const xh_store_row *row) {
  xh_page *page = replay->page;
  const xh_store_contents *contents = xh_store_contents_of(page->store);
  uint64_t flags = row->cells[XH_COLUMN_FLAGS];
  xh_detail detail = {0};
  if (replay->stack.count == 0 &&
      !checked(page, xh_store_values(page->store, row->cells[XH_COLUMN_VALUES], &detail.values)))
    return false;
  xh_record entry = {.time = row->cells[XH_COLUMN_START],
                     .function = contents->paths[row->cells[XH_COLUMN_PATH]].function,
                     .thread = contents->lanes[place.lane].thread,
                     .detail = detail.values.count > 0};
  struct running_call call = {
      .index = place.index,
      .exit = {.time = xh_add_saturating(entry.time, row->cells[XH_COLUMN_DURATION]),
               .function = entry.function,
               .thread = entry.thread,
               .kind = flags & XH_CALL_TAIL_EXIT ? XH_RECORD_TAIL_EXIT : XH_RECORD_EXIT,
               .flags = (uint8_t)(flags & (XH_CALL_UNWOUND | XH_CALL_PARTIAL))}};
  replay->calls_left--;
  return find_callees(replay, place) && XH_PUSH(replay->stack, call) &&
         XH_PUSH(replay->records, entry) && (!entry.detail || deliver(replay, &detail));
}

bool xh_page_replay(struct replay *replay, xh_store_place place) {
  xh_page *page = replay->page;
  xh_store_row row;
  replay->next_callees.count = 0;
  if (!checked(page, xh_store_get(page->store, place, &row)) || !enter(replay, place, &row))
    return false;
  while (replay->stack.count && replay->calls_left) {
    struct running_call *top = &replay->stack.items[replay->stack.count - 1];
    xh_store_place *next = &replay->next_callees.items[replay->stack.count - 1];
    place = *next;
    bool exists = place.index < xh_store_track_size(page->store, place.lane, place.depth);
    if (exists && !checked(page, xh_store_get(page->store, place, &row)))
      return false;
    bool is_callee = exists && row.cells[XH_COLUMN_PARENT] == top->index;
    next->index += is_callee;
    replay->stack.count -= !is_callee;
    bool is_good = is_callee ? enter(replay, place, &row) : XH_PUSH(replay->records, top->exit);
    if (!is_good || (replay->records.count >= BATCH_SIZE && !deliver(replay, NULL)))
      return false;
  }
  return true;
}

bool xh_page_end_replay(struct replay *replay) { return deliver(replay, NULL); }

void xh_page_replay_deinit(struct replay *replay) {
  for (size_t i = 0; i < replay->tail_count; i++)
    if (replay->tails[i])
      xh_tail_destroy(replay->tails[i]);
  free(replay->stack.items);
  free(replay->next_callees.items);
  free(replay->records.items);
}
