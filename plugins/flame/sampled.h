/* Samples by the addresses of their stacks, in every metric that they carry. Zero it. */
#ifndef FLAME_SAMPLED_H
#define FLAME_SAMPLED_H

#include <xhost/kit/strings.h>
#include <xhost/trace.h>
#include <xhost/views/places.h>

typedef struct metric_weights {
  XH_VECTOR(uint64_t) by_path; /* may be shorter than the paths */
  uint64_t total;
} metric_weights;

typedef struct sampled_stacks {
  xh_places places;
  /* Of the samples that have several weights, as those of an event group do. */
  xh_strings metric_names;
  XH_VECTOR(metric_weights) weights; /* by the number of the name */
} sampled_stacks;

/* False when memory runs out. */
bool sampled_add(sampled_stacks *stacks, const xh_input *input, const xh_batch *batch);
/* [finish] The weights of a chosen metric. NULL unless the samples carried all of it: a plugin gets
 * only the samples of the first metric. */
const metric_weights *sampled_weights(const sampled_stacks *stacks, const xh_host *host,
                                      uint32_t tree, uint32_t metric);
void sampled_deinit(sampled_stacks *stacks);

#endif
