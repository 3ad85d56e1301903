#include "accountant/piece.h"

#include "base/sized.h"

void piece_clear(struct piece *piece) {
  piece->was_read = piece->is_last = false;
  piece->records.count = piece->balanced.count = piece->calls.count = 0;
  piece->call_values.count = piece->details.count = piece->samples.count = 0;
  piece->namings.count = 0;
  arena_clear(&piece->storage);
}

void piece_deinit(struct piece *piece) {
  free(piece->records.items);
  free(piece->balanced.items);
  free(piece->calls.items);
  free(piece->call_values.items);
  free(piece->details.items);
  free(piece->samples.items);
  free(piece->namings.items);
  arena_deinit(&piece->storage);
}

// Points the array at a copy, whose stride is the host's own.
static bool copy_array(struct piece *piece, xh_array *array, size_t item_size) {
  size_t count = array->count;
  char *copy = arena_take(&piece->storage, count * item_size);
  if (!copy)
    return false;
  if (array->stride == item_size)
    memcpy(copy, array->items, count * item_size);
  else
    for (size_t i = 0; i < count; i++)
      copy_sized(copy + i * item_size, item_size, xh_item(*array, i), array->stride);
  *array = xh_array_of(copy, count, item_size);
  return true;
}

static inline bool keep_array(struct piece *piece, xh_array *array, size_t item_size) {
  if (array->count)
    return copy_array(piece, array, item_size);
  *array = xh_array_of(NULL, 0, item_size);
  return true;
}

static bool keep_text(struct piece *piece, const char **text) {
  return !*text || (*text = arena_copy(&piece->storage, *text, strlen(*text) + 1));
}

bool piece_keep_values(struct piece *piece, xh_array *values) {
  if (!keep_array(piece, values, sizeof(xh_value)))
    return false;
  xh_value *copies = (xh_value *)values->items;
  for (uint32_t i = 0; i < values->count; i++)
    if (!keep_text(piece, &copies[i].name) || !keep_text(piece, &copies[i].text))
      return false;
  return true;
}

uint32_t piece_add_detail(struct piece *piece, xh_detail detail) {
  detail.data = arena_copy(&piece->storage, detail.data, detail.data_size);
  bool is_kept = detail.data && keep_array(piece, &detail.arguments, sizeof(uint64_t)) &&
                 piece_keep_values(piece, &detail.values) && XH_PUSH(piece->details, detail);
  return is_kept ? (uint32_t)piece->details.count : 0;
}

bool piece_add_sample(struct piece *piece, xh_array samples, uint32_t index) {
  if (!XH_RESERVE(piece->samples, piece->samples.count + 1))
    return false;
  xh_sample *sample = &piece->samples.items[piece->samples.count];
  if (samples.stride == sizeof *sample)
    *sample = *XH_AT(xh_sample, samples, index);
  else
    COPY_ITEM(sample, samples, index);
  sample->count += sample->count == 0;
  bool is_kept = keep_array(piece, &sample->chain, sizeof(xh_address)) &&
                 keep_array(piece, &sample->branches, sizeof(xh_branch)) &&
                 keep_array(piece, &sample->weights, sizeof(xh_weight)) &&
                 keep_array(piece, &sample->frames, sizeof(xh_frame)) &&
                 piece_keep_values(piece, &sample->values);
  piece->samples.count += is_kept;
  return is_kept;
}
