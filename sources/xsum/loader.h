/* Hands the tables of a summary to the feed. Faults go to `from`. */
#ifndef XSUM_LOADER_H
#define XSUM_LOADER_H

#include "database.h"

#include <xhost/formats/summary.h>
#include <xhost/kit/map.h>
#include <xhost/kit/units.h>

typedef struct loader {
  database *from;
  const xh_feed *feed;
  xh_map metrics; // each from the file's ids to the host's indexes
  xh_map modules;
  xh_map threads;
  xh_map functions;
  xh_map node_ids;
  uint32_t counted_metric; // XH_NONE if none is
  uint32_t weighed_metric; // of `nodes`, while weighed ones are read
  uint32_t origin_counts[XH_SUMMARY_ORIGIN_KINDS];
  XH_VECTOR(xh_node) nodes;
  xh_summary_values values;
  XH_VECTOR(struct partial_row) partial_rows;
} loader;

void load_table(loader *self, const char *table, void (*load_row)(loader *self));
void loader_deinit(loader *self);

void remember(loader *self, xh_map *indexes, uint64_t id, uint32_t index);
/* Each takes a column. After a fault a reference is XH_NONE. */
uint32_t take_reference(loader *self, const xh_map *indexes);
uint32_t take_optional_reference(loader *self, const xh_map *indexes, uint32_t none);
uint32_t take_kind(loader *self, const xh_summary_kind *kinds, size_t count);

/* From `open`. Returns the name of the metric that --event chose, if that is not the counted one.
 */
const char *load_metrics(loader *self);
/* Origins, repairs, modules, threads, and if any results are wanted, functions. */
void load_names(loader *self);
/* The stats, trees and ranges that are wanted. */
void load_figures(loader *self);

/* Version 1 lacks two figures of partial calls. Note each row that has such calls, and complete
 * them all once `nodes` is read. */
void note_partial_row(loader *self, uint32_t which, const xh_stats *stats);
void complete_partial_rows(loader *self);

#endif
