#include "profile.h"

#include <xhost/kit/units.h>

uint32_t profile_instance(profile *all, uint32_t site, uint32_t name) {
  uint32_t index = xh_map_number(&all->instance_numbers, xh_pair_key(site, name));
  if (index == all->instances.count &&
      !XH_PUSH(all->instances, (instance){.name = name, .site = site}))
    return XH_NONE;
  return index;
}

uint32_t profile_position(profile *all, uint32_t owner, uint32_t offset, uint32_t discriminator) {
  uint32_t location = xh_map_number(&all->location_numbers, xh_pair_key(offset, discriminator));
  if (location == XH_NONE)
    return XH_NONE;
  uint32_t index = xh_map_number(&all->position_numbers, xh_pair_key(owner, location));
  position added = {.owner = owner, .offset = offset, .discriminator = discriminator};
  return index != all->positions.count || XH_PUSH(all->positions, added) ? index : XH_NONE;
}

bool profile_add_target(profile *all, uint32_t site, uint32_t name, uint64_t count) {
  uint32_t index = xh_map_number(&all->target_numbers, xh_pair_key(site, name));
  if (index == XH_NONE || !XH_EXTEND(all->targets, (size_t)index + 1))
    return false;
  call_target *target = &all->targets.items[index];
  *target =
      (call_target){xh_add_saturating(target->count, count), site, name, profile_name(all, name)};
  return true;
}

static int by_site_then_hottest(const void *left, const void *right) {
  const call_target *a = left, *b = right;
  if (a->site != b->site)
    return XH_COMPARE(a->site, b->site);
  return a->count != b->count ? XH_COMPARE(b->count, a->count) : strcmp(a->text, b->text);
}

static void arrange_targets(profile *all) {
  XH_SORT(all->targets, by_site_then_hottest);
  for (uint32_t i = 0; i < all->targets.count; i++) {
    position *site = &all->positions.items[all->targets.items[i].site];
    if (!site->target_count++)
      site->first_target = i;
  }
}

// A line or an instance, with all that decides its place in the order.
typedef struct ranked {
  uint64_t place; // its owner and offset
  uint64_t heat;
  uint32_t discriminator;
  uint32_t index;
  const char *name;
} ranked;

typedef XH_VECTOR(ranked) ranking;

static int by_rank(const void *left, const void *right) {
  const ranked *a = left, *b = right;
  if (a->place != b->place)
    return XH_COMPARE(a->place, b->place);
  if (a->heat != b->heat)
    return XH_COMPARE(a->heat, b->heat);
  return a->discriminator != b->discriminator ? XH_COMPARE(a->discriminator, b->discriminator)
                                              : strcmp(a->name, b->name);
}

static ranked rank_at(const position *at, uint64_t heat, uint32_t index, const char *name) {
  return (ranked){xh_pair_key(at->owner, at->offset), heat, at->discriminator, index, name};
}

static bool arrange_lines(profile *all, ranking *order, bool puts_hottest_last) {
  for (uint32_t i = 0; i < all->positions.count; i++) {
    const position *line = &all->positions.items[i];
    if (line->has_code &&
        !XH_PUSH(*order, rank_at(line, puts_hottest_last ? line->count : 0, i, "")))
      return false;
  }
  XH_SORT(*order, by_rank);
  for (uint32_t i = 0; i < order->count; i++) {
    if (!XH_PUSH(all->lines, order->items[i].index))
      return false;
    instance *owner = &all->instances.items[profile_line(all, i)->owner];
    if (!owner->line_count++)
      owner->first_line = i;
  }
  return true;
}

static ranked rank_instance(const profile *all, uint32_t index, bool puts_hottest_last) {
  const instance *call = &all->instances.items[index];
  const char *name = profile_name(all, call->name);
  if (call->site == XH_NONE)
    return (ranked){xh_pair_key(XH_NONE, 0), ~call->total, 0, index, name};
  return rank_at(&all->positions.items[call->site], puts_hottest_last ? call->total : 0, index,
                 name);
}

static bool arrange_calls(profile *all, ranking *order, bool puts_hottest_last) {
  for (uint32_t i = 0; i < all->instances.count; i++)
    if (!XH_PUSH(*order, rank_instance(all, i, puts_hottest_last)))
      return false;
  XH_SORT(*order, by_rank);
  for (uint32_t i = 0; i < order->count; i++) {
    if (!XH_PUSH(all->calls, order->items[i].index))
      return false;
    uint32_t owner = (uint32_t)(order->items[i].place >> 32);
    if (owner == XH_NONE)
      all->function_count++;
    else if (!all->instances.items[owner].call_count++)
      all->instances.items[owner].first_call = i;
  }
  return true;
}

// The first is pushed last, so that it is taken first.
static bool push_calls(profile *all, size_t first, size_t count, uint32_t depth, indexes *pending) {
  for (size_t at = first + count; at-- > first;) {
    all->instances.items[all->calls.items[at]].depth = depth;
    if (!XH_PUSH(*pending, all->calls.items[at]))
      return false;
  }
  return true;
}

static bool put_in_preorder(profile *all) {
  indexes pending = {0};
  bool has_memory =
      push_calls(all, all->calls.count - all->function_count, all->function_count, 0, &pending);
  while (has_memory && pending.count) {
    uint32_t index = pending.items[--pending.count];
    const instance *parent = &all->instances.items[index];
    has_memory =
        XH_PUSH(all->preorder, index) &&
        push_calls(all, parent->first_call, parent->call_count, parent->depth + 1, &pending);
  }
  free(pending.items);
  return has_memory;
}

bool profile_arrange(profile *all, bool puts_hottest_last) {
  arrange_targets(all);
  ranking lines = {0}, calls = {0};
  bool has_memory = arrange_lines(all, &lines, puts_hottest_last) &&
                    arrange_calls(all, &calls, puts_hottest_last) && put_in_preorder(all);
  free(lines.items);
  free(calls.items);
  return has_memory;
}

void profile_raise_to_calls(profile *all) {
  for (size_t i = 0; i < all->positions.count; i++) {
    position *site = &all->positions.items[i];
    uint64_t calls = 0;
    for (uint32_t j = 0; j < site->target_count; j++)
      calls = xh_add_saturating(calls, all->targets.items[site->first_target + j].count);
    site->count = calls > site->count ? calls : site->count;
  }
}

void profile_deinit(profile *all) {
  xh_strings_deinit(&all->names);
  free(all->instances.items);
  free(all->positions.items);
  free(all->targets.items);
  xh_map_deinit(&all->location_numbers);
  xh_map_deinit(&all->position_numbers);
  xh_map_deinit(&all->instance_numbers);
  xh_map_deinit(&all->target_numbers);
  free(all->lines.items);
  free(all->calls.items);
  free(all->preorder.items);
}
