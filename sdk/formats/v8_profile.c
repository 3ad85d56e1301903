/* The samples of a V8 profile, from the lists of their nodes and of the times between them. */
#include <xhost/formats/v8_profile.h>

uint32_t xh_add_v8_metric(const xh_feed *feed) {
  xh_metric wall = {.size = sizeof wall,
                    .flags = XH_METRIC_OF_PERIODS,
                    .name = "wall",
                    .unit = XH_UNIT_NANOSECONDS};
  return feed->add_metric(feed, &wall);
}

// Moves `*time` on to that of sample `index`.
static bool step(xh_v8_profile *profile, uint64_t index, int64_t *time) {
  int64_t delta;
  return xh_stash_read(&profile->deltas, index * sizeof delta, &delta, sizeof delta) &&
         (!__builtin_add_overflow(*time, delta, time) ||
          xh_feed_refuse(profile->deltas.feed, XH_NO_PLACE,
                         "the \"timeDeltas\" add up to over 63 bits of nanoseconds"));
}

static uint64_t later_of(uint64_t time, int64_t other) {
  return other > 0 && (uint64_t)other > time ? (uint64_t)other : time;
}

// V8 may list a sample after a later one. It then takes no time, so that the sum stays true. The
// last sample lasts as long as the others do on average.
bool xh_v8_profile_finish(xh_v8_profile *profile) {
  const xh_feed *feed = profile->set->threads->feed;
  uint64_t listed = xh_stash_size(&profile->nodes) / sizeof(uint32_t);
  uint64_t timed = xh_stash_size(&profile->deltas) / sizeof(int64_t);
  uint64_t count = listed < timed ? listed : timed;
  feed->repair(feed, "samples_without_time", "samples skipped that have no time", listed - count,
               XH_NO_PLACE);
  int64_t clock = profile->start_time;
  if (count && !step(profile, 0, &clock))
    return false;
  uint64_t first = later_of(0, clock);
  xh_node_sample sample = {.time = first,
                           .place = XH_NO_PLACE,
                           .thread = profile->thread,
                           .metric = profile->metric,
                           .cpu = XH_NONE};
  for (uint64_t i = 0; i < count; i++) {
    bool is_last = i + 1 == count;
    if (!xh_stash_read(&profile->nodes, i * sizeof sample.node, &sample.node, sizeof sample.node) ||
        (!is_last && !step(profile, i + 1, &clock)))
      return false;
    sample.weight = is_last && i
                        ? (sample.time - first) / i
                        : later_of(sample.time, is_last ? profile->end_time : clock) - sample.time;
    if (!xh_add_node_sample(profile->set, &sample))
      return false;
    sample.time += sample.weight;
  }
  return true;
}

void xh_v8_profile_deinit(xh_v8_profile *profile) {
  xh_stash_deinit(&profile->nodes);
  xh_stash_deinit(&profile->deltas);
}
