/* The time axis: every call or sample of a run, in a temporary file without a name.
 *
 * On one thread at one depth, calls never overlap and end in order, so each (thread, depth) is a
 * track that only grows. A track is cut into blocks of columns, some 12 to 16 bytes a call. Memory
 * holds only a summary of each block, and over those a pyramid that knows the extent and the
 * longest call of each power-of-two run. Samples have one track for each thread, and depth tracks
 * of spans: neighbouring samples with the same frame.
 *
 * Feed it from [ordered] callbacks, seal it in `finish`, and then read it from one thread at a
 * time; scans and xh_store_tree change nothing, and may run beside that. A function that fails has
 * reported why. */
#ifndef XHOST_VIEWS_STORE_H
#define XHOST_VIEWS_STORE_H

#include <xhost/kit/vector.h>
#include <xhost/plugin.h>
#include <xhost/views/levels.h>

XH_BEGIN_KIT

typedef struct xh_store xh_store;

/* What to subscribe to, for inputs with these XH_INPUT_*; 0 if they have no single events. Add
 * XH_WANT_VALUES to have values stored. */
uint32_t xh_store_wants(uint32_t contents);

/* NULL when memory runs out. */
xh_store *xh_store_create(void);
void xh_store_destroy(xh_store *store);
/* Each is XH_OK or XH_FAILED. */
int32_t xh_store_add_calls(xh_store *store, const xh_host *host, const xh_batch *batch);
int32_t xh_store_add_samples(xh_store *store, const xh_host *host, const xh_batch *batch);
int32_t xh_store_seal(xh_store *store, const xh_host *host);

/* All that follows needs a sealed store. */

typedef struct xh_store_path {
  uint32_t parent; /* an index below its own, or XH_NONE */
  uint32_t function;
  uint32_t depth;
} xh_store_path;

/* A thread that has events. */
typedef struct xh_store_lane {
  uint64_t count; /* of calls or samples */
  uint32_t thread;
  uint32_t depths;
} xh_store_lane;

typedef struct xh_store_contents {
  const xh_store_path *paths; /* for calls, numbered as the merged tree is */
  const xh_store_lane *lanes; /* by process and thread id */
  uint32_t path_count;
  uint32_t lane_count;
  uint64_t count; /* of calls or samples */
  uint64_t from;
  uint64_t to;
  bool has_samples;
} xh_store_contents;

const xh_store_contents *xh_store_contents_of(const xh_store *store);

/* Columns. The first ones alone are quicker to read. */
enum {
  XH_COLUMN_PATH,
  XH_COLUMN_DURATION, /* 0 for a sample */
  XH_COLUMN_FLAGS,    /* XH_CALL_*, without those that the paths tell: nested, recurses, leaf */
  XH_COLUMN_START,
  XH_COLUMN_SELF,
  XH_COLUMN_PARENT, /* its caller's index in the track above */
  XH_COLUMN_VALUES, /* for xh_store_values */
  XH_COLUMNS,
  /* A sample has these in their place. */
  XH_COLUMN_CPU = XH_COLUMN_FLAGS, /* 1 + its number, or 0 */
  XH_COLUMN_WEIGHT = XH_COLUMN_SELF,
  XH_COLUMN_COUNT = XH_COLUMN_PARENT
};

/* In place of a depth: the track of a thread's samples. */
#define XH_STORE_SAMPLES XH_NONE

/* Where a call, span or sample lies. */
typedef struct xh_store_place {
  uint64_t index;
  uint32_t lane;
  uint32_t depth;
} xh_store_place;

typedef struct xh_store_row {
  uint64_t cells[XH_COLUMNS];
} xh_store_row;

uint64_t xh_store_track_size(const xh_store *store, uint32_t lane, uint32_t depth);
bool xh_store_get(xh_store *store, xh_store_place place, xh_store_row *row);
/* Ids count from 1 by lane, depth and index. Samples are counted apart from spans. */
uint64_t xh_store_id(const xh_store *store, xh_store_place place);
/* False, with no report, if there is no such id. */
bool xh_store_find(const xh_store *store, uint64_t id, bool is_sample, xh_store_place *place);
/* The first place in the track below whose parent is this call or a later one. */
bool xh_store_first_callee(xh_store *store, xh_store_place call, xh_store_place *callee);
/* Of xh_value; valid until the next call of this function. */
bool xh_store_values(xh_store *store, uint64_t cell, xh_array *values);

typedef struct xh_store_window {
  uint64_t from;
  uint64_t to;
  uint32_t lane; /* XH_NONE for all, except in a survey */
} xh_store_window;

typedef struct xh_store_column {
  const uint8_t *bytes;
  uint64_t base;
  uint64_t mask;
  size_t width;
} xh_store_column;

static inline uint64_t xh_store_cell(xh_store_column column, size_t row) {
  uint64_t word;
  __builtin_memcpy(&word, column.bytes + row * column.width, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
  word = __builtin_bswap64(word);
#endif
  return column.base + (word & column.mask);
}

/* Goes through the blocks of calls, or of samples, that may hold what is asked for, in the order of
 * their ids. Rows that do not match come too. */
typedef struct xh_store_scan {
  /* xh_store_scan_init asks for everything; narrow these before the first step. */
  uint64_t from; /* rows that touch this window */
  uint64_t to;
  uint32_t first_lane;
  uint32_t end_lane;
  uint32_t least_depth; /* of calls */
  uint32_t most_depth;
  uint32_t column_count;

  /* The current block. */
  xh_store_place first;
  size_t count;
  uint32_t flags; /* all the XH_CALL_* that its calls have */
  bool is_inside; /* all of it lies in the window */
  bool has_failed;
  xh_store_column columns[XH_COLUMNS];

  /* The rest is private. */
  xh_store *store;
  uint64_t functions[2];
  size_t next_block;
  bool has_begun;
  XH_VECTOR(uint8_t) bytes;
} xh_store_scan;

void xh_store_scan_init(xh_store_scan *scan, xh_store *store);
void xh_store_scan_window(xh_store_scan *scan, xh_store_window window);
/* Asks only for these functions; of a sample, that is where it ended. `functions` is of uint32_t.
 */
void xh_store_scan_functions(xh_store_scan *scan, xh_array functions);
/* False at the end, or after a failure. */
bool xh_store_scan_next(xh_store_scan *scan);
/* False after a failure. Also safe on a zeroed scan. */
bool xh_store_scan_deinit(xh_store_scan *scan);

/* The longest of the calls or spans that begin in one cell, and the extent of them all. */
typedef struct xh_store_mark {
  uint64_t from;
  uint64_t to;
  uint64_t start;
  uint64_t duration;
  uint64_t index;
  uint32_t path;
  bool is_used;
} xh_store_mark;

typedef XH_VECTOR(xh_store_mark) xh_store_marks;

/* Fills `marks` with at most `cells` marks of one track, at a cost that follows `cells` and not the
 * track. A track that has no more calls than that gets a mark for each one in the window. */
bool xh_store_survey(xh_store *store, xh_store_window window, uint32_t depth, size_t cells,
                     xh_store_marks *marks);

/* The merged call tree of a window, in the first metric. Calls that reach out of it are cut and
 * count as partial. Of the single durations, nodes have only the `max` of their whole calls. */
bool xh_store_tree(xh_store *store, xh_store_window window, xh_node_list *nodes);

XH_END_KIT
#endif
