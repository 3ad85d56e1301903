#include "perf/weights.h"

#include <xhost/kit/units.h>

// Members of a group may share a metric. The sample's weights start at `first`.
static bool add_weights(const perf_event *event, uint64_t period, weight_list *weights,
                        size_t first) {
  for (uint32_t i = 0; i < event->wanted_count; i++) {
    event_metric metric = event->wanted[i];
    size_t at = first;
    while (at < weights->count && weights->items[at].metric != metric.index)
      at++;
    if (at == weights->count && !XH_PUSH(*weights, (xh_weight){.metric = metric.index}))
      return false;
    xh_add_to(&weights->items[at].amount, metric.sums_periods ? period : 1);
  }
  return true;
}

// NULL when memory runs out.
static uint64_t *last_value(counter_table *counters, uint64_t id, uint32_t thread_id) {
  uint32_t stream = xh_map_number(&counters->streams, id);
  uint32_t index = xh_map_number(&counters->by_stream_and_thread, xh_pair_key(stream, thread_id));
  return stream != XH_NONE && index != XH_NONE && XH_EXTEND(counters->values, (size_t)index + 1)
             ? &counters->values.items[index]
             : NULL;
}

bool weigh_sample(counter_table *counters, event_table *events, const perf_event *event,
                  const sample_fields *sample, weight_list *weights) {
  size_t first = weights->count;
  if (!carries_counters(event))
    return add_weights(event, sample->period, weights, first);
  for (cursor list = sample->counters; list.left;) {
    counter_reading reading = take_counter(&list, event->read_format);
    uint32_t index = events->all.count == 1 ? 0 : xh_map_find(&events->by_id, reading.id);
    if (index == XH_NONE)
      continue;
    perf_event *member = &events->all.items[index];
    // A counter that children inherit is read for each thread by itself.
    uint64_t *last = last_value(counters, reading.id, event->is_inherited ? sample->thread_id : 0);
    if (!last)
      return false;
    // It starts anew with a thread that has the id of a dead one.
    uint64_t moved = reading.value - (reading.value >= *last ? *last : 0);
    *last = reading.value;
    member->sample_count += moved && member != event;
    if (moved && !add_weights(member, moved, weights, first))
      return false;
  }
  return true;
}

void counters_deinit(counter_table *counters) {
  xh_map_deinit(&counters->streams);
  xh_map_deinit(&counters->by_stream_and_thread);
  free(counters->values.items);
}
