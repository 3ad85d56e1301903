#include <string.h>
#include <xhost/kit/vector.h>

bool xh_vector_reserve(void *items_pointer, size_t *capacity, size_t needed, size_t item_size) {
  size_t grown = *capacity + *capacity / 2 + 4;
  if (grown < needed)
    grown = needed;
  if (grown > PTRDIFF_MAX / item_size)
    return false;
  // The pointer is copied as bytes because its type is the caller's.
  void *items;
  memcpy(&items, items_pointer, sizeof items);
  items = realloc(items, grown * item_size);
  if (!items)
    return false;
  memcpy(items_pointer, &items, sizeof items);
  *capacity = grown;
  return true;
}

bool xh_vector_extend(void *items_pointer, size_t *count, size_t *capacity, size_t needed,
                      size_t item_size) {
  if (needed > *capacity && !xh_vector_reserve(items_pointer, capacity, needed, item_size))
    return false;
  char *items;
  memcpy(&items, items_pointer, sizeof items);
  memset(items + *count * item_size, 0, (needed - *count) * item_size);
  *count = needed;
  return true;
}
