// The parts of a drawing that both layouts share.
#include "graph.h"

#include <math.h>
#include <xhost/views/colours.h>
#include <xhost/views/dot.h>

xh_stats drawn_stats(const drawing *picture, const xh_stats *stats) {
  return picture->adds_nested_calls
             ? *stats
             : xh_counted_once(stats, vertex_stats(picture, picture->vertex_of[stats->function]));
}

uint32_t colour_of(const drawing *picture, const layer *part, const xh_stats *stats) {
  xh_stats drawn = drawn_stats(picture, stats);
  double figure = (double)xh_figure_of(&drawn, part->chosen.colour);
  return xh_heat_colour(part->hottest ? sqrt(figure / (double)part->hottest) : 0);
}

void put_vertex_id(const drawing *picture, uint32_t vertex) {
  uint32_t function = vertex ? vertex_stats(picture, vertex)->function : 0;
  int32_t id = xh_function_of(picture->host, function)->id;
  xh_put(picture->out, id < 0 ? "\"F" : "F");
  xh_put_signed(picture->out, id);
  xh_put(picture->out, id < 0 ? "\"" : id == 0 && vertex ? "_" : ""); // F0 is the root
}

void put_arrow(const drawing *picture, uint32_t from, uint32_t to) {
  put_vertex_id(picture, from);
  xh_put(picture->out, " -> ");
  put_vertex_id(picture, to);
}

void put_bridges(const drawing *picture) {
  for (uint32_t i = 1; i < picture->graph.vertices.count; i++) {
    uint32_t bridge = picture->graph.vertices.items[i].bridge;
    if (bridge == XH_NONE)
      continue;
    put_arrow(picture, bridge, i);
    xh_put(picture->out, XH_DOT_BRIDGE);
  }
}
