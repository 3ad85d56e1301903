#include "sampled.h"

#include <xhost/kit/units.h>

static bool add_weights(sampled_stacks *stacks, const xh_input *input, xh_array weights,
                        uint32_t path) {
  XH_EACH (xh_weight, weight, weights) {
    if (weight->metric >= input->metrics.count)
      continue;
    const char *name = XH_AT(xh_metric, input->metrics, weight->metric)->name;
    uint32_t number = xh_strings_number(&stacks->metric_names, name, strlen(name));
    if (number == XH_NONE || !XH_EXTEND(stacks->weights, (size_t)number + 1))
      return false;
    metric_weights *own = &stacks->weights.items[number];
    if (!XH_EXTEND(own->by_path, (size_t)path + 1))
      return false;
    xh_add_to(&own->by_path.items[path], weight->amount);
    xh_add_to(&own->total, weight->amount);
  }
  return true;
}

bool sampled_add(sampled_stacks *stacks, const xh_input *input, const xh_batch *batch) {
  XH_EACH (xh_sample, sample, batch->items) {
    uint32_t path;
    if (!xh_places_add(&stacks->places, sample, &path) ||
        (path != XH_NONE && sample->weights.count > 1 &&
         !add_weights(stacks, input, sample->weights, path)))
      return false;
  }
  return true;
}

const metric_weights *sampled_weights(const sampled_stacks *stacks, const xh_host *host,
                                      uint32_t tree, uint32_t metric) {
  const char *name = XH_AT(xh_metric, xh_weights(host)->metrics(host), metric)->name;
  uint32_t number = xh_strings_find(&stacks->metric_names, name, strlen(name));
  if (number == XH_NONE)
    return NULL;
  uint64_t total = 0;
  xh_array nodes = xh_weights(host)->tree(host, tree, metric);
  XH_EACH (xh_node, node, nodes)
    xh_add_to(&total, node->self);
  return stacks->weights.items[number].total == total ? &stacks->weights.items[number] : NULL;
}

void sampled_deinit(sampled_stacks *stacks) {
  for (size_t i = 0; i < stacks->weights.count; i++)
    free(stacks->weights.items[i].by_path.items);
  free(stacks->weights.items);
  xh_strings_deinit(&stacks->metric_names);
  xh_places_deinit(&stacks->places);
}
