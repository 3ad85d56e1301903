/* Cuts a trace into its packets, and those of compressed ones. */
#ifndef PERFETTO_PACKETS_H
#define PERFETTO_PACKETS_H

#include "unpacking.h"

#include <xhost/kit/feed.h>

/* A zeroed reader with its `feed` set is ready. */
typedef struct packet_reader {
  const xh_feed *feed;
  /* The last packet's offset. Those inside a compressed one count on from its offset. */
  uint64_t place;
  byte_list window;
  xh_text unread;  // the end of that
  uint64_t offset; // of `unread`
  bool is_at_end;
  byte_list unpacked;
  xh_text inner; // the unread end of that
  bool is_inner; // the last packet came from there
  uint64_t unpacked_total;
} packet_reader;

/* Whether the probe's head is a series of packets. */
bool packets_recognise(const xh_probe *probe);

/* XH_OK with a packet that is valid until the next call, XH_DONE, or XH_FAILED after reporting why.
 */
int32_t packets_next(packet_reader *reader, xh_text *packet);
/* Puts the packets that the last one holds before the others. False after reporting why. */
bool packets_unpack(packet_reader *reader, xh_text packed, bool is_zstd);
/* Counts the last packet as damaged. */
void packets_skip(const packet_reader *reader);
void packets_deinit(packet_reader *reader);

#endif
