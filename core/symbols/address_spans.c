#include "symbols/address_spans.h"

static void lower(uint64_t *end, uint64_t bound) { *end = bound < *end ? bound : *end; }

const address_span *address_span_at(const address_spans *spans, uint64_t address, uint64_t *end) {
  size_t low = 0, high = spans->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (spans->items[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  if (low < spans->count)
    lower(end, spans->items[low].start);
  if (low == 0 || spans->items[low - 1].end <= address)
    return NULL;
  lower(end, spans->items[low - 1].end);
  return &spans->items[low - 1];
}

static int compare_spans(const void *left, const void *right) {
  const address_span *a = left, *b = right;
  return a->start != b->start ? XH_COMPARE(a->start, b->start) : XH_COMPARE(a->index, b->index);
}

void address_spans_sort(address_spans *spans) { XH_SORT(*spans, compare_spans); }

void address_spans_remove_overlaps(address_spans *spans) {
  address_spans_sort(spans);
  size_t kept = 0;
  for (size_t i = 0; i < spans->count; i++) {
    address_span span = spans->items[i];
    if (kept && span.start < spans->items[kept - 1].end)
      span.start = spans->items[kept - 1].end;
    if (span.start < span.end)
      spans->items[kept++] = span;
  }
  spans->count = kept;
}

bool address_spans_flatten(address_spans *nested, address_spans *flat) {
  address_spans_sort(nested);
  address_span *open = nested->items; // a stack, in the room of the spans that were passed
  size_t depth = 0;
  uint64_t at = 0;
  for (size_t i = 0; i <= nested->count; i++) {
    address_span next = i < nested->count ? nested->items[i] : (address_span){.start = UINT64_MAX};
    while (depth && at < next.start) {
      address_span top = open[depth - 1];
      uint64_t end = top.end < next.start ? top.end : next.start;
      if (at < end && !XH_PUSH(*flat, (address_span){at, end, top.index}))
        return false;
      at = at < end ? end : at;
      depth -= top.end <= next.start;
    }
    at = next.start;
    if (i < nested->count)
      open[depth++] = next;
  }
  return true;
}
