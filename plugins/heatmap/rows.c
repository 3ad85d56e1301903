#include "rows.h"

#include <inttypes.h>

bool zoom_map(text_map *map, uint64_t block_size) {
  map->block_size = block_size;
  map->blocks.count = 0;
  uint64_t factor = block_size / map->heat->settings.block_size;
  if (!xh_merge_blocks(&map->blocks, &map->heat->blocks, factor))
    return false;
  if (!map->other) {
    map->scale = xh_heat_scale_of(&map->blocks, true);
    return true;
  }
  xh_spans others = {0};
  bool done = xh_merge_blocks(&others, &map->other->blocks, factor);
  if (done)
    map->scale = xh_heat_scale_beside(&map->blocks, &others, true);
  free(others.items);
  return done;
}

void set_colour(text_map *map, unsigned level) {
  if (!map->colours || (map->colour && strcmp(map->colour, map->colours[level]) == 0))
    return;
  map->colour = map->colours[level];
  xh_put(map->out, map->colour);
}

char section_letter(uint32_t section, unsigned level) {
  uint32_t index = section == XH_NONE ? 'o' - 'a' : section % 26;
  return (char)((level ? 'A' : 'a') + index);
}

static void put_dots(text_map *map, uint64_t count) {
  if (count)
    set_colour(map, EMPTY_LEVEL);
  xh_put_repeated(map->out, '.', (size_t)count);
}

// `next` is the first span that does not end before this row. Returns the same for the next row.
static size_t put_row(text_map *map, uint64_t row, size_t next) {
  uint64_t first = row * map->line_size, column = 0;
  set_colour(map, EMPTY_LEVEL);
  xh_printf(map->out, "0x%0*" PRIx64 ": ", map->address_digits, first * map->block_size);
  for (; next < map->blocks.count; next++) {
    const xh_span *span = &map->blocks.items[next];
    if (span->first / map->line_size > row)
      break;
    if (span->first > first) {
      put_dots(map, span->first - first - column);
      column = span->first - first;
    }
    unsigned level = xh_heat_level(&map->scale, span->count);
    set_colour(map, level);
    for (; column < map->line_size && first + column <= span->last; column++)
      xh_put_char(map->out, map->cell_text(map, span, first + column, level));
    if (span->last / map->line_size > row)
      break;
  }
  put_dots(map, map->line_size - column);
  set_colour(map, EMPTY_LEVEL);
  if (map->put_row_end)
    map->put_row_end(map, row);
  xh_put_char(map->out, '\n');
  return next;
}

void put_rows(text_map *map) {
  uint64_t row = map->blocks.items[0].first / map->line_size;
  for (size_t next = 0; next < map->blocks.count && !(map->out->flags & XH_OUTPUT_BROKEN); row++) {
    uint64_t used_row = map->blocks.items[next].first / map->line_size;
    if (used_row > row && used_row - row > map->longest_drawn_gap) {
      map->put_gap(map, used_row - row);
      row = used_row;
    }
    next = put_row(map, row, next);
  }
}
