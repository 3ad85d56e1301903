/* The functions of the names in a file. A zeroed table with its `feed` set is
 * empty. Every function reports its own failure. */
#ifndef CHROME_LABELS_H
#define CHROME_LABELS_H

#include <xhost/kit/feed.h>
#include <xhost/kit/strings.h>

// A function that was called of late.
typedef struct recent_function {
  xh_text name;
  uint32_t function; // with ordinal 0
} recent_function;

enum { RECENT_FUNCTIONS = 4096 };

typedef struct labels {
  const xh_feed *feed;
  xh_strings function_names;
  xh_map functions; // by the name's number and the ordinal
  recent_function recent[RECENT_FUNCTIONS];
} labels;

/* A name's place in `recent`, from a few of its bytes: a C++ name is too long to hash each time. */
static inline recent_function *recent_slot(labels *table, xh_text name) {
  uint64_t sample = name.size;
  if (name.size < sizeof sample) {
    for (size_t i = 0; i < name.size; i++)
      sample = sample << 8 | (uint8_t)name.bytes[i];
  } else {
    size_t last = name.size - sizeof sample;
    for (size_t quarter = 0; quarter <= 4; quarter++) {
      uint64_t word;
      memcpy(&word, name.bytes + last * quarter / 4, sizeof word);
      sample = (sample << 13 | sample >> 51) + word;
    }
  }
  return &table->recent[xh_hash(sample) % RECENT_FUNCTIONS];
}

/* NULL unless the name is that of a recent function. Valid until the next label_function. */
static inline const recent_function *find_recent(labels *table, xh_text name) {
  const recent_function *slot = recent_slot(table, name);
  return slot->function && slot->name.size == name.size &&
                 memcmp(slot->name.bytes, name.bytes, name.size) == 0
             ? slot
             : NULL;
}

bool label_function(labels *table, xh_text name, uint32_t ordinal, uint32_t *function);
void labels_deinit(labels *table);

#endif
