/* The rows of a text map, for both layouts. */
#ifndef HEATMAP_ROWS_H
#define HEATMAP_ROWS_H

#include <xhost/views/heat_change.h>

enum { EMPTY_LEVEL = XH_HEAT_LEVELS };

typedef struct text_map text_map;
struct text_map {
  xh_output *out;
  const xh_heat *heat;
  const xh_heat *other;       // optional: a heat whose levels stand for the same shares
  const char *const *colours; // the escape of each level, and of EMPTY_LEVEL; NULL for no colour
  const char *colour;         // the last one written
  uint64_t line_size;
  int address_digits;
  uint64_t longest_drawn_gap; // in rows
  const void *layout;         // for these three
  char (*cell_text)(const text_map *map, const xh_span *span, uint64_t block, unsigned level);
  void (*put_row_end)(text_map *map, uint64_t row); // optional
  void (*put_gap)(text_map *map, uint64_t rows);

  // Set by zoom_map.
  uint64_t block_size;
  xh_spans blocks;
  xh_heat_scale scale;
};

/* False when memory runs out. Free `blocks.items` after the last. */
bool zoom_map(text_map *map, uint64_t block_size);

void set_colour(text_map *map, unsigned level);
/* In upper case above the lowest level. */
char section_letter(uint32_t section, unsigned level);
void put_rows(text_map *map);

#endif
