// Which counts get which colour.
#include <math.h>
#include <xhost/kit/units.h>
#include <xhost/views/heat_change.h>

typedef struct counts {
  uint64_t least;
  uint64_t most;
  uint64_t total;
} counts;

static counts counts_of(const xh_spans *spans, bool starts_at_one) {
  counts all = {.least = starts_at_one ? 1 : UINT64_MAX};
  XH_EACH (xh_span, span, XH_VIEW(*spans)) {
    all.least = xh_least(span->count, all.least);
    all.most = span->count > all.most ? span->count : all.most;
    all.total += span->count * xh_span_blocks(span);
  }
  return all;
}

static xh_heat_scale scale_between(uint64_t least, uint64_t most) {
  // Counts that are nearly equal must not look like hot and cold: each level at least doubles.
  if (least > most >> XH_HEAT_LEVELS)
    least = most >> XH_HEAT_LEVELS ? most >> XH_HEAT_LEVELS : 1;
  xh_heat_scale scale = {.least = least};
  for (unsigned level = 0; level < XH_HEAT_LEVELS; level++) {
    double ratio = pow((double)most / (double)least, (double)(level + 1) / XH_HEAT_LEVELS);
    double exact = (double)least * ratio;
    uint64_t limit = level + 1 < XH_HEAT_LEVELS && exact < (double)most ? (uint64_t)exact : most;
    scale.limits[level] = limit > least + level ? limit : least + level;
  }
  return scale;
}

xh_heat_scale xh_heat_scale_of(const xh_spans *spans, bool starts_at_one) {
  counts its = counts_of(spans, starts_at_one);
  return scale_between(its.least, its.most);
}

// The scale is made for the side with the smaller total, whose levels are coarser, and stretched
// for the other.
xh_heat_scale xh_heat_scale_beside(const xh_spans *spans, const xh_spans *others,
                                   bool starts_at_one) {
  counts own = counts_of(spans, starts_at_one), other = counts_of(others, starts_at_one);
  counts small = own.total < other.total ? own : other,
         large = own.total < other.total ? other : own;
  uint64_t least = xh_rescale(large.least, large.total, small.total);
  uint64_t most = xh_rescale(large.most, large.total, small.total);
  xh_heat_scale scale = scale_between(xh_least(small.least, least ? least : 1),
                                      most > small.most ? most : small.most);
  scale.least = xh_least(scale.least, own.least);
  for (unsigned level = 0; level < XH_HEAT_LEVELS; level++)
    scale.limits[level] = xh_rescale(scale.limits[level], small.total, own.total);
  if (scale.limits[XH_HEAT_LEVELS - 1] < own.most)
    scale.limits[XH_HEAT_LEVELS - 1] = own.most;
  return scale;
}

unsigned xh_heat_level(const xh_heat_scale *scale, uint64_t count) {
  unsigned level = 0;
  while (level + 1 < XH_HEAT_LEVELS && count > scale->limits[level])
    level++;
  return level;
}
