#include "perf/sample.h"

static size_t size_of_weights(const taken_sample *sample) {
  return sample->weights.count * sizeof(xh_weight);
}

static size_t own_size(const taken_sample *sample) {
  return sizeof *sample + size_of_weights(sample) + sample->fields.chain.left +
         sample->fields.branches.left;
}

size_t sample_size(const taken_sample *sample) {
  return own_size(sample) + user_copy_memory(&sample->copy);
}

static const uint8_t *move_bytes(uint8_t **room, const void *bytes, size_t size) {
  uint8_t *start = *room;
  *room += size;
  return size ? memcpy(start, bytes, size) : start;
}

taken_sample *sample_hold(const taken_sample *sample) {
  taken_sample *held = malloc(own_size(sample));
  if (!held)
    return NULL;
  *held = *sample;
  held->copy = user_copy_share(sample->copy);
  uint8_t *room = (uint8_t *)(held + 1);
  sample_fields *fields = &held->fields;
  held->weights.items = move_bytes(&room, sample->weights.items, size_of_weights(sample));
  fields->chain.next = move_bytes(&room, fields->chain.next, fields->chain.left);
  fields->branches.next = move_bytes(&room, fields->branches.next, fields->branches.left);
  fields->counters = fields->raw = (cursor){0};
  return held;
}

void sample_destroy(taken_sample *held) {
  if (held)
    user_copy_release(&held->copy);
  free(held);
}
