#include <xhost/kit/memo.h>
#include <xhost/kit/strings.h>

enum { FIRST_SLOTS = 256 };

// In `entries`, each before its text.
typedef struct entry {
  uint32_t number;
  uint32_t size;
} entry;

typedef struct xh_memo_slot {
  uint32_t hash;
  uint32_t text; // where it begins in `entries`; 0 in a free slot
} slot;

static uint32_t hash_of(xh_text text) { return (uint32_t)xh_hash_bytes(text.bytes, text.size); }

// The first from `at` on that is free or has this hash.
static const slot *candidate(const xh_memo *memo, uint32_t hash, size_t at) {
  while (memo->slots[at & memo->mask].text && memo->slots[at & memo->mask].hash != hash)
    at++;
  return &memo->slots[at & memo->mask];
}

static uint32_t number_from(const xh_memo *memo, const slot *found, xh_text text) {
  for (; found->text; found = candidate(memo, found->hash, (size_t)(found - memo->slots) + 1)) {
    const char *known = memo->entries.items + found->text;
    entry head;
    memcpy(&head, known - sizeof head, sizeof head);
    if (head.size == text.size && memcmp(known, text.bytes, text.size) == 0)
      return head.number;
  }
  return XH_NONE;
}

void xh_memo_find(const xh_memo *memo, const xh_text *texts, size_t count, uint32_t *numbers) {
  const slot *found[XH_MEMO_BATCH];
  if (!memo->slots) {
    memset(numbers, 0xff, count * sizeof *numbers);
    return;
  }
  for (size_t i = 0; i < count; i++) {
    numbers[i] = hash_of(texts[i]);
    __builtin_prefetch(&memo->slots[numbers[i] & memo->mask]);
  }
  for (size_t i = 0; i < count; i++) {
    found[i] = candidate(memo, numbers[i], numbers[i]);
    if (!found[i]->text)
      continue;
    size_t end = found[i]->text + texts[i].size;
    __builtin_prefetch(memo->entries.items + found[i]->text - sizeof(entry));
    __builtin_prefetch(memo->entries.items + (end < memo->entries.count ? end : 0));
  }
  for (size_t i = 0; i < count; i++)
    numbers[i] = number_from(memo, found[i], texts[i]);
}

static void put(slot *slots, size_t mask, slot added) {
  size_t at = added.hash & mask;
  while (slots[at].text)
    at = (at + 1) & mask;
  slots[at] = added;
}

static bool grow(xh_memo *memo) {
  size_t capacity = memo->slots ? 2 * (memo->mask + 1) : FIRST_SLOTS;
  slot *slots = calloc(capacity, sizeof *slots);
  if (!slots)
    return false;
  for (size_t i = 0; memo->slots && i <= memo->mask; i++)
    if (memo->slots[i].text)
      put(slots, capacity - 1, memo->slots[i]);
  free(memo->slots);
  memo->slots = slots;
  memo->mask = capacity - 1;
  return true;
}

bool xh_memo_add(xh_memo *memo, xh_text text, uint32_t number) {
  entry head = {number, (uint32_t)text.size};
  size_t start = memo->entries.count + sizeof head;
  if (start + text.size > UINT32_MAX || !XH_RESERVE(memo->entries, start + text.size) ||
      (memo->count >= memo->mask / 2 && !grow(memo)))
    return false;
  memcpy(memo->entries.items + start - sizeof head, &head, sizeof head);
  memcpy(memo->entries.items + start, text.bytes, text.size);
  memo->entries.count = start + text.size;
  memo->count++;
  put(memo->slots, memo->mask, (slot){hash_of(text), (uint32_t)start});
  return true;
}

void xh_memo_deinit(xh_memo *memo) {
  free(memo->entries.items);
  free(memo->slots);
  *memo = (xh_memo){0};
}
