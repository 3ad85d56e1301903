// Packs rows into blocks of columns, and values beside them.
#include "tracks.h"

#include <endian.h>

static uint8_t *put_word(uint8_t *to, uint64_t word, size_t width) {
  word = htole64(word);
  memcpy(to, &word, sizeof word);
  return to + width;
}

// Sets the block's extent, longest row and widths, and each column's least value.
static void summarise(const xh_store_row *rows, store_block *block, uint64_t *bases) {
  // Only starts and parents are far from 0. For the others, an OR is as wide as the greatest value.
  uint64_t bits[XH_COLUMNS] = {0}, least_parent = UINT64_MAX, last_start = 0;
  uint64_t from = UINT64_MAX, to = 0, longest = 0;
  size_t longest_row = 0;
  for (size_t i = 0; i < block->count; i++) {
    const uint64_t *cells = rows[i].cells;
    uint64_t start = cells[XH_COLUMN_START], duration = cells[XH_COLUMN_DURATION];
    from = xh_least(from, start);
    last_start = greater_of(last_start, start);
    to = greater_of(to, xh_add_saturating(start, duration));
    longest_row = duration > longest ? i : longest_row;
    longest = greater_of(longest, duration);
    least_parent = xh_least(least_parent, cells[XH_COLUMN_PARENT]);
    bits[XH_COLUMN_PARENT] = greater_of(bits[XH_COLUMN_PARENT], cells[XH_COLUMN_PARENT]);
    bits[XH_COLUMN_PATH] |= cells[XH_COLUMN_PATH];
    bits[XH_COLUMN_FLAGS] |= cells[XH_COLUMN_FLAGS];
    bits[XH_COLUMN_SELF] |= cells[XH_COLUMN_SELF];
    bits[XH_COLUMN_VALUES] |= cells[XH_COLUMN_VALUES];
  }
  bits[XH_COLUMN_DURATION] = longest;
  bits[XH_COLUMN_START] = last_start - (bases[XH_COLUMN_START] = from);
  bits[XH_COLUMN_PARENT] -= bases[XH_COLUMN_PARENT] = least_parent;
  for (size_t column = 0; column < XH_COLUMNS; column++)
    block->widths[column] = (uint8_t)(bits[column] ? 8 - __builtin_clzll(bits[column]) / 8 : 0);
  block->flags = (uint8_t)bits[XH_COLUMN_FLAGS];
  block->from = from;
  block->to = to;
  block->first_parent = least_parent;
  block->longest_row = (uint16_t)longest_row;
  block->longest_duration = longest;
  block->longest_start = rows[longest_row].cells[XH_COLUMN_START];
  block->longest_path = (uint32_t)rows[longest_row].cells[XH_COLUMN_PATH];
}

size_t xh_store_block_size(const store_block *block, uint32_t column_count) {
  size_t size = 0;
  for (size_t column = 0; column < column_count; column++)
    size += sizeof(uint64_t) + (size_t)block->count * block->widths[column];
  return size;
}

bool xh_store_write_block(xh_store *store, store_track *track) {
  const xh_store_row *rows = track->waiting.items;
  size_t count = track->waiting.count;
  if (count == 0)
    return true;
  store_block block = {.first_index = track->count - count,
                       .count = (uint16_t)count,
                       .functions = {track->functions[0], track->functions[1]}};
  uint64_t bases[XH_COLUMNS] = {0};
  summarise(rows, &block, bases);
  uint8_t *to = xh_store_file_append(store, xh_store_block_size(&block, XH_COLUMNS), &block.offset);
  if (!to)
    return false;
  for (size_t column = 0; column < XH_COLUMNS; column++) {
    uint64_t base = bases[column];
    size_t width = block.widths[column];
    to = put_word(to, base, sizeof base);
    if (width)
#pragma GCC unroll 4
      for (size_t i = 0; i < count; i++)
        to = put_word(to, rows[i].cells[column] - base, width);
  }
  track->waiting.count = 0;
  track->functions[0] = track->functions[1] = 0;
  return XH_PUSH(track->blocks, block) || lacks_memory(store);
}

bool xh_store_read_block(const xh_store *store, const store_block *block, uint32_t column_count,
                         uint8_t *bytes, xh_store_column *columns) {
  size_t size = xh_store_block_size(block, column_count);
  if (!xh_store_file_read(store, block->offset, bytes, size))
    return false;
  memset(bytes + size, 0, sizeof(uint64_t));
  for (size_t column = 0; column < column_count; column++) {
    uint64_t base;
    memcpy(&base, bytes, sizeof base);
    size_t width = block->widths[column];
    columns[column] = (xh_store_column){.bytes = bytes + sizeof base,
                                        .base = le64toh(base),
                                        .mask = width ? UINT64_MAX >> (64 - 8 * width) : 0,
                                        .width = width};
    bytes += sizeof base + block->count * width;
  }
  return true;
}

const xh_store_column *xh_store_cached_block(xh_store *store, const store_block *block) {
  cached_block *slot = &store->cache[xh_hash(block->offset) % CACHED_BLOCKS];
  if (slot->block == block)
    return slot->columns;
  slot->block = NULL;
  size_t room = xh_store_block_size(block, XH_COLUMNS) + sizeof(uint64_t);
  if (!(XH_RESERVE(slot->bytes, room) || lacks_memory(store)) ||
      !xh_store_read_block(store, block, XH_COLUMNS, slot->bytes.items, slot->columns))
    return NULL;
  slot->block = block;
  return slot->columns;
}

// What stands before packed values in the file.
typedef struct values_head {
  uint64_t size;
  uint64_t count;
} values_head;

static bool reserve_values(xh_store *store, uint64_t size) {
  return XH_EXTEND(store->values, (size_t)size / sizeof *store->values.items + 1) ||
         lacks_memory(store);
}

bool xh_store_write_values(xh_store *store, xh_array values, uint64_t *cell) {
  values_head head = {xh_packed_size(values), values.count};
  uint8_t *to = xh_store_file_append(store, sizeof head + (size_t)head.size, cell);
  if (!to || !reserve_values(store, head.size))
    return false;
  xh_pack_values(store->values.items, values);
  memcpy(to, &head, sizeof head);
  memcpy(to + sizeof head, store->values.items, (size_t)head.size);
  ++*cell; // 0 stands for none
  return true;
}

bool xh_store_values(xh_store *store, uint64_t cell, xh_array *values) {
  *values = xh_array_of(NULL, 0, sizeof(xh_value));
  if (cell == 0)
    return true;
  values_head head;
  if (!xh_store_file_read(store, cell - 1, &head, sizeof head) ||
      !reserve_values(store, head.size) ||
      !xh_store_file_read(store, cell - 1 + sizeof head, store->values.items, (size_t)head.size))
    return false;
  *values = xh_unpack_values(store->values.items, (uint32_t)head.count);
  return true;
}
