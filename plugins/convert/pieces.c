#include "pieces.h"

const xh_text *pieces_add(pieces *set, const conversion *job, uint32_t index, piece_maker make) {
  if (!XH_EXTEND(*set, (size_t)index + 1))
    return NULL;
  xh_buffer buffer;
  make(xh_buffer_init(&buffer), job, index);
  xh_text text = xh_buffer_text(&buffer);
  char *copy = buffer.output.flags & XH_OUTPUT_BROKEN ? NULL : calloc(1, text.size + PIECE_BLOCK);
  if (copy)
    set->items[index] = (xh_text){memcpy(copy, text.bytes, text.size), text.size};
  xh_buffer_deinit(&buffer);
  return copy ? &set->items[index] : NULL;
}

void pieces_deinit(pieces *set) {
  for (size_t i = 0; i < set->count; i++)
    free((void *)set->items[i].bytes);
  free(set->items);
}
