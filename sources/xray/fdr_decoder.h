/* Turns the records of an FDR buffer into the host's. */
#ifndef XRAY_FDR_DECODER_H
#define XRAY_FDR_DECODER_H

#include "xray/fdr_buffers.h"
#include "xray/ids.h"

/* All that the records so far mean for the next one of a buffer. */
typedef struct fdr_position {
  uint64_t time;
  fdr_kind previous;
  uint32_t thread; /* XH_NONE until the buffer's first CPU record */
  uint16_t cpu;
  bool is_over;
} fdr_position;

/* One worker's. The caller sets all but `arguments`. */
typedef struct fdr_decoder {
  fdr_cursor cursor;
  const fdr_buffer *buffer;
  fdr_position at;
  xray_ids ids;
  xh_record *records; /* with room for one for each FDR_FUNCTION_SIZE bytes before the stop */
  uint32_t count;
  uint64_t typed_events;
  XH_VECTOR(uint64_t) arguments;
} fdr_decoder;

/* Takes the function records that come next and begin before `stop`, as far as the window holds
 * them and their ids are known. It has no effect outside the decoder. */
void fdr_decode_run(fdr_decoder *decoder, uint64_t stop);
/* Takes all records that begin before `stop`, and the last one's arguments. False if the input has
 * failed. */
bool fdr_decode(fdr_decoder *decoder, uint64_t stop);
void fdr_decoder_deinit(fdr_decoder *decoder);

#endif
