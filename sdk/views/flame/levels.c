#include <xhost/kit/report.h>
#include <xhost/kit/units.h>
#include <xhost/views/levels.h>

// docs/limits.md has these limits.
enum { MOST_SPELLED_FRAMES = 1 << 26, USUAL_LEVELS = 1 << 10 };

bool xh_keep_levels(xh_array *tree, uint64_t levels, xh_node_list *copy) {
  xh_array nodes = *tree;
  if (levels == 0)
    return true;
  if (!XH_EXTEND(*copy, nodes.count))
    return false;
  for (size_t i = 0; i < nodes.count; i++)
    copy->items[i] = *XH_AT(xh_node, nodes, i);
  for (size_t i = nodes.count; i--;) {
    xh_node *node = &copy->items[i];
    if (node->depth < levels)
      continue;
    xh_node *parent = &copy->items[node->parent];
    parent->self = xh_add_saturating(parent->self, node->self);
    parent->first_child = XH_NONE;
    node->self = 0;
  }
  *tree = XH_VIEW(*copy);
  return true;
}

// Of the paths that are deeper than usual, so that a wide tree is never cut.
static uint64_t count_deep_frames(xh_array nodes, uint64_t levels) {
  uint64_t frames = 0;
  XH_EACH (xh_node, node, nodes)
    if (node->depth >= USUAL_LEVELS && node->depth < levels)
      frames += node->depth + 1;
  return frames;
}

uint64_t xh_levels_to_spell(const xh_host *host, xh_array nodes) {
  if (count_deep_frames(nodes, UINT64_MAX) <= MOST_SPELLED_FRAMES)
    return 0;
  uint64_t levels = USUAL_LEVELS;
  while (count_deep_frames(nodes, 2 * levels) <= MOST_SPELLED_FRAMES)
    levels *= 2;
  xh_report(host, XH_WARNING,
            "the call paths are too deep to spell out; keeping %s levels, and counting deeper "
            "calls as self time of the last; `flame --depth` sets another number",
            xh_count_label(levels).text);
  return levels;
}
