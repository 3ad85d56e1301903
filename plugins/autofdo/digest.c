#include "digest.h"

#include <xhost/kit/units.h>

const uint32_t digest_cutoffs[CUTOFF_COUNT] = {10000,  100000, 200000, 300000, 400000, 500000,
                                               600000, 700000, 800000, 900000, 950000, 990000,
                                               999000, 999900, 999990, 999999};

static bool use_name(struct digest *digest, uint32_t name) {
  uint32_t number = xh_map_number(&digest->name_numbers, name);
  return number < digest->names.count || (number != XH_NONE && XH_PUSH(digest->names, name));
}

static int highest_first(const void *left, const void *right) {
  return XH_COMPARE(*(const uint64_t *)right, *(const uint64_t *)left);
}

bool digest_profile(struct digest *digest, const profile *all) {
  bool has_memory = true;
  for (size_t i = 0; has_memory && i < all->preorder.count; i++) {
    const instance *body = profile_body(all, i);
    has_memory = use_name(digest, body->name);
    digest->largest_head = body->head > digest->largest_head ? body->head : digest->largest_head;
  }
  for (size_t i = 0; has_memory && i < all->targets.count; i++)
    has_memory = use_name(digest, all->targets.items[i].name);
  for (size_t i = 0; has_memory && i < all->lines.count; i++) {
    has_memory = XH_PUSH(digest->counts, profile_line(all, i)->count);
    digest->sum = xh_add_saturating(digest->sum, profile_line(all, i)->count);
  }
  XH_SORT(digest->counts, highest_first);
  digest->largest_count = digest->counts.count ? digest->counts.items[0] : 0;
  return has_memory;
}

void digest_deinit(struct digest *digest) {
  xh_map_deinit(&digest->name_numbers);
  free(digest->names.items);
  free(digest->counts.items);
}

void working_set_grow(working_set *set, const struct digest *digest, uint64_t part,
                      uint64_t whole) {
  uint64_t wanted = xh_rescale(digest->sum, whole, part);
  while (set->size < digest->counts.count &&
         (!set->size || set->sum < wanted || digest->counts.items[set->size] == set->least)) {
    set->least = digest->counts.items[set->size++];
    set->sum = xh_add_saturating(set->sum, set->least);
  }
}
