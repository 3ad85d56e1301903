/* Each thread has a list of waiting records: the entries of its innermost calls, and the events
 * inside them. A call that ends too soon is cut off that list. One that is long enough moves all of
 * the list to `kept`, since its callers are at least as long.
 *
 * In time order a kept record must also wait for the earlier ones of other threads. Those cannot
 * hold it up for long: an entry that is `min_duration` older than the latest record is kept. A
 * review of that looks at all that is held, so the next comes only after as many new records. */
#include <xhost/kit/sieve.h>
#include <xhost/kit/units.h>
#include <xhost/kit/values.h>

typedef struct xh_held_record {
  xh_record record;
  uint64_t sequence;
  xh_detail *detail; // a copy in one block, or NULL
} held_record;

typedef struct xh_sieved_thread {
  xh_held_records waiting;
  uint64_t depth; // how many calls are running
} sieved_thread;

static xh_detail *copy_detail(const xh_detail *detail) {
  size_t argument_size = detail->arguments.count * sizeof(uint64_t);
  size_t value_size = xh_packed_size(detail->values);
  xh_detail *copy = malloc(sizeof *copy + argument_size + value_size + detail->data_size);
  if (!copy)
    return NULL;
  uint64_t *arguments = (uint64_t *)(copy + 1);
  uint8_t *values = (uint8_t *)arguments + argument_size;
  for (uint32_t i = 0; i < detail->arguments.count; i++)
    arguments[i] = *XH_AT(uint64_t, detail->arguments, i);
  xh_pack_values(values, detail->values);
  if (detail->data_size)
    memcpy(values + value_size, detail->data, detail->data_size);
  *copy = (xh_detail){xh_array_of(arguments, detail->arguments.count, sizeof *arguments),
                      values + value_size, detail->data_size, detail->event_type,
                      xh_unpack_values(values, detail->values.count)};
  return copy;
}

static void free_details(const xh_held_records *list, size_t first, size_t end) {
  for (size_t i = first; i < end; i++)
    if (list->items[i].detail)
      free(list->items[i].detail);
}

static void remove_first(xh_held_records *list, size_t count) {
  list->count -= count;
  if (count && list->count)
    memmove(list->items, list->items + count, list->count * sizeof *list->items);
}

static bool keep_first(xh_sieve *sieve, xh_held_records *waiting, size_t count) {
  if (!XH_RESERVE(sieve->kept, sieve->kept.count + count))
    return false;
  for (size_t i = 0; i < count; i++)
    sieve->kept.items[sieve->kept.count++] = waiting->items[i];
  remove_first(waiting, count);
  sieve->waiting_count -= count;
  return true;
}

static bool lasts(const xh_sieve *sieve, const xh_record *entry, uint64_t until) {
  return (until > entry->time ? until - entry->time : 0) >= sieve->min_duration;
}

static bool hold(xh_sieve *sieve, xh_held_records *list, const xh_batch *batch,
                 const xh_record *record) {
  held_record held = {*record, sieve->sequence++, NULL};
  return XH_RESERVE(*list, list->count + 1) &&
         (!record->detail || (held.detail = copy_detail(xh_detail_of(batch, record)))) &&
         XH_PUSH(*list, held);
}

static bool take_exit(xh_sieve *sieve, xh_held_records *waiting, const xh_batch *batch,
                      const xh_record *exit) {
  size_t entry = waiting->count ? waiting->count - 1 : 0;
  while (entry && !xh_is_entry(&waiting->items[entry].record))
    entry--;
  if (!waiting->count || lasts(sieve, &waiting->items[entry].record, exit->time))
    return keep_first(sieve, waiting, waiting->count) && hold(sieve, &sieve->kept, batch, exit);
  free_details(waiting, entry, waiting->count);
  sieve->waiting_count -= waiting->count - entry;
  waiting->count = entry;
  return true;
}

static bool take(xh_sieve *sieve, const xh_batch *batch, const xh_record *record) {
  if (!XH_EXTEND(sieve->threads, (size_t)record->thread + 1))
    return false;
  sieved_thread *thread = &sieve->threads.items[record->thread];
  thread->depth += xh_is_entry(record);
  bool is_too_deep = thread->depth && thread->depth - 1 > sieve->max_depth;
  thread->depth -= xh_is_exit(record) && thread->depth;
  if (is_too_deep)
    return true;
  if (xh_is_exit(record))
    return take_exit(sieve, &thread->waiting, batch, record);
  bool must_wait = thread->waiting.count || (xh_is_entry(record) && sieve->min_duration);
  sieve->waiting_count += must_wait;
  return hold(sieve, must_wait ? &thread->waiting : &sieve->kept, batch, record);
}

static size_t count_decided(const xh_sieve *sieve, const xh_held_records *waiting, uint64_t now) {
  size_t count = 0;
  while (count < waiting->count && (!xh_is_entry(&waiting->items[count].record) ||
                                    lasts(sieve, &waiting->items[count].record, now)))
    count++;
  return count;
}

static int compare_sequences(const void *left, const void *right) {
  return XH_COMPARE(((const held_record *)left)->sequence, ((const held_record *)right)->sequence);
}

// Sorts the kept records. `limit` gets the sequence before which none can be added.
static bool review(xh_sieve *sieve, uint64_t now, uint64_t *limit) {
  if (sieve->waiting_count && sieve->sequence < sieve->next_review) {
    *limit = 0;
    return true;
  }
  for (size_t i = 0; sieve->waiting_count && i < sieve->threads.count; i++) {
    xh_held_records *waiting = &sieve->threads.items[i].waiting;
    if (!keep_first(sieve, waiting, count_decided(sieve, waiting, now)))
      return false;
    if (waiting->count)
      *limit = xh_least(*limit, waiting->items[0].sequence);
  }
  XH_SORT(sieve->kept, compare_sequences);
  sieve->next_review =
      sieve->sequence + sieve->waiting_count + sieve->kept.count + sieve->threads.count;
  return true;
}

// Passes on the kept records that came before `limit`.
static bool pass_on(xh_sieve *sieve, uint64_t limit) {
  sieve->records.count = sieve->details.count = 0;
  for (; sieve->passed < sieve->kept.count; sieve->passed++) {
    const held_record *held = &sieve->kept.items[sieve->passed];
    if (held->sequence >= limit)
      break;
    if (!XH_PUSH(sieve->records, held->record) ||
        (held->detail && !XH_PUSH(sieve->details, *held->detail)))
      return false;
    sieve->records.items[sieve->passed].detail = held->detail ? (uint32_t)sieve->details.count : 0;
  }
  return true;
}

bool xh_sift(xh_sieve *sieve, const xh_batch *batch, xh_batch *result) {
  *result = (xh_batch){.size = sizeof *result,
                       .input = batch->input,
                       .items = batch->items,
                       .details = batch->details};
  if (sieve->min_duration == 0 && sieve->max_depth == UINT64_MAX)
    return true;
  free_details(&sieve->kept, 0, sieve->passed);
  remove_first(&sieve->kept, sieve->passed);
  sieve->passed = 0;
  uint64_t now = 0, limit = UINT64_MAX;
  XH_EACH (xh_record, record, batch->items) {
    if (!take(sieve, batch, record))
      return false;
    now = record->time;
  }
  bool may_overtake = sieve->is_in_time_order && sieve->min_duration;
  if ((may_overtake && !review(sieve, now, &limit)) || !pass_on(sieve, limit))
    return false;
  result->items = XH_VIEW(sieve->records);
  result->details = XH_VIEW(sieve->details);
  return true;
}

static void release(xh_held_records *list) {
  free_details(list, 0, list->count);
  free(list->items);
}

void xh_sieve_deinit(xh_sieve *sieve) {
  for (size_t i = 0; i < sieve->threads.count; i++)
    release(&sieve->threads.items[i].waiting);
  release(&sieve->kept);
  free(sieve->threads.items);
  free(sieve->records.items);
  free(sieve->details.items);
  *sieve = (xh_sieve){0};
}
