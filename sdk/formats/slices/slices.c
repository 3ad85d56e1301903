#include "spans.h"
#include "ties.h"

#include <inttypes.h>

// A trusted mark that must wait is sorted under this time, with its own in `end`.
#define BEFORE_ALL INT64_MIN

// What the order of the file says about one thread. It settles ties between marks of one time.
typedef struct file_order {
  XH_VECTOR(uint64_t) begins; // the numbers of those that have no end yet
  xh_slice_mark last_whole;
} file_order;

struct xh_slices {
  const xh_feed *feed;
  bool is_order_trusted;
  uint32_t kinds; // a bit for each that is to be nested
  int64_t last_time;
  XH_VECTOR(file_order) threads;
  int64_t callees_first_votes;
  sorter sorted;
  span_pairer spans;
  mark_list moment;
  struct nester nester;
  struct outlet outlet;
};

xh_slices *xh_slices_create(xh_thread_table *threads) {
  const xh_feed *feed = threads->feed;
  xh_slices *slices = malloc(sizeof *slices);
  if (!slices) {
    (void)xh_feed_out_of_memory(feed);
    return NULL;
  }
  *slices = (xh_slices){
      .feed = feed,
      .last_time = BEFORE_ALL,
      .sorted.feed = feed,
      .spans = {.outlet = &slices->outlet, .calls = &slices->sorted, .marks.feed = feed},
      .nester.outlet = &slices->outlet,
      .outlet = {.writer.feed = feed, .threads = threads, .details.feed = feed}};
  return slices;
}

void xh_slices_trust_order(xh_slices *slices) { slices->is_order_trusted = true; }

bool xh_slices_keep(xh_slices *slices, const xh_slice_detail *detail, xh_slice_mark *mark) {
  return outlet_keep(&slices->outlet, detail, &mark->detail);
}

static bool lies_within(const xh_slice_mark *inner, const xh_slice_mark *outer) {
  return outer->time <= inner->time && inner->end <= outer->end;
}

// Call it before the mark goes to the sorter. False when memory runs out.
static bool note_order(xh_slices *slices, const xh_slice_mark *mark) {
  if (!XH_EXTEND(slices->threads, (size_t)mark->thread + 1))
    return false;
  file_order *order = &slices->threads.items[mark->thread];
  if (mark->kind == XH_SLICE_BEGIN)
    return XH_PUSH(order->begins, sorter_count(&slices->sorted));
  if (mark->kind == XH_SLICE_WHOLE && mark->end > mark->time) {
    if (order->last_whole.kind == XH_SLICE_WHOLE)
      slices->callees_first_votes +=
          lies_within(&order->last_whole, mark) - lies_within(mark, &order->last_whole);
    order->last_whole = *mark;
  } else if (mark->kind == XH_SLICE_END && order->begins.count) {
    xh_slice_mark *begin =
        sorter_recall(&slices->sorted, order->begins.items[--order->begins.count]);
    if (begin && begin->time <= mark->time)
      begin->end = mark->time;
  }
  return true;
}

static void note_kind(xh_slices *slices, const xh_slice_mark *mark, uint32_t kind) {
  int64_t time = mark->end == XH_NEVER ? mark->time : mark->end;
  slices->kinds |= 1u << kind;
  if (time > slices->last_time)
    slices->last_time = time;
}

static bool add_trusted(xh_slices *slices, const xh_slice_mark *mark) {
  if (mark->time < 0)
    return xh_feed_refuse(slices->feed, mark->place, "the event's time is negative");
  if (!(slices->feed->wanted & XH_FEED_EARLY_NAMES))
    return outlet_put(&slices->outlet, record_of(mark));
  xh_slice_mark held = *mark;
  held.end = mark->time;
  held.time = BEFORE_ALL;
  return sorter_add(&slices->sorted, &held);
}

bool xh_slices_add(xh_slices *slices, const xh_slice_mark *mark) {
  if (slices->is_order_trusted && mark->kind < XH_SLICE_WHOLE)
    return add_trusted(slices, mark);
  note_kind(slices, mark, mark->kind);
  return (note_order(slices, mark) || xh_feed_no_memory(slices->feed)) &&
         sorter_add(&slices->sorted, mark);
}

bool xh_slices_add_async(xh_slices *slices, const xh_slice_mark *mark, uint64_t key,
                         uint32_t kind) {
  xh_slice_mark keyed = *mark;
  keyed.end = (int64_t)key;
  if (mark->kind == XH_SLICE_BEGIN)
    keyed.kind = kind & 0xf;
  note_kind(slices, mark, kind);
  return spans_add(&slices->spans, &keyed);
}

void xh_slices_flush(xh_slices *slices) {
  xh_flush_records(&slices->outlet.writer);
  if (!slices->kinds && !sorter_count(&slices->sorted))
    xh_stash_deinit(&slices->outlet.details); // no mark refers to them any more
}

uint64_t xh_slices_passed(const xh_slices *slices) { return slices->outlet.writer.total; }

// Takes the earliest marks, of which there must be some.
static bool take_moment(xh_slices *slices) {
  sorter *sorted = &slices->sorted;
  xh_slice_mark first = *sorter_first(sorted);
  if (!sorter_drop_first(sorted))
    return false;
  if (first.time == BEFORE_ALL) {
    first.time = first.end;
    return slices->nester.is_rehearsal || outlet_put(&slices->outlet, record_of(&first));
  }
  const xh_slice_mark *next = sorter_first(sorted);
  // Most marks have their time to themselves.
  if ((!next || next->time != first.time) && first.end != first.time)
    return nest_take(&slices->nester, &first);
  slices->moment.count = 0;
  bool has_room = XH_PUSH(slices->moment, first);
  while (has_room && (next = sorter_first(sorted)) && next->time == first.time) {
    has_room = XH_PUSH(slices->moment, *next);
    if (!sorter_drop_first(sorted))
      return false;
  }
  return has_room ? nest_tied(&slices->nester, slices->moment.items, slices->moment.count,
                              slices->callees_first_votes > 0)
                  : xh_feed_no_memory(slices->feed);
}

static bool needs_rehearsal(const xh_slices *slices) {
  bool has_begins = slices->kinds >> XH_SLICE_BEGIN & 1,
       has_wholes = slices->kinds >> XH_SLICE_WHOLE & 1;
  return has_begins + has_wholes + (slices->kinds >> XH_SLICE_SPAN & 1) > 1;
}

static bool rehearse(xh_slices *slices) {
  slices->nester.is_rehearsal = true;
  while (sorter_first(&slices->sorted))
    if (!take_moment(slices))
      return false;
  bool is_done = nest_finish(&slices->nester);
  slices->nester.is_rehearsal = false;
  return is_done && sorter_rewind(&slices->sorted);
}

bool xh_slices_finish(xh_slices *slices) {
  xh_publish_late_names(slices->outlet.threads);
  if (!spans_finish(&slices->spans, slices->last_time) || !sorter_finish(&slices->sorted) ||
      !nest_start(&slices->nester))
    return false;
  const xh_slice_mark *first = sorter_first(&slices->sorted);
  if (first && first->time < 0 && first->time != BEFORE_ALL)
    slices->outlet.origin = first->time;
  return !needs_rehearsal(slices) || rehearse(slices);
}

static void report_choices(const xh_slices *slices) {
  if (slices->nester.laned_calls)
    xh_feed_report(slices->feed, XH_NOTE, XH_NO_PLACE,
                   "calls that do not nest in their thread are on lanes beside it (%" PRIu64 ")",
                   slices->nester.laned_calls);
  if (slices->nester.renamed_ends)
    xh_feed_report(slices->feed, XH_NOTE, XH_NO_PLACE,
                   "ends that name no open call were taken to end the running one (%" PRIu64 ")",
                   slices->nester.renamed_ends);
}

int32_t xh_slices_pass_on(xh_slices *slices) {
  uint64_t enough = xh_slices_passed(slices) + XH_BATCH_SIZE;
  bool is_good = true;
  while (is_good && sorter_first(&slices->sorted) && xh_slices_passed(slices) < enough)
    is_good = take_moment(slices);
  bool is_last = is_good && !sorter_first(&slices->sorted);
  if (is_last && (is_good = nest_finish(&slices->nester)))
    report_choices(slices);
  xh_flush_records(&slices->outlet.writer);
  return !is_good ? XH_FAILED : is_last ? XH_DONE : XH_OK;
}

void xh_slices_destroy(xh_slices *slices) {
  if (!slices)
    return;
  for (size_t i = 0; i < slices->threads.count; i++)
    free(slices->threads.items[i].begins.items);
  free(slices->threads.items);
  sorter_deinit(&slices->sorted);
  spans_deinit(&slices->spans);
  free(slices->moment.items);
  nest_deinit(&slices->nester);
  outlet_deinit(&slices->outlet);
  free(slices);
}
