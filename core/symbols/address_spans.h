/* Stretches of addresses that each belong to something. */
#ifndef SYMBOLS_ADDRESS_SPANS_H
#define SYMBOLS_ADDRESS_SPANS_H

#include <xhost/kit/vector.h>

/* The addresses from `start` up to `end` belong to the item with this index. */
typedef struct address_span {
  uint64_t start;
  uint64_t end;
  uint32_t index;
} address_span;

typedef XH_VECTOR(address_span) address_spans;

/* By start, and then by index. */
void address_spans_sort(address_spans *spans);
/* Sorts them, and gives each address to the first span that has it. */
void address_spans_remove_overlaps(address_spans *spans);
/* Cuts nested spans into ones that do not overlap, each with the innermost index. It spoils
 * `nested`. False when memory runs out. */
bool address_spans_flatten(address_spans *nested, address_spans *flat);
/* The sorted span that holds the address, or NULL. Lowers `*end` to where that may change. */
const address_span *address_span_at(const address_spans *spans, uint64_t address, uint64_t *end);

#endif
