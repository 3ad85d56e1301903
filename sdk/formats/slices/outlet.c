#include "outlet.h"

#include <xhost/formats/value_list.h>

// A handle counts such steps from 1, so that 32 bits reach far.
enum { STEP = 16, LONGEST_DETAIL = 1 << 26 };

// In the stash, the values, the data and the arguments follow it.
typedef struct header {
  uint32_t values_size;
  uint32_t data_size;
  uint32_t argument_count : 31;
  uint32_t is_typed : 1;
  uint32_t event_type;
} header;

bool outlet_keep(struct outlet *outlet, const xh_slice_detail *detail, uint32_t *handle) {
  static const char padding[STEP];
  xh_stash *stash = &outlet->details;
  size_t arguments_size = detail->arguments.count * sizeof(uint64_t);
  size_t size = detail->values.size + detail->data.size + arguments_size;
  uint64_t steps = xh_stash_size(stash) / STEP;
  if (!detail->values.bytes)
    return xh_feed_no_memory(stash->feed);
  if (size > LONGEST_DETAIL)
    return xh_feed_refuse(stash->feed, XH_NO_PLACE, "the arguments of an event take over %d MiB",
                          LONGEST_DETAIL >> 20);
  if (steps >= UINT32_MAX)
    return xh_feed_refuse(stash->feed, XH_NO_PLACE, "the arguments take over 64 GiB in all");
  header head = {(uint32_t)detail->values.size, (uint32_t)detail->data.size,
                 detail->arguments.count & INT32_MAX, detail->is_typed, detail->event_type};
  *handle = (uint32_t)steps + 1;
  return xh_stash_append(stash, &head, sizeof head) &&
         xh_stash_append(stash, detail->values.bytes, detail->values.size) &&
         xh_stash_append(stash, detail->data.bytes, detail->data.size) &&
         xh_stash_append(stash, detail->arguments.items, arguments_size) &&
         xh_stash_append(stash, padding, -size % STEP);
}

// Reads the arguments, and the values and the data into `bytes` from `at` on.
static bool load(struct outlet *outlet, uint32_t handle, size_t at, header *head) {
  uint64_t offset = (uint64_t)(handle - 1) * STEP;
  if (!xh_stash_read(&outlet->details, offset, head, sizeof *head))
    return false;
  size_t size = (size_t)head->values_size + head->data_size;
  size_t count = head->argument_count;
  if (!XH_RESERVE(outlet->bytes, at + size + 1) || !XH_RESERVE(outlet->arguments, count))
    return xh_feed_no_memory(outlet->details.feed);
  outlet->arguments.count = count;
  offset += sizeof *head;
  return xh_stash_read(&outlet->details, offset, outlet->bytes.items + at, size) &&
         xh_stash_read(&outlet->details, offset + size, outlet->arguments.items,
                       count * sizeof(uint64_t));
}

bool outlet_join(struct outlet *outlet, uint32_t *handle, uint32_t other) {
  if (!*handle || !other) {
    *handle |= other;
    return true;
  }
  header first, second;
  if (!load(outlet, *handle, 0, &first) || !load(outlet, other, first.values_size, &second))
    return false;
  xh_text values = {outlet->bytes.items, (size_t)first.values_size + second.values_size};
  return outlet_keep(outlet, &(xh_slice_detail){.values = values}, handle);
}

bool outlet_add_detail(struct outlet *outlet, xh_record *record) {
  const xh_feed *feed = outlet->writer.feed;
  header head;
  if (!load(outlet, record->detail, 0, &head))
    return false;
  xh_text packed = {outlet->bytes.items, head.values_size};
  outlet->values.count = 0;
  for (xh_value value; xh_unpack_value(&packed, &value);)
    if (!XH_PUSH(outlet->values, value))
      return xh_feed_no_memory(feed);
  xh_detail detail = {.arguments = XH_VIEW(outlet->arguments),
                      .data = (const uint8_t *)outlet->bytes.items + head.values_size,
                      .data_size = head.data_size,
                      .event_type = head.event_type,
                      .values = XH_VIEW(outlet->values)};
  if (head.argument_count && record->kind == XH_RECORD_ENTRY)
    record->kind = XH_RECORD_ENTRY_WITH_ARGUMENTS;
  if (head.is_typed)
    record->kind = XH_RECORD_TYPED_EVENT;
  record->detail = feed->add_detail(feed, &detail, sizeof detail);
  return record->detail;
}

void outlet_deinit(struct outlet *outlet) {
  xh_stash_deinit(&outlet->details);
  free(outlet->bytes.items);
  free(outlet->values.items);
  free(outlet->arguments.items);
}
