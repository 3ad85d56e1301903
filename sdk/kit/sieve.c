/* Each thread has a list of waiting records: the entries of its innermost calls, and the events
 * inside them. A call that ends too soon is cut off that list. One that is long enough moves all of
 * the list to `kept`, since its callers are at least as long.
 *
 * In time order a kept record must also wait for the earlier ones of other threads. Those cannot
 * hold it up for long: an entry that is `min_duration` older than the latest record is kept. */
#include <xhost/kit/sieve.h>
#include <xhost/kit/units.h>
#include <xhost/kit/values.h>

typedef struct xh_held_record {
  xh_record record;
  uint64_t sequence;
  const xh_detail *detail; // in its batch, or `copy`, or NULL
  xh_detail *copy;
} held_record;

typedef struct xh_sieved_thread {
  xh_held_records waiting;
  uint64_t depth; // how many calls are running
  bool is_listed; // in `waiting_threads`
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

// Makes the records from `first` on outlive their batch.
static bool own_details(xh_held_records *list, size_t first) {
  for (size_t i = first; i < list->count; i++) {
    held_record *held = &list->items[i];
    if (held->detail && !held->copy && !(held->detail = held->copy = copy_detail(held->detail)))
      return false;
  }
  return true;
}

static void free_details(const xh_held_records *list, size_t first, size_t end) {
  for (size_t i = first; i < end; i++)
    if (list->items[i].copy)
      free(list->items[i].copy);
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
  return true;
}

static bool lasts(const xh_sieve *sieve, const xh_record *entry, uint64_t until) {
  return (until > entry->time ? until - entry->time : 0) >= sieve->min_duration;
}

static bool take_exit(xh_sieve *sieve, xh_held_records *waiting, const held_record *exit) {
  size_t entry = waiting->count ? waiting->count - 1 : 0;
  while (entry && !xh_is_entry(&waiting->items[entry].record))
    entry--;
  if (!waiting->count || lasts(sieve, &waiting->items[entry].record, exit->record.time))
    return keep_first(sieve, waiting, waiting->count) && XH_PUSH(sieve->kept, *exit);
  free_details(waiting, entry, waiting->count);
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
  held_record held = {*record, sieve->sequence++, xh_detail_of(batch, record), NULL};
  if (xh_is_exit(record))
    return take_exit(sieve, &thread->waiting, &held);
  if (!thread->waiting.count && !(xh_is_entry(record) && sieve->min_duration))
    return XH_PUSH(sieve->kept, held);
  if (!thread->is_listed && !XH_PUSH(sieve->waiting_threads, record->thread))
    return false;
  thread->is_listed = true;
  return XH_PUSH(thread->waiting, held);
}

static size_t count_decided(const xh_sieve *sieve, const xh_held_records *waiting, uint64_t now) {
  size_t count = 0;
  while (count < waiting->count && (!xh_is_entry(&waiting->items[count].record) ||
                                    lasts(sieve, &waiting->items[count].record, now)))
    count++;
  return count;
}

// `oldest` gets the least sequence of a record that still waits.
static bool review_waiting(xh_sieve *sieve, uint64_t now, uint64_t *oldest) {
  for (size_t i = sieve->waiting_threads.count; i-- > 0;) {
    sieved_thread *thread = &sieve->threads.items[sieve->waiting_threads.items[i]];
    xh_held_records *waiting = &thread->waiting;
    size_t decided = sieve->is_in_time_order ? count_decided(sieve, waiting, now) : 0;
    if (!keep_first(sieve, waiting, decided) || !own_details(waiting, 0))
      return false;
    thread->is_listed = waiting->count;
    if (waiting->count)
      *oldest = xh_least(*oldest, waiting->items[0].sequence);
    else
      sieve->waiting_threads.items[i] =
          sieve->waiting_threads.items[--sieve->waiting_threads.count];
  }
  return true;
}

static int compare_sequences(const void *left, const void *right) {
  return XH_COMPARE(((const held_record *)left)->sequence, ((const held_record *)right)->sequence);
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
  return own_details(&sieve->kept, sieve->passed);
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
  uint64_t now = 0, oldest = UINT64_MAX;
  XH_EACH (xh_record, record, batch->items) {
    if (!take(sieve, batch, record))
      return false;
    now = record->time;
  }
  if (!review_waiting(sieve, now, &oldest))
    return false;
  if (sieve->is_in_time_order && sieve->min_duration)
    XH_SORT(sieve->kept, compare_sequences);
  if (!pass_on(sieve, sieve->is_in_time_order ? oldest : UINT64_MAX))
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
  free(sieve->waiting_threads.items);
  free(sieve->records.items);
  free(sieve->details.items);
  *sieve = (xh_sieve){0};
}
