/* Finds the buffers of an FDR log. Each holds a stretch of one thread's records. */
#ifndef XRAY_FDR_BUFFERS_H
#define XRAY_FDR_BUFFERS_H

#include "xray/fdr_record.h"

typedef struct fdr_buffer {
  uint64_t start;
  uint64_t end; /* before the filler of version 1 */
  /* From its opening records. Without those it has no body, and these mean nothing. */
  uint64_t seconds;
  uint64_t first_ticks;
  uint32_t microseconds;
  uint32_t process_id;
  uint32_t thread_id;
  bool is_cut; /* the file ends before the buffer does */
} fdr_buffer;

typedef XH_VECTOR(fdr_buffer) fdr_buffers;

/* Lists them in file order, and counts what lies between them as stray bytes. The cursor needs only
 * its feed and header. False if the input has failed. */
bool fdr_buffers_find(fdr_buffers *buffers, fdr_cursor *cursor);

/* Counts what is lost of a buffer whose records were good up to the cursor, where `step` came. */
void fdr_buffer_count_loss(const fdr_buffer *buffer, const fdr_cursor *cursor, fdr_step step);

static inline void fdr_cursor_enter(fdr_cursor *cursor, const fdr_buffer *buffer) {
  cursor->offset = buffer->start;
  cursor->end = buffer->end;
}

#endif
