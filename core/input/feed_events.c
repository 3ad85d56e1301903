/* The feed's records and samples. */
#include "input/feed.h"

#include "base/limits.h"
#include "base/sized.h"

struct piece *feed_piece(const xh_feed *feed) {
  struct channel *channel = channel_of(feed);
  if (!channel->piece)
    (void)xh_feed_fail(feed, XH_NO_PLACE, "its source passed on data outside `read`");
  return channel->error->has_failed ? NULL : channel->piece;
}

static xh_record *reserve(const xh_feed *feed, uint32_t count, uint32_t stride) {
  struct piece *piece = feed_piece(feed);
  if (!piece)
    return NULL;
  channel_of(feed)->record_stride = stride;
  size_t room = (size_t)count * stride / sizeof(xh_record) + 1;
  if (stride < sizeof(xh_record))
    (void)xh_feed_fail(feed, XH_NO_PLACE, "its source must reserve records by sizeof(xh_record)");
  else if (!XH_RESERVE(piece->records, piece->records.count + room))
    (void)xh_feed_out_of_memory(feed);
  else
    return piece->records.items + piece->records.count;
  return NULL;
}

static void commit(const xh_feed *feed, uint32_t count) {
  struct piece *piece = feed_piece(feed);
  if (!piece)
    return;
  // A source that was built against later headers has longer records.
  size_t stride = channel_of(feed)->record_stride;
  for (uint32_t i = 1; stride > sizeof(xh_record) && i < count; i++) {
    xh_record *first = piece->records.items + piece->records.count;
    memmove(first + i, (char *)first + i * stride, sizeof *first);
  }
  piece->records.count += count;
}

static uint64_t size_of(const xh_detail *detail) {
  uint64_t size = detail->data_size + (uint64_t)detail->arguments.count * sizeof(uint64_t);
  XH_EACH (xh_value, value, detail->values)
    size += sizeof(uint64_t) + (value->name ? strlen(value->name) : 0) +
            (value->text ? strlen(value->text) : 0);
  return size;
}

static bool make_values_of_arguments(struct piece *piece, xh_detail *detail) {
  xh_value *values = arena_take(&piece->storage, detail->arguments.count * sizeof *values);
  for (uint32_t i = 0; values && i < detail->arguments.count; i++)
    values[i] = (xh_value){.whole = *XH_AT(uint64_t, detail->arguments, i)};
  detail->values = xh_array_of(values, detail->arguments.count, sizeof *values);
  return values;
}

static uint32_t add_detail(const xh_feed *feed, const xh_detail *given, uint32_t detail_size) {
  struct piece *piece = feed_piece(feed);
  xh_detail detail;
  copy_sized(&detail, sizeof detail, given, detail_size);
  bool has_use_for_values = feed->wanted & XH_FEED_VALUES;
  if (!has_use_for_values)
    detail.values.count = 0;
  if (size_of(&detail) > MAX_DETAIL_BYTES) {
    (void)xh_feed_fail(feed, XH_NO_PLACE, "a record carries over %d bytes", MAX_DETAIL_BYTES);
    return 0;
  }
  uint32_t number = piece ? piece_add_detail(piece, detail) : 0;
  if (!number || (has_use_for_values && !detail.values.count &&
                  !make_values_of_arguments(piece, &piece->details.items[number - 1])))
    (void)xh_feed_out_of_memory(feed);
  return number;
}

static void add_samples(const xh_feed *feed, xh_array samples) {
  struct piece *piece = feed_piece(feed);
  for (uint32_t i = 0; piece && i < samples.count; i++)
    if (!piece_add_sample(piece, samples, i)) {
      (void)xh_feed_out_of_memory(feed);
      return;
    }
}

static void add_counts(const xh_feed *feed, uint64_t records, uint64_t samples) {
  if (reader_of(feed)->is_muted)
    return;
  pthread_mutex_lock(&set_of(feed)->lock);
  xh_add_to(&input_of(feed)->records, records);
  xh_add_to(&input_of(feed)->samples, samples);
  pthread_mutex_unlock(&set_of(feed)->lock);
}

void feed_offer_events(xh_feed *feed) {
  feed->reserve = reserve;
  feed->commit = commit;
  feed->add_detail = add_detail;
  feed->add_samples = add_samples;
  feed->add_counts = add_counts;
}
