#include <xhost/kit/strings.h>

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
  return hash ^ hash >> 29;
}

uint64_t xh_hash_bytes(const void *bytes, size_t size) {
  const char *next = bytes;
  uint64_t hash = mix(0, size);
  uint64_t word;
  for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
    memcpy(&word, next, sizeof word);
    hash = mix(hash, word);
  }
  for (word = 0; size; size--)
    word = word << 8 | (uint8_t)next[size - 1];
  return mix(mix(hash, word), 0);
}

// Strings whose hashes collide take the following keys. Leaves `key` at the first free one.
static uint32_t search(const xh_strings *strings, const void *bytes, size_t size, uint64_t *key) {
  for (*key = xh_hash_bytes(bytes, size);; ++*key) {
    uint32_t number = xh_map_find(&strings->by_hash, *key);
    if (number == XH_NONE)
      return XH_NONE;
    xh_text text = strings->texts.items[number];
    if (text.size == size && (size == 0 || memcmp(text.bytes, bytes, size) == 0))
      return number;
  }
}

uint32_t xh_strings_find(const xh_strings *strings, const void *bytes, size_t size) {
  uint64_t key;
  return search(strings, bytes, size, &key);
}

uint32_t xh_strings_number(xh_strings *strings, const void *bytes, size_t size) {
  uint64_t key;
  uint32_t number = search(strings, bytes, size, &key);
  if (number != XH_NONE)
    return number;
  number = (uint32_t)strings->texts.count;
  char *copy = malloc(size + 1);
  if (!copy || !XH_RESERVE(strings->texts, strings->texts.count + 1) ||
      !xh_map_put(&strings->by_hash, key, number)) {
    free(copy);
    return XH_NONE;
  }
  if (size)
    memcpy(copy, bytes, size);
  copy[size] = '\0';
  strings->texts.items[strings->texts.count++] = (xh_text){copy, size};
  return number;
}

const char *xh_strings_keep(xh_strings *strings, const char *text) {
  uint32_t number = xh_strings_number(strings, text, strlen(text));
  return number == XH_NONE ? NULL : strings->texts.items[number].bytes;
}

void xh_strings_deinit(xh_strings *strings) {
  for (size_t i = 0; i < strings->texts.count; i++)
    free((void *)strings->texts.items[i].bytes);
  free(strings->texts.items);
  xh_map_deinit(&strings->by_hash);
  *strings = (xh_strings){0};
}

size_t xh_byte_order_mark(const void *bytes, size_t size) {
  return size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}
