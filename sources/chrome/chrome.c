/* Chrome's trace-event JSON. Its events may come in any order, so they are parsed to the end into
 * a sorter and then passed on. Only what xhost itself wrote is known to be in order, and streams.
 */
#include "nesting.h"
#include "parser.h"
#include "sorter.h"

#include <xhost/formats/chrome.h>
#include <xhost/kit/strings.h>

enum { PIECES_PER_READ = 64 };

// What the order of the file says about one thread. It settles ties between events of one time.
typedef struct file_order {
  XH_VECTOR(uint64_t) begins; // the numbers of the B events that have no E yet
  event last_whole;
} file_order;

typedef struct chrome_source {
  parser *reader; // NULL once the file is read
  bool is_in_order;
  sorter sorted;
  XH_VECTOR(file_order) threads;
  int64_t callees_first_votes;
  XH_VECTOR(event) moment;
  nester nest;
} chrome_source;

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t\r\n"); }

static bool is_utf16(const xh_probe *probe) {
  return probe->head_size >= 4 &&
         (memcmp(probe->head, "\xff\xfe{", 4) == 0 || memcmp(probe->head, "\xff\xfe[", 4) == 0);
}

static int32_t chrome_probe(const xh_probe *probe) {
  if (probe->flags & XH_PROBE_DIRECTORY)
    return XH_PROBE_NO;
  const char *text =
      skip_blanks((const char *)probe->head + xh_byte_order_mark(probe->head, probe->head_size));
  if (*text != '{' && *text != '[')
    return is_utf16(probe) ? XH_PROBE_MAYBE : XH_PROBE_NO;
  if (strstr(text, *text == '{' ? "\"traceEvents\"" : "\"ph\""))
    return XH_PROBE_SURE;
  // The list may lie beyond the head. Any source that knows this JSON goes first.
  char second = *skip_blanks(text + 1);
  return second && strchr(*text == '{' ? "\"}" : "{]", second) ? XH_PROBE_MAYBE / 2 : XH_PROBE_NO;
}

static int32_t chrome_open(void *state, const xh_feed *feed, xh_format *format) {
  static const char opening[] = XH_CHROME_OPENING "\n{\"ph\":";
  chrome_source *source = state;
  if (is_utf16(feed->probe))
    return xh_feed_fail(feed, XH_NO_PLACE, "this JSON is in UTF-16; save it as UTF-8");
  format->contents = XH_INPUT_RECORDS;
  format->frequency = 1000000000;
  format->place_unit = XH_PLACE_OFFSET;
  source->is_in_order = strncmp((const char *)feed->probe->head, opening, strlen(opening)) == 0;
  source->sorted.feed = source->nest.out.feed = feed;
  source->reader = parser_create(feed);
  return source->reader ? XH_OK : xh_feed_out_of_memory(feed);
}

static bool lies_within(const event *inner, const event *outer) {
  return outer->time <= inner->time && inner->end <= outer->end;
}

// Call it before the event goes to the sorter. False when memory runs out.
static bool note_order(chrome_source *source, const event *next) {
  if (!XH_EXTEND(source->threads, (size_t)next->thread + 1))
    return false;
  file_order *order = &source->threads.items[next->thread];
  if (next->phase == PHASE_BEGIN)
    return XH_PUSH(order->begins, sorter_count(&source->sorted));
  if (next->phase == PHASE_WHOLE && next->end > next->time) {
    if (order->last_whole.phase == PHASE_WHOLE)
      source->callees_first_votes +=
          lies_within(&order->last_whole, next) - lies_within(next, &order->last_whole);
    order->last_whole = *next;
  } else if (next->phase == PHASE_END && order->begins.count) {
    event *begin = sorter_recall(&source->sorted, order->begins.items[--order->begins.count]);
    if (begin && begin->time <= next->time)
      begin->end = next->time;
  }
  return true;
}

static bool take_parsed(chrome_source *source, const xh_feed *feed, const event *next) {
  if (source->is_in_order && next->phase != PHASE_WHOLE)
    return next->time >= 0 ? nest_as_is(&source->nest, next)
                           : xh_feed_refuse(feed, next->place, "the event's \"ts\" is negative");
  return (note_order(source, next) || xh_feed_no_memory(feed)) && sorter_add(&source->sorted, next);
}

static int32_t parse_piece(chrome_source *source, const xh_feed *feed) {
  const event *events;
  size_t count;
  int32_t status = parser_advance(source->reader, &events, &count);
  for (size_t i = 0; i < count && status != XH_FAILED; i++)
    if (!take_parsed(source, feed, &events[i]))
      return XH_FAILED;
  if (status != XH_DONE)
    return status;
  parser_destroy(source->reader);
  source->reader = NULL;
  if (!sorter_finish(&source->sorted))
    return XH_FAILED;
  const event *first = sorter_first(&source->sorted);
  source->nest.origin = first && first->time < 0 ? first->time : 0;
  source->nest.lists_callees_first = source->callees_first_votes > 0;
  return XH_OK;
}

static int32_t pass_on_moment(chrome_source *source, const xh_feed *feed) {
  const event *next = sorter_first(&source->sorted);
  if (!next)
    return nest_finish(&source->nest) ? XH_DONE : XH_FAILED;
  source->moment.count = 0;
  for (int64_t time = next->time; next && next->time == time; next = sorter_first(&source->sorted))
    if (!(XH_PUSH(source->moment, *next) || xh_feed_no_memory(feed)) ||
        !sorter_drop_first(&source->sorted))
      return XH_FAILED;
  return nest_moment(&source->nest, source->moment.items, source->moment.count) ? XH_OK : XH_FAILED;
}

static int32_t chrome_read(void *state, const xh_feed *feed) {
  chrome_source *source = state;
  uint64_t enough = source->nest.out.total + XH_BATCH_SIZE;
  int32_t status = XH_OK;
  // The host may move each read to another processor, so even one without records does some work.
  for (int pieces = 0;
       status == XH_OK && source->nest.out.total < enough && pieces < PIECES_PER_READ;
       pieces += source->reader != NULL)
    status = source->reader ? parse_piece(source, feed) : pass_on_moment(source, feed);
  xh_flush_records(&source->nest.out);
  return status;
}

static void chrome_close(void *state) {
  chrome_source *source = state;
  parser_destroy(source->reader);
  sorter_deinit(&source->sorted);
  for (size_t i = 0; i < source->threads.count; i++)
    free(source->threads.items[i].begins.items);
  free(source->threads.items);
  free(source->moment.items);
  nest_deinit(&source->nest);
}

static const xh_source descriptor = {
    .head = XH_SOURCE_HEAD("chrome", chrome_source, "Chrome trace-event JSON"),
    .probe = chrome_probe,
    .open = chrome_open,
    .read = chrome_read,
    .close = chrome_close,
};

XH_EXPORT(descriptor)
