// The store's insides.
#ifndef XHOST_VIEWS_STORE_TRACKS_H
#define XHOST_VIEWS_STORE_TRACKS_H

#include <xhost/kit/map.h>
#include <xhost/views/store.h>
#include <xhost/xhost.h>

enum { BLOCK_ROWS = 512, CACHED_BLOCKS = 256 };
// A run of the pyramid joins 1 << FAN_BITS runs of the level below.
enum { FAN_BITS = 3 };

typedef struct store_run {
  uint64_t from;
  uint64_t to;
  size_t longest; // the block that has its longest call
} store_run;

// In the file, each column is its least value in 8 bytes and then, for each row, the difference
// from that in the column's width.
typedef struct store_block {
  uint64_t offset;
  uint64_t first_index;
  uint64_t first_parent;
  uint64_t from;
  uint64_t to;
  uint64_t functions[2]; // a bit for each; see note_function
  uint64_t longest_start;
  uint64_t longest_duration;
  uint32_t longest_path;
  uint16_t longest_row;
  uint16_t count;
  uint8_t flags; // all the XH_CALL_* that its calls have
  uint8_t widths[XH_COLUMNS];
} store_block;

typedef struct store_track {
  XH_VECTOR(xh_store_row) waiting; // for the next block
  uint64_t functions[2];           // of those
  uint64_t count;
  uint64_t first_id;
  XH_VECTOR(store_block) blocks;
  XH_VECTOR(store_run) runs; // the pyramid, level after level from the finest
  size_t recent_block;
} store_track;

typedef struct store_thread {
  XH_VECTOR(store_track) tracks; // by depth
  store_track samples;
  uint64_t last_sample_time;
} store_thread;

typedef struct depth_range {
  uint32_t least;
  uint32_t end; // 0 if the function never ran
} depth_range;

typedef struct cached_block {
  const store_block *block;
  xh_store_column columns[XH_COLUMNS];
  XH_VECTOR(uint8_t) bytes;
} cached_block;

// Its newest bytes are in memory, so a small store needs no file.
typedef struct store_file {
  XH_VECTOR(uint8_t) newest;
  uint64_t written;
  int descriptor;
  bool is_open;
} store_file;

struct xh_store {
  const xh_host *host;
  store_file file;
  XH_VECTOR(store_thread) threads;
  size_t waiting_room; // in rows, of all tracks
  XH_VECTOR(xh_store_path) paths;
  XH_VECTOR(xh_store_lane) lanes;
  XH_VECTOR(depth_range) depths; // by function
  xh_store_contents contents;
  xh_map sample_paths;
  XH_VECTOR(uint64_t) sample_gaps;
  XH_VECTOR(uint64_t) values; // packed, as last written or read
  cached_block cache[CACHED_BLOCKS];
};

static inline bool lacks_memory(const xh_store *store) {
  (void)xh_out_of_memory(store->host);
  return false;
}

static inline void note_function(uint64_t *functions, uint32_t function) {
  functions[function >> 6 & 1] |= (uint64_t)1 << (function & 63);
}

static inline uint64_t greater_of(uint64_t left, uint64_t right) {
  return left > right ? left : right;
}

static inline store_track *track_at(const xh_store *store, uint32_t lane, uint32_t depth) {
  store_thread *thread = &store->threads.items[store->lanes.items[lane].thread];
  return depth == XH_STORE_SAMPLES ? &thread->samples : &thread->tracks.items[depth];
}

// Room for `size` more bytes at `*offset`, and 8 behind them that may be spoilt. NULL on failure.
uint8_t *xh_store_file_append(xh_store *store, size_t size, uint64_t *offset);
// The bytes must come from one append.
bool xh_store_file_read(const xh_store *store, uint64_t offset, void *to, size_t size);
void xh_store_file_deinit(store_file *file);

// Makes a block of the rows that wait.
bool xh_store_write_block(xh_store *store, store_track *track);
size_t xh_store_block_size(const store_block *block, uint32_t column_count);
// `bytes` has room for xh_store_block_size and 8 more.
bool xh_store_read_block(const xh_store *store, const store_block *block, uint32_t column_count,
                         uint8_t *bytes, xh_store_column *columns);
// All its columns, valid until the next call. NULL on failure.
const xh_store_column *xh_store_cached_block(xh_store *store, const store_block *block);
bool xh_store_write_values(xh_store *store, xh_array values, uint64_t *cell);

// Makes the thread and the track if they are new. NULL on failure.
store_track *xh_store_track_for(xh_store *store, uint32_t thread, uint32_t depth);
bool xh_store_append(xh_store *store, store_track *track, const xh_store_row *row,
                     uint32_t function);
bool xh_store_make_spans(xh_store *store);

bool xh_store_build_pyramid(store_track *track);
// The next run from block `*at` on that touches the window, and is one block or else inside the
// window and shorter than `fine`. Moves `*at` past it. False if there is none.
bool xh_store_next_run(const store_track *track, size_t *at, uint64_t from, uint64_t to,
                       uint64_t fine, store_run *run);

#endif
