#include "run/piece.h"

#include "base/sized.h"

void piece_clear(piece *work) {
  work->is_last = false;
  work->records.count = work->balanced.count = work->calls.count = 0;
  work->details.count = work->samples.count = 0;
  arena_clear(&work->storage);
}

void piece_deinit(piece *work) {
  free(work->records.items);
  free(work->balanced.items);
  free(work->calls.items);
  free(work->details.items);
  free(work->samples.items);
  arena_deinit(&work->storage);
}

// Points the array at a copy, whose stride is the host's own.
static bool keep_array(piece *work, xh_array *array, size_t item_size) {
  size_t count = array->count;
  char *copy = count ? arena_take(&work->storage, count * item_size) : NULL;
  if (count && !copy)
    return false;
  if (count && array->stride == item_size)
    memcpy(copy, array->items, count * item_size);
  else
    for (size_t i = 0; i < count; i++)
      copy_sized(copy + i * item_size, item_size, xh_item(*array, i), array->stride);
  *array = xh_array_of(copy, count, item_size);
  return true;
}

uint32_t piece_add_detail(piece *work, xh_detail detail) {
  detail.data = arena_copy(&work->storage, detail.data, detail.data_size);
  bool is_kept = detail.data && keep_array(work, &detail.arguments, sizeof(uint64_t)) &&
                 XH_PUSH(work->details, detail);
  return is_kept ? (uint32_t)work->details.count : 0;
}

bool piece_add_sample(piece *work, xh_sample sample) {
  return keep_array(work, &sample.chain, sizeof(xh_address)) &&
         keep_array(work, &sample.branches, sizeof(xh_branch)) && XH_PUSH(work->samples, sample);
}
