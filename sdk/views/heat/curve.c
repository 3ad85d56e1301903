#include <inttypes.h>
#include <xhost/views/working_set.h>

static int hottest_first(const void *left, const void *right) {
  return XH_COMPARE(((const xh_span *)right)->count, ((const xh_span *)left)->count);
}

static bool add_groups(xh_curve *curve, xh_spans *spans) {
  XH_SORT(*spans, hottest_first);
  for (size_t i = 0; i < spans->count; i++) {
    const xh_span *span = &spans->items[i];
    curve->blocks += xh_span_blocks(span);
    curve->total += xh_span_blocks(span) * span->count;
    bool ends_group = i + 1 == spans->count || span[1].count != span->count;
    if (ends_group &&
        !XH_PUSH(curve->groups, (xh_curve_group){span->count, curve->blocks, curve->total}))
      return false;
  }
  return true;
}

bool xh_curve_init(xh_curve *curve, const xh_heat *heat, uint64_t block_size) {
  curve->block_size = block_size;
  xh_spans spans = {0};
  bool done = xh_merge_blocks(&spans, &heat->blocks, block_size / heat->settings.block_size) &&
              add_groups(curve, &spans);
  free(spans.items);
  return done;
}

void xh_curve_deinit(xh_curve *curve) {
  free(curve->groups.items);
  *curve = (xh_curve){0};
}

uint64_t xh_curve_blocks_for(const xh_curve *curve, unsigned thousandths) {
  uint64_t wanted =
      curve->total / 1000 * thousandths + (curve->total % 1000 * thousandths + 999) / 1000;
  for (size_t i = 0; i < curve->groups.count; i++) {
    const xh_curve_group *group = &curve->groups.items[i];
    if (group->total_so_far >= wanted)
      return group->blocks_so_far - (group->total_so_far - wanted) / group->count;
  }
  return curve->blocks;
}

uint64_t xh_curve_total_in(const xh_curve *curve, uint64_t blocks) {
  for (size_t i = 0; i < curve->groups.count; i++) {
    const xh_curve_group *group = &curve->groups.items[i];
    if (group->blocks_so_far >= blocks)
      return group->total_so_far - (group->blocks_so_far - blocks) * group->count;
  }
  return curve->total;
}

static void put_csv(xh_output *out, const xh_curve *curve) {
  double kilobytes_per_block = (double)curve->block_size / 1024;
  double percent_per_count = 100 / (double)curve->total;
  uint64_t blocks = 0, total = 0;
  xh_put(out, "Bucket counts, Size (KB), CDF (%)\n");
  for (size_t i = 0; i < curve->groups.count; i++) {
    const xh_curve_group *group = &curve->groups.items[i];
    while (blocks < group->blocks_so_far && !(out->flags & XH_OUTPUT_BROKEN)) {
      blocks++;
      total += group->count;
      xh_printf(out, "%" PRIu64 ", %.4f, %.4f\n", blocks, kilobytes_per_block * (double)blocks,
                percent_per_count * (double)total);
    }
  }
}

bool xh_put_working_set_csv(xh_output *out, const xh_heat *heat) {
  xh_curve curve = {0};
  bool done = xh_curve_init(&curve, heat, heat->settings.block_size);
  if (done)
    put_csv(out, &curve);
  xh_curve_deinit(&curve);
  return done;
}
