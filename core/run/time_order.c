#include "run/time_order.h"

#include "accountant/packed_details.h"
#include "base/descriptor.h"
#include "base/scratch.h"

#include <string.h>
#include <unistd.h>
#include <xhost/kit/heap.h>

// Most records pack into one word, as steps from the thread's record before. Any other is the word
// ESCAPE, the whole record, and its detail.
enum { TIME_BITS = 24, FUNCTION_BITS = 22, PLACE_BITS = 15, KIND_BITS = 2 };
enum {
  FUNCTION_AT = TIME_BITS,
  PLACE_AT = FUNCTION_AT + FUNCTION_BITS,
  KIND_AT = PLACE_AT + PLACE_BITS
};
enum { RECORD_WORDS = sizeof(xh_record) / sizeof(uint64_t) };
// Each thread holds one block in memory, so blocks get smaller as threads get more.
enum { MOST_BLOCK_WORDS = 4096, LEAST_BLOCK_WORDS = 64, WORDS_OF_ALL_THREADS = 1 << 20 };
enum { BATCH_DATA_BYTES = 1 << 20 }; // a batch ends early once its details have this many
#define ESCAPE UINT64_MAX

typedef struct block {
  uint64_t offset;
  size_t words;
} block;

typedef struct lane {
  xh_record record; // the last one packed, or unpacked
  word_list words;
  XH_VECTOR(block) blocks;
  size_t next_word;
  size_t next_block;
  xh_detail detail; // of `record`, pointing into `words`
  size_t detail_words;
} lane;

typedef struct head {
  uint64_t time;
  lane *lane;
} head;

struct time_order {
  XH_VECTOR(lane) lanes; // by thread
  XH_VECTOR(head) heap;
  int descriptor;
  uint64_t file_size;
  bool is_merging;
};

time_order *time_order_create(void) {
  time_order *order = calloc(1, sizeof *order);
  if (order)
    order->descriptor = -1;
  return order;
}

void time_order_destroy(time_order *order) {
  if (!order)
    return;
  for (size_t i = 0; i < order->lanes.count; i++) {
    free(order->lanes.items[i].words.items);
    free(order->lanes.items[i].blocks.items);
  }
  if (order->descriptor >= 0)
    close(order->descriptor);
  free(order->lanes.items);
  free(order->heap.items);
  free(order);
}

static bool spill(time_order *order, lane *thread, failure *error) {
  if (order->descriptor < 0 && (order->descriptor = scratch_open(error)) < 0)
    return false;
  size_t size = thread->words.count * sizeof(uint64_t);
  if (!XH_PUSH(thread->blocks, (block){order->file_size, thread->words.count}))
    return fail_memory(error);
  order->file_size += size;
  thread->words.count = 0;
  return scratch_append(order->descriptor, thread->words.items, size, error);
}

static bool pack_whole(lane *thread, const xh_record *record, const struct piece *piece) {
  return XH_PUSH(thread->words, ESCAPE) &&
         words_put_bytes(&thread->words, record, sizeof *record) &&
         (!record->detail ||
          detail_pack(&thread->words, &piece->details.items[record->detail - 1]));
}

static inline bool pack(lane *thread, const xh_record *record, const struct piece *piece) {
  uint64_t time_step = record->time - thread->record.time;
  uint64_t place_step = record->place - thread->record.place;
  bool fits = !(time_step >> TIME_BITS | place_step >> PLACE_BITS |
                record->function >> FUNCTION_BITS | (unsigned)record->kind >> KIND_BITS |
                record->detail | record->flags | (unsigned)(record->cpu ^ thread->record.cpu));
  thread->record = *record;
  return fits ? XH_PUSH(thread->words, time_step | (uint64_t)record->function << FUNCTION_AT |
                                           place_step << PLACE_AT |
                                           (uint64_t)record->kind << KIND_AT)
              : pack_whole(thread, record, piece);
}

static inline bool is_full(const time_order *order, const lane *thread) {
  size_t words = thread->words.count;
  return words >= MOST_BLOCK_WORDS ||
         (words >= LEAST_BLOCK_WORDS && words * order->lanes.count >= WORDS_OF_ALL_THREADS);
}

bool time_order_add(time_order *order, const struct piece *piece, const record_list *records,
                    failure *error) {
  for (size_t i = 0; i < records->count; i++) {
    const xh_record *record = &records->items[i];
    if (!XH_EXTEND(order->lanes, (size_t)record->thread + 1))
      return fail_memory(error);
    lane *thread = &order->lanes.items[record->thread];
    if (is_full(order, thread) && !spill(order, thread, error))
      return false;
    if (!pack(thread, record, piece))
      return fail_memory(error);
  }
  return true;
}

static void unpack_whole(lane *thread) {
  uint64_t *words = thread->words.items + thread->next_word;
  memcpy(&thread->record, words, sizeof thread->record);
  words += RECORD_WORDS;
  thread->detail_words =
      thread->record.detail ? (size_t)(detail_unpack(words, &thread->detail) - words) : 0;
  thread->next_word += RECORD_WORDS + thread->detail_words;
}

static inline uint64_t field(uint64_t word, unsigned at, unsigned bits) {
  return word >> at & ((1u << bits) - 1);
}

static inline void unpack(lane *thread) {
  uint64_t word = thread->words.items[thread->next_word++];
  if (word == ESCAPE) {
    unpack_whole(thread);
    return;
  }
  xh_record *record = &thread->record;
  record->time += field(word, 0, TIME_BITS);
  record->place += field(word, PLACE_AT, PLACE_BITS);
  record->function = (uint32_t)field(word, FUNCTION_AT, FUNCTION_BITS);
  record->kind = (uint8_t)field(word, KIND_AT, KIND_BITS);
  record->detail = 0;
  record->flags = 0;
}

// Leaves the lane without words once it has no blocks left.
static bool load_block(const time_order *order, lane *thread, failure *error) {
  thread->next_word = thread->words.count = 0;
  if (thread->next_block == thread->blocks.count)
    return true;
  block next = thread->blocks.items[thread->next_block++];
  size_t size = next.words * sizeof(uint64_t);
  thread->words.count = next.words; // it fits, since it was spilled from there
  return descriptor_read(order->descriptor, next.offset, thread->words.items, size) ==
             (int64_t)size ||
         fail(error, "cannot read back a temporary file in %s", xh_scratch_folder());
}

static inline bool is_before(const head *left, const head *right) {
  if (left->time != right->time)
    return left->time < right->time;
  uint64_t left_place = left->lane->record.place;
  uint64_t right_place = right->lane->record.place;
  return left_place != right_place ? left_place < right_place : left->lane < right->lane;
}

XH_DEFINE_HEAP(heads, head, is_before)

static bool begin_merge(time_order *order, failure *error) {
  order->is_merging = true;
  for (size_t i = 0; i < order->lanes.count; i++) {
    lane *thread = &order->lanes.items[i];
    if (thread->words.count == 0)
      continue;
    if (thread->blocks.count && !(spill(order, thread, error) && load_block(order, thread, error)))
      return false;
    thread->record = (xh_record){.thread = (uint32_t)i};
    unpack(thread);
    if (!XH_PUSH(order->heap, (head){thread->record.time, thread}))
      return fail_memory(error);
  }
  for (size_t at = order->heap.count / 2; at--;)
    heads_sink(order->heap.items, order->heap.count, at, order->heap.items[at]);
  return true;
}

bool time_order_next(time_order *order, struct piece *piece, failure *error) {
  if (!order->is_merging && !begin_merge(order, error))
    return false;
  if (!XH_RESERVE(piece->records, XH_BATCH_SIZE))
    return fail_memory(error);
  head *heap = order->heap.items;
  size_t lanes = order->heap.count;
  size_t count = 0;
  for (size_t bytes = 0; lanes && count < XH_BATCH_SIZE && bytes < BATCH_DATA_BYTES;) {
    lane *thread = heap[0].lane;
    xh_record *record = &piece->records.items[count++];
    *record = thread->record;
    if (record->detail) {
      bytes += thread->detail_words * sizeof(uint64_t);
      if (!(record->detail = piece_add_detail(piece, thread->detail)))
        return fail_memory(error);
    }
    if (thread->next_word == thread->words.count && !load_block(order, thread, error))
      return false;
    if (thread->words.count) {
      unpack(thread);
      heads_sink(heap, lanes, 0, (head){thread->record.time, thread});
    } else {
      lanes--;
      heads_sink(heap, lanes, 0, heap[lanes]);
    }
  }
  order->heap.count = lanes;
  piece->records.count = count;
  piece->input = XH_NONE;
  piece->is_last = lanes == 0;
  return true;
}
