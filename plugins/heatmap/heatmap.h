#ifndef HEATMAP_H
#define HEATMAP_H

#include <xhost/views/heat_change.h>
#include <xhost/xhost.h>

enum { MOST_MAPS = 16 };
enum { CELLS_AUTO, CELLS_LETTERS, CELLS_LEVELS };

typedef struct heatmap {
  xh_heat_settings settings;
  xh_heat_baseline baseline;
  uint32_t format;
  uint32_t cells; // CELLS_*
  uint32_t prints_mappings;
  const char *block_size_list;
  uint64_t line_size; // 0 if not given
  uint64_t svg_cells;

  uint64_t block_sizes[MOST_MAPS];
  size_t map_count;

  // The files of llvm-bolt-heatmap.
  xh_output *map_outputs[MOST_MAPS];
  xh_output *curve_output;
  xh_output *sections_output;
} heatmap;

/* Each that returns bool is false when memory runs out. */

bool put_text(xh_output *out, const heatmap *self, const xh_heat *heat);
bool put_change_text(xh_output *out, const heatmap *self, const xh_heat_change *change);

void put_sections_csv(xh_output *out, const xh_heat *heat);
bool put_sections_table(xh_output *out, const xh_heat *heat);

int32_t open_bolt_files(heatmap *self, const xh_host *host);
bool put_bolt_files(const heatmap *self, const xh_heat *heat);

#endif
