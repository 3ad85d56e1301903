/* Stretches of output that depend only on an index, such as a function's or a thread's. Each is
 * made once, and then copied for each record. A zeroed set is empty. */
#ifndef XHOST_KIT_PIECES_H
#define XHOST_KIT_PIECES_H

#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>

XH_BEGIN_KIT

typedef void (*xh_piece_maker)(xh_output *out, const void *context, uint32_t index);

typedef XH_VECTOR(xh_text) xh_pieces;

/* Pieces are copied in blocks of this size, and padded so that this is safe. */
#define XH_PIECE_BLOCK 64u

const xh_text *xh_pieces_add(xh_pieces *pieces, uint32_t index, xh_piece_maker make,
                             const void *context);
void xh_pieces_deinit(xh_pieces *pieces);

/* False when memory runs out. */
static inline bool xh_put_piece(xh_output *out, xh_pieces *pieces, uint32_t index,
                                xh_piece_maker make, const void *context) {
  const xh_text *kept = index < pieces->count && pieces->items[index].bytes
                            ? &pieces->items[index]
                            : xh_pieces_add(pieces, index, make, context);
  if (!kept)
    return false;
  xh_text piece = *kept;
  char *to = out->cursor;
  if ((size_t)(out->end - to) < piece.size + XH_PIECE_BLOCK) {
    xh_put_in_pieces(out, piece.bytes, piece.size);
    return true;
  }
  size_t at = 0;
  do
    memcpy(to + at, piece.bytes + at, XH_PIECE_BLOCK);
  while ((at += XH_PIECE_BLOCK) < piece.size);
  out->cursor = to + piece.size;
  return true;
}

XH_END_KIT
#endif
