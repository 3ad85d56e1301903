/* An event in about ten bytes: five numbers, mostly differences from the event before, without
 * their leading zero bytes. Their sizes come first, so that no branch depends on a number. The
 * last bit of the sizes says that a sixth follows, with the fields that are rarely set. */
#ifndef SLICES_PACKING_H
#define SLICES_PACKING_H

#include <xhost/formats/slices.h>

#include <endian.h>
#include <string.h>

/* Both functions touch up to this many bytes, however short the event is. */
enum { LONGEST_PACKED_EVENT = 2 + 6 * 8, HAS_RARE_FIELDS = 1 << 15 };

// `sizes` has three bits for each number, from `shift` on: its bytes, less one.
static inline uint8_t *pack_number(uint8_t *to, uint64_t number, unsigned *sizes, unsigned shift) {
  unsigned extra = (63 - (unsigned)__builtin_clzll(number | 1)) / 8;
  *sizes |= extra << shift;
  memcpy(to, &(uint64_t){htole64(number)}, sizeof number);
  return to + 1 + extra;
}

static inline uint64_t unpack_number(const uint8_t **from, unsigned sizes, unsigned shift) {
  unsigned extra = sizes >> shift & 7;
  uint64_t number;
  memcpy(&number, *from, sizeof number);
  *from += 1 + extra;
  return le64toh(number) & UINT64_MAX >> (56 - 8 * extra);
}

/* Returns the end of what it wrote. */
static inline uint8_t *pack_event(uint8_t *start, const xh_slice_mark *packed,
                                  const xh_slice_mark *last) {
  uint64_t length =
      packed->end == XH_NEVER ? 0 : (uint64_t)packed->end - (uint64_t)packed->time + 1;
  uint64_t step = packed->place - last->place;
  uint32_t rest = (uint32_t)packed->flags << 28 | (uint32_t)packed->thread << 4 | packed->kind;
  uint64_t rare = xh_pair_key(packed->family, packed->detail);
  unsigned sizes = 0;
  uint8_t *to = start + sizeof(uint16_t);
  to = pack_number(to, (uint64_t)packed->time - (uint64_t)last->time, &sizes, 0);
  to = pack_number(to, length, &sizes, 3);
  to = pack_number(to, step << 1 ^ -(step >> 63), &sizes, 6);
  to = pack_number(to, packed->function, &sizes, 9);
  to = pack_number(to, rest, &sizes, 12);
  if (rare) {
    sizes |= HAS_RARE_FIELDS;
    memcpy(to, &rare, sizeof rare);
    to += sizeof rare;
  }
  memcpy(start, &(uint16_t){(uint16_t)sizes}, sizeof(uint16_t));
  return to;
}

/* Turns `last` into the next event. Returns the end of what it read. */
static inline const uint8_t *unpack_event(const uint8_t *from, xh_slice_mark *last) {
  uint16_t sizes;
  memcpy(&sizes, from, sizeof sizes);
  from += sizeof sizes;
  uint64_t time = (uint64_t)last->time + unpack_number(&from, sizes, 0);
  uint64_t length = unpack_number(&from, sizes, 3);
  uint64_t step = unpack_number(&from, sizes, 6);
  uint64_t function = unpack_number(&from, sizes, 9);
  uint64_t rest = unpack_number(&from, sizes, 12);
  uint64_t rare = 0;
  if (sizes & HAS_RARE_FIELDS) {
    memcpy(&rare, from, sizeof rare);
    from += sizeof rare;
  }
  *last = (xh_slice_mark){.time = (int64_t)time,
                          .end = length ? (int64_t)(time + length - 1) : XH_NEVER,
                          .place = last->place + (step >> 1 ^ -(step & 1)),
                          .function = (uint32_t)function,
                          .thread = rest >> 4 & 0xffffff,
                          .kind = rest & 0xf,
                          .flags = rest >> 28 & 0xf,
                          .detail = (uint32_t)rare,
                          .family = (uint32_t)(rare >> 32)};
  return from;
}

#endif
