/* Stretches of output that depend only on a function or a thread. Each is made once, and then
 * copied for each record. */
#ifndef PIECES_H
#define PIECES_H

#include "convert.h"

typedef void (*piece_maker)(xh_output *out, const conversion *job, uint32_t index);

/* A zeroed set is empty. */
typedef XH_VECTOR(xh_text) pieces;

/* Pieces are copied in blocks of this size, and padded so that this is safe. */
enum { PIECE_BLOCK = 64 };

const xh_text *pieces_add(pieces *set, const conversion *job, uint32_t index, piece_maker make);
void pieces_deinit(pieces *set);

/* False when memory runs out. */
static inline bool put_piece(pieces *set, const conversion *job, uint32_t index, piece_maker make) {
  const xh_text *kept = index < set->count && set->items[index].bytes
                            ? &set->items[index]
                            : pieces_add(set, job, index, make);
  if (!kept)
    return false;
  xh_text piece = *kept;
  xh_output *out = job->out;
  char *to = out->cursor;
  if ((size_t)(out->end - to) < piece.size + PIECE_BLOCK) {
    xh_put_in_pieces(out, piece.bytes, piece.size);
    return true;
  }
  size_t at = 0;
  do
    memcpy(to + at, piece.bytes + at, PIECE_BLOCK);
  while ((at += PIECE_BLOCK) < piece.size);
  out->cursor = to + piece.size;
  return true;
}

#endif
