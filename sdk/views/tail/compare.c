#include "compare.h"
#include <math.h>
#include <xhost/kit/walk.h>

// Goes through the profiles, one call at a time.
typedef struct reader {
  profiles *calls;
  bool counts_off_cpu;
  bool has_failed;
  uint64_t next;
  uint64_t duration;
  XH_VECTOR(part) parts;
} reader;

static bool fail_memory(reader *from) {
  (void)xh_out_of_memory(from->calls->host);
  from->has_failed = true;
  return false;
}

// False at the end, which starts it anew, and after a failure.
static bool read_call(reader *from) {
  from->parts.count = 0;
  from->duration = 0;
  while (!from->has_failed && from->next < from->calls->parts.count) {
    const part *next = xh_spool_at(&from->calls->parts, from->next++);
    from->has_failed = !next;
    if (!next)
      break;
    if (from->counts_off_cpu || !from->calls->paths.items[next->path].is_off_cpu) {
      from->duration = xh_add_saturating(from->duration, next->self);
      if (!XH_PUSH(from->parts, *next))
        return fail_memory(from);
    }
    if (next->is_last)
      return true;
  }
  from->next = 0;
  return false;
}

// In whole numbers, since 99.9 as a double would be off by one for some counts.
static uint64_t rank_at(uint64_t count, double percentile) {
  const uint64_t all = 100000000;
  uint64_t millionths = (uint64_t)llround(percentile * 1e6);
  return count / all * millionths + count % all * millionths / all;
}

static void find_bounds(reader *from, double percentile, xh_tail_ranking *result) {
  xh_map numbers = {0};
  XH_VECTOR(xh_value_count) durations = {0};
  while (read_call(from)) {
    uint32_t number = xh_map_number(&numbers, from->duration);
    if (number != XH_NONE && XH_EXTEND(durations, (size_t)number + 1))
      durations.items[number] = (xh_value_count){from->duration, durations.items[number].count + 1};
    else
      fail_memory(from);
  }
  xh_map_deinit(&numbers);
  XH_SORT(durations, xh_compare_values);
  xh_stats stats = {.count = from->calls->call_count, .values = XH_VIEW(durations)};
  result->typical_min = xh_value_at_rank(&stats, rank_at(stats.count, 25));
  result->median = xh_value_at_rank(&stats, rank_at(stats.count, 50));
  result->typical_max = xh_value_at_rank(&stats, rank_at(stats.count, 75));
  result->threshold = xh_value_at_rank(&stats, rank_at(stats.count, percentile));
  free(durations.items);
}

static bool is_typical(const xh_tail_ranking *result, uint64_t duration) {
  return duration >= result->typical_min && duration <= result->typical_max &&
         !is_in_tail(result, duration);
}

static void add_call(xh_tail_presence *to, uint64_t self) {
  to->calls++;
  to->self = xh_add_saturating(to->self, self);
}

static void add_other_calls(reader *from, xh_tail_ranking *result) {
  while (read_call(from)) {
    if (is_in_tail(result, from->duration))
      continue;
    bool is_compared = is_typical(result, from->duration);
    result->exposure = xh_add_saturating(result->exposure, from->duration);
    if (is_compared)
      add_call(&result->typical, from->duration);
    for (size_t i = 0; i < from->parts.count; i++) {
      xh_tail_cause *its = &result->causes.items[from->parts.items[i].path];
      its->exposure = xh_add_saturating(its->exposure, from->parts.items[i].self);
      if (is_compared)
        add_call(&its->typical, from->parts.items[i].self);
    }
  }
}

// The path with the most excess in one call. XH_NONE if none has any.
typedef struct leader {
  uint32_t path;
  double excess;
} leader;

static leader find_leader(const reader *from, const xh_tail_ranking *result) {
  leader best = {XH_NONE, 0};
  for (size_t i = 0; i < from->parts.count; i++) {
    part spent = from->parts.items[i];
    double excess = (double)spent.self - xh_tail_mean(result->causes.items[spent.path].typical.self,
                                                      result->typical.calls);
    if (excess > best.excess)
      best = (leader){spent.path, excess};
  }
  return best;
}

// Less excess than a whole call takes is ordinary variation, and no stall. A path that takes most
// of every call cannot stand out however often it leads, so it must also be rare.
static bool is_one_off(const xh_tail_ranking *result, leader first) {
  if (first.excess <= (double)result->median)
    return false;
  const xh_tail_cause *its = &result->causes.items[first.path];
  return its->is_rare && !its->stands_out;
}

static void add_tail_calls(reader *from, xh_tail_ranking *result, xh_tail_ranking *one_offs) {
  while (read_call(from)) {
    if (!is_in_tail(result, from->duration))
      continue;
    leader first = find_leader(from, result);
    xh_tail_ranking *to = one_offs && is_one_off(result, first) ? one_offs : result;
    add_call(&to->tail, from->duration);
    for (size_t i = 0; i < from->parts.count; i++)
      add_call(&to->causes.items[from->parts.items[i].path].tail, from->parts.items[i].self);
    if (first.path != XH_NONE)
      to->causes.items[first.path].leads++;
  }
}

// Deals the tail calls out anew, now that it is known which paths lead by chance.
static void set_one_offs_apart(reader *from, xh_tail_ranking *result, xh_tail_ranking *one_offs) {
  result->tail = (xh_tail_presence){0};
  *one_offs = *result;
  memset(&one_offs->causes, 0, sizeof one_offs->causes);
  if (!XH_EXTEND(one_offs->causes, result->causes.count)) {
    fail_memory(from);
    return;
  }
  for (size_t i = 0; i < result->causes.count; i++) {
    xh_tail_cause *its = &result->causes.items[i];
    its->tail = (xh_tail_presence){0};
    its->leads = 0;
    one_offs->causes.items[i] = *its;
  }
  add_tail_calls(from, result, one_offs);
}

// Paths are numbered as the inputs first show them, which must not decide a tie.
static bool place_by_name(const profiles *calls, xh_tail_cause *causes) {
  XH_VECTOR(xh_node) nodes = {0};
  if (!XH_EXTEND(nodes, calls->paths.count))
    return false;
  for (uint32_t i = 0; i < nodes.count; i++) {
    xh_tail_path path = calls->paths.items[i];
    nodes.items[i] = (xh_node){.function = path.function, .thread = XH_NONE, .parent = path.parent};
    xh_link_node(nodes.items, i);
  }
  xh_walk walk;
  xh_walk_init(&walk, calls->host, XH_VIEW(nodes), XH_WALK_BY_NAME);
  for (uint32_t place = 0; xh_walk_next(&walk); place++)
    causes[walk.index].place = place;
  free(nodes.items);
  return xh_walk_deinit(&walk);
}

static int compare_causes(const void *left_item, const void *right_item) {
  const xh_tail_cause *left = left_item, *right = right_item;
  int order = XH_COMPARE(right->excess, left->excess);
  return order ? order : XH_COMPARE(left->place, right->place);
}

// Returns the excess of all the calls together.
static double rank_causes(xh_tail_ranking *result) {
  size_t count = 0;
  for (uint32_t path = 0; path < result->causes.count; path++) {
    xh_tail_cause its = result->causes.items[path];
    its.path = path;
    its.excess = xh_tail_mean(its.tail.self, result->tail.calls) -
                 xh_tail_mean(its.typical.self, result->typical.calls);
    if (its.excess > 0)
      result->causes.items[count++] = its;
  }
  result->causes.count = count;
  XH_SORT(result->causes, compare_causes);
  double total = 0;
  for (size_t i = 0; i < count; i++)
    total += result->causes.items[i].excess;
  for (size_t i = 0; i < count; i++)
    result->causes.items[i].share = result->causes.items[i].excess / total;
  return total * (double)result->tail.calls;
}

static void rank_one_offs(xh_tail_ranking *one_offs, double other_excess) {
  double excess = rank_causes(one_offs);
  for (size_t i = 0; i < one_offs->causes.count; i++)
    one_offs->causes.items[i].share *= excess / (excess + other_excess);
}

int32_t xh_tail_compare(profiles *calls, tail_rule rule, xh_tail_ranking *result,
                        xh_tail_ranking *one_offs) {
  if (!XH_EXTEND(result->causes, calls->paths.count) || !place_by_name(calls, result->causes.items))
    return xh_out_of_memory(calls->host);
  reader from = {.calls = calls, .counts_off_cpu = rule.counts_off_cpu};
  find_bounds(&from, rule.percentile, result);
  add_other_calls(&from, result);
  add_tail_calls(&from, result, NULL);
  if (xh_tail_weigh_leads(result) && one_offs)
    set_one_offs_apart(&from, result, one_offs);
  free(from.parts.items);
  double excess = rank_causes(result);
  if (one_offs)
    rank_one_offs(one_offs, excess);
  return from.has_failed ? XH_FAILED : XH_OK;
}
