/* What a writer and a reader of summaries must agree on, beyond the schema in each file. A version
 * only adds tables, and columns at their end. */
#ifndef XHOST_FORMATS_SUMMARY_H
#define XHOST_FORMATS_SUMMARY_H

#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>
#include <xhost/results.h>

XH_BEGIN_KIT

#define XH_SUMMARY_APPLICATION_ID 0x7873756d /* "xsum" */
#define XH_SUMMARY_VERSION 2
#define XH_SUMMARY_MAX_BYTES 2000000000

typedef struct xh_summary_kind {
  const char *name;
  uint32_t value;
} xh_summary_kind;

enum { XH_SUMMARY_GROUPINGS = 5, XH_SUMMARY_RANGE_KINDS = 4, XH_SUMMARY_ORIGIN_KINDS = 2 };
extern const xh_summary_kind xh_summary_groupings[XH_SUMMARY_GROUPINGS];     /* XH_WANT_*_STATS */
extern const xh_summary_kind xh_summary_range_kinds[XH_SUMMARY_RANGE_KINDS]; /* XH_RANGES_* */

/* The kinds of `origins`, at the index of their value. The source passes each row on as a fact
 * whose key is the kind and a number, as in "made-with-1", so that a merged summary keeps it. */
enum { XH_SUMMARY_MADE_WITH, XH_SUMMARY_WARNED, XH_SUMMARY_MOST_ORIGINS = 32 /* of a kind */ };
extern const xh_summary_kind xh_summary_origin_kinds[XH_SUMMARY_ORIGIN_KINDS];

/* Flags that have a column each, in the order of those in `trace`, `ranges` and, from version 2 on,
 * `functions`. */
enum { XH_SUMMARY_CONTENT_FLAGS = 4, XH_SUMMARY_RANGE_FLAGS = 3, XH_SUMMARY_FUNCTION_FLAGS = 3 };
extern const uint32_t xh_summary_content_flags[XH_SUMMARY_CONTENT_FLAGS];
extern const uint32_t xh_summary_range_flags[XH_SUMMARY_RANGE_FLAGS];
extern const uint32_t xh_summary_function_flags[XH_SUMMARY_FUNCTION_FLAGS];

/* The offsets of the 64-bit fields that are the figures of `stats` and `nodes`. Version 1 has only
 * the first ones. */
enum { XH_SUMMARY_STATS_FIGURES = 15, XH_SUMMARY_STATS_FIGURES_1 = 13 };
enum { XH_SUMMARY_NODE_FIGURES = 12, XH_SUMMARY_NODE_FIGURES_1 = 11 };
extern const size_t xh_summary_stats_figures[XH_SUMMARY_STATS_FIGURES];
extern const size_t xh_summary_node_figures[XH_SUMMARY_NODE_FIGURES];

typedef XH_VECTOR(xh_value_count) xh_summary_values;

/* The encoding of stats.value_counts. `values` is of xh_value_count, ascending. */
void xh_put_summary_values(xh_output *out, xh_array values);
/* `values` must have room for one entry per byte. False if the bytes are no such list. */
bool xh_decode_summary_values(const uint8_t *bytes, size_t size, xh_summary_values *values);

XH_END_KIT
#endif
