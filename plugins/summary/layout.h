/* What the writer and the reader of summaries must agree on, beyond schema.sql. */
#ifndef SUMMARY_LAYOUT_H
#define SUMMARY_LAYOUT_H

#include <xhost/plugin.h>
#include <xhost/results.h>

enum { SUMMARY_APPLICATION_ID = 0x7873756d /* "xsum" */, SUMMARY_VERSION = 1 };

/* SQLite allocates no more at once, and a summary is held in memory. */
#define SUMMARY_MAX_BYTES 2000000000

typedef struct named_kind {
  const char *name;
  uint32_t value;
} named_kind;

enum { GROUPINGS = 5, RANGE_KINDS = 4, CONTENT_FLAGS = 4, RANGE_FLAGS = 3 };
extern const named_kind groupings[GROUPINGS];
extern const named_kind range_kinds[RANGE_KINDS];
/* XH_INPUT_*, in the order of the columns of `trace`. */
extern const uint32_t content_flags[CONTENT_FLAGS];
/* In the order of the columns of `ranges`. */
extern const uint32_t range_flags[RANGE_FLAGS];

/* The offsets of the 64-bit fields with which the rows of `stats` and `nodes` end. */
enum { STATS_FIGURES = 13, NODE_FIGURES = 11 };
extern const size_t stats_figures[STATS_FIGURES];
extern const size_t node_figures[NODE_FIGURES];

#endif
