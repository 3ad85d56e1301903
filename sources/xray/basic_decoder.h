/* Decodes a block of a basic log. A record in the file is as large as an xh_record, so the bytes
 * are read straight into the host's batch and decoded where they lie. */
#ifndef XRAY_BASIC_DECODER_H
#define XRAY_BASIC_DECODER_H

#include "xray/basic_fork.h"
#include "xray/header.h"
#include "xray/ids.h"

/* What the records so far say about the threads. It is for one decoder at a time, in input order.
 */
typedef struct basic_past {
  xh_map numbers; /* by basic_thread_key */
  XH_VECTOR(struct basic_thread) threads;
  struct basic_thread *current;
  bool has_several_processes;
} basic_past;

/* Records of one thread whose times do not go back. */
typedef struct basic_run {
  basic_history ends;
  uint32_t thread;
  uint64_t offset;
  xh_record *first;
} basic_run;

/* One worker's. Set `header` and `ids.shared`, and zero the rest. */
typedef struct basic_decoder {
  const xray_header *header;
  xray_ids ids;
  XH_VECTOR(uint64_t) arguments;
  XH_VECTOR(basic_run) runs; /* of the last block that had no past */
} basic_decoder;

/* `out` never overtakes `next`. */
typedef struct basic_block {
  const xh_feed *feed;
  /* NULL if it is not known yet. Decoding then stops at anything that could be damage, and lists
   * its runs for basic_past_accepts. */
  basic_past *past;
  uint64_t offset; /* of `start` in the input */
  const uint8_t *start;
  const uint8_t *next;
  const uint8_t *stop; /* what follows is only looked at, unless it belongs to an earlier record */
  const uint8_t *end;
  xh_record *out;
  bool is_last;
  bool is_idle; /* more may be slow to come */
} basic_block;

static inline uint64_t basic_offset_of(const basic_block *block, const uint8_t *bytes) {
  return block->offset + (uint64_t)(bytes - block->start);
}

/* It ends before `stop` at a record that depends on more than the block has. False if the input has
 * failed. */
bool basic_decode(basic_decoder *decoder, basic_block *block);
void basic_decoder_deinit(basic_decoder *decoder);

/* Takes in a run, unless it may be a fork's second copy or memory runs out. */
bool basic_past_accepts(basic_past *past, const basic_run *run);
void basic_past_deinit(basic_past *past);

#endif
