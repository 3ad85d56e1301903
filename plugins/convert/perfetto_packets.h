/* The packets of a Perfetto trace. Each thread is a sequence of its own, numbered from 2, whose
 * defaults name its track and a clock that counts from one packet to the next. */
#ifndef CONVERT_PERFETTO_PACKETS_H
#define CONVERT_PERFETTO_PACKETS_H

#include "perfetto.pb-c.h"

#include <xhost/xhost.h>

enum { PACKET_TAG = 0x0a, TIMESTAMP_TAG = 0x40, BOOT_CLOCK = 6, NEEDS_INCREMENTAL_STATE = 2 };

/* Sets an optional number in a message. */
#define SET(message, field, value) ((message).has_##field = true, (message).field = (value))

/* Writes at most 10 bytes, and returns their end. */
static inline char *varint(char *to, uint64_t number) {
  for (; number > 0x7f; number >>= 7)
    *to++ = (char)(number | 0x80);
  *to++ = (char)number;
  return to;
}

void put_packet(xh_output *out, const Perfetto__TracePacket *packet);
/* Opens the thread's sequence with its clock at `time`, and describes its track. */
void put_thread_packets(xh_output *out, uint32_t sequence, const xh_thread *thread, uint64_t time);
/* `sequence` is that of its first thread. */
void put_process_packet(xh_output *out, uint32_t sequence, const xh_thread *thread);

/* Appends the text as valid UTF-8, as protobuf wants it: any other byte is spelled \xNN. */
void put_as_utf8(xh_output *out, const char *text);

#endif
