/* An event in about ten bytes: its differences from the one before, seven bits to the byte. */
#ifndef CHROME_PACKING_H
#define CHROME_PACKING_H

#include "event.h"

enum { LONGEST_PACKED_EVENT = 5 * 10 };

static inline uint8_t *pack_number(uint8_t *to, uint64_t number) {
  for (; number >= 0x80; number >>= 7)
    *to++ = (uint8_t)(number | 0x80);
  *to = (uint8_t)number;
  return to + 1;
}

static inline uint64_t unpack_number(const uint8_t **from) {
  uint64_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    uint8_t byte = *(*from)++;
    number |= (uint64_t)(byte & 0x7f) << shift;
    if (byte < 0x80)
      return number;
  }
}

/* Returns the end of what it wrote. */
static inline uint8_t *pack_event(uint8_t *to, const event *packed, const event *last) {
  uint64_t step = packed->place - last->place;
  to = pack_number(to, (uint64_t)packed->time - (uint64_t)last->time);
  to = pack_number(to,
                   packed->end == NEVER ? 0 : (uint64_t)packed->end - (uint64_t)packed->time + 1);
  to = pack_number(to, step >> 63 ? ~step << 1 | 1 : step << 1);
  to = pack_number(to, packed->function);
  return pack_number(to,
                     (uint32_t)packed->flags << 26 | (uint32_t)packed->thread << 2 | packed->phase);
}

/* Turns `last` into the next event. Returns the end of what it read. */
static inline const uint8_t *unpack_event(const uint8_t *from, event *last) {
  uint64_t time = (uint64_t)last->time + unpack_number(&from);
  uint64_t length = unpack_number(&from);
  uint64_t step = unpack_number(&from);
  uint64_t function = unpack_number(&from);
  uint64_t rest = unpack_number(&from);
  *last = (event){.time = (int64_t)time,
                  .end = length ? (int64_t)(time + length - 1) : NEVER,
                  .place = last->place + (step & 1 ? ~(step >> 1) : step >> 1),
                  .function = (uint32_t)function,
                  .thread = rest >> 2 & 0xffffff,
                  .phase = rest & 3,
                  .flags = rest >> 26 & 0x3f};
  return from;
}

#endif
