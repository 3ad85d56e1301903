#include "perf/user_copy.h"

#include <stdlib.h>

typedef struct shared_bytes {
  size_t owner_count;
  uint8_t bytes[];
} shared_bytes;

bool user_copy_init(user_copy *copy, cursor rest) {
  shared_bytes *memory = malloc(sizeof *memory + rest.left);
  if (!memory)
    return false;
  memory->owner_count = 1;
  memcpy(memory->bytes, rest.next, rest.left);
  *copy = (user_copy){memory, 0, (uint32_t)rest.left, rest.is_big_endian};
  return true;
}

user_copy user_copy_share(user_copy copy) {
  if (copy.memory)
    copy.memory->owner_count++;
  return copy;
}

void user_copy_release(user_copy *copy) {
  if (copy->memory && --copy->memory->owner_count == 0)
    free(copy->memory);
  *copy = (user_copy){0};
}

bool user_copy_load(const user_copy *copy, const xh_feed *feed, uint8_t *buffer, cursor *contents) {
  int64_t count = copy->memory ? copy->size : feed->read_at(feed, copy->offset, buffer, copy->size);
  *contents = (cursor){copy->memory ? copy->memory->bytes : buffer, count < 0 ? 0 : (size_t)count,
                       copy->is_big_endian, false};
  return count >= 0;
}
