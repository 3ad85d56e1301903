/* Counting address ranges in blocks of one size. Block n begins at address n * size. Neighbours
 * with one count share a span, so the cost follows the number of ranges and not their length. */
#ifndef XHOST_DRAFT_BLOCKS_H
#define XHOST_DRAFT_BLOCKS_H

#include <xhost/kit/vector.h>
#include <xhost/results.h>

XH_BEGIN_KIT

typedef struct xh_span {
  uint64_t first; /* block */
  uint64_t last;
  uint64_t count; /* of each block; never 0 */
  uint32_t part;  /* an index in xh_breakdown.parts, or XH_NONE */
} xh_span;

/* In order of address. */
typedef XH_VECTOR(xh_span) xh_spans;

/* A section or a function, and what was counted in it. */
typedef struct xh_part {
  uint64_t address;
  uint64_t end;
  const char *name;
  uint64_t total;
  uint64_t used_blocks;
  uint64_t peak_block;
  uint64_t peak_count;
} xh_part;

/* Counts, kept apart by section or function. A block where parts meet is in a span of each. */
typedef struct xh_breakdown {
  XH_VECTOR(xh_part) parts; /* by address; empty extents and aliases are left out */
  xh_spans spans;
  uint64_t unclaimed; /* counted in no part */
} xh_breakdown;

typedef struct xh_part_total {
  uint64_t total;
  uint32_t part;
} xh_part_total;

static inline uint64_t xh_span_blocks(const xh_span *span) { return span->last - span->first + 1; }

/* How many blocks a part touches. */
static inline uint64_t xh_part_blocks(const xh_part *part, uint64_t block_size) {
  return (part->end - 1) / block_size - part->address / block_size + 1;
}

/* Each that returns bool fills in a zeroed result, which needs freeing even if memory ran out. */

/* Adds each xh_range's count to every block that it touches, on behalf of the xh_extent that holds
 * its first byte there. No range may end at UINT64_MAX, and the sum must fit 64 bits. */
bool xh_break_down(xh_breakdown *result, xh_array ranges, xh_array extents, uint64_t block_size);
void xh_breakdown_deinit(xh_breakdown *breakdown);

/* Adds up each `factor` blocks into one, which is in one span and has the part that gave most. */
bool xh_merge_blocks(xh_spans *result, const xh_spans *spans, uint64_t factor);

/* The part that holds an address, or XH_NONE. */
uint32_t xh_part_at(const xh_breakdown *breakdown, uint64_t address);

/* Stores up to `room` parts with the highest totals in blocks `first` to `last`, highest first, and
 * returns how many. */
size_t xh_hottest_parts(const xh_breakdown *breakdown, uint64_t first, uint64_t last,
                        xh_part_total *hottest, size_t room);

XH_END_KIT
#endif
