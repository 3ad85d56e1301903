#include <xhost/kit/pieces.h>

const xh_text *xh_pieces_add(xh_pieces *pieces, uint32_t index, xh_piece_maker make,
                             const void *context) {
  if (!XH_EXTEND(*pieces, (size_t)index + 1))
    return NULL;
  xh_buffer buffer;
  make(xh_buffer_init(&buffer), context, index);
  xh_text text = xh_buffer_text(&buffer);
  char *copy =
      buffer.output.flags & XH_OUTPUT_BROKEN ? NULL : calloc(1, text.size + XH_PIECE_BLOCK);
  if (copy)
    pieces->items[index] = (xh_text){memcpy(copy, text.bytes, text.size), text.size};
  xh_buffer_deinit(&buffer);
  return copy ? &pieces->items[index] : NULL;
}

void xh_pieces_deinit(xh_pieces *pieces) {
  for (size_t i = 0; i < pieces->count; i++)
    free((void *)pieces->items[i].bytes);
  free(pieces->items);
  *pieces = (xh_pieces){0};
}
