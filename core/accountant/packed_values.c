/* The words are a count, and for each value a header, its name and its text. */
#include "accountant/packed_values.h"

#include <string.h>

typedef struct header {
  uint64_t whole;
  double real;
  uint32_t type;
  uint32_t flags;
  uint32_t name_size; // with the NUL, so 0 is no text at all
  uint32_t text_size;
} header;

bool words_put_bytes(word_list *words, const void *bytes, size_t size) {
  size_t at = words->count;
  if (!XH_EXTEND(*words, at + words_for(size)))
    return false;
  if (size)
    memcpy(words->items + at, bytes, size);
  return true;
}

static uint32_t size_of(const char *text) { return text ? (uint32_t)strlen(text) + 1 : 0; }

bool values_pack(word_list *words, xh_array values) {
  if (!XH_PUSH(*words, values.count))
    return false;
  XH_EACH (xh_value, value, values) {
    header head = {value->whole, value->real,          value->type,
                   value->flags, size_of(value->name), size_of(value->text)};
    if (!words_put_bytes(words, &head, sizeof head) ||
        !words_put_bytes(words, value->name, head.name_size) ||
        !words_put_bytes(words, value->text, head.text_size))
      return false;
  }
  return true;
}

const uint64_t *values_unpack(const uint64_t *words, value_vector *values) {
  for (uint64_t count = *words++; count; count--) {
    header head;
    memcpy(&head, words, sizeof head);
    const uint64_t *name = words + words_for(sizeof head);
    const uint64_t *text = name + words_for(head.name_size);
    words = text + words_for(head.text_size);
    if (!XH_PUSH(*values, (xh_value){head.whole, head.real, head.type, head.flags,
                                     head.name_size ? (const char *)name : NULL,
                                     head.text_size ? (const char *)text : NULL}))
      return NULL;
  }
  return words;
}
