/* The words are a header, the arguments, the data and the values. */
#include "accountant/packed_details.h"

#include <xhost/kit/values.h>

typedef struct header {
  uint32_t argument_count;
  uint32_t data_size;
  uint32_t event_type;
  uint32_t value_count;
  uint64_t values_size;
} header;

static size_t words_for(size_t bytes) { return (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t); }

bool words_put_bytes(word_list *words, const void *bytes, size_t size) {
  size_t at = words->count;
  if (!XH_EXTEND(*words, at + words_for(size)))
    return false;
  if (size)
    memcpy(words->items + at, bytes, size);
  return true;
}

bool detail_pack(word_list *words, const xh_detail *detail) {
  header head = {detail->arguments.count, detail->data_size, detail->event_type,
                 detail->values.count, xh_packed_size(detail->values)};
  if (!words_put_bytes(words, &head, sizeof head) ||
      !words_put_bytes(words, detail->arguments.items, head.argument_count * sizeof(uint64_t)) ||
      !words_put_bytes(words, detail->data, head.data_size))
    return false;
  size_t at = words->count;
  if (!XH_EXTEND(*words, at + words_for(head.values_size)))
    return false;
  xh_pack_values(words->items + at, detail->values);
  return true;
}

uint64_t *detail_unpack(uint64_t *words, xh_detail *detail) {
  header head;
  memcpy(&head, words, sizeof head);
  uint64_t *arguments = words + words_for(sizeof head);
  uint64_t *data = arguments + head.argument_count;
  uint64_t *values = data + words_for(head.data_size);
  *detail = (xh_detail){xh_array_of(arguments, head.argument_count, sizeof *arguments),
                        (const uint8_t *)data, head.data_size, head.event_type,
                        xh_unpack_values(values, head.value_count)};
  return values + words_for(head.values_size);
}
