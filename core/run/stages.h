/* The stages of a pass. Each is a `stage.run`, and its context is the pass unless it says
 * otherwise. */
#ifndef RUN_STAGES_H
#define RUN_STAGES_H

#include "run/analysis.h"
#include "run/health.h"
#include "run/time_order.h"

#include <stdatomic.h>

/* Plugins get the records either as they are or balanced. */
typedef enum record_form { AS_RECORDED, BALANCED, RECORD_FORMS } record_form;

typedef struct pass {
  analysis *study;
  uint32_t wants;
  bool is_filtered; /* by names or time, which works on balanced records */
  bool keeps_balanced;
  pairer pairs;
  pairer second_pairs; /* for records that are balanced already */
  threshold_watch watch;
  depth_watch depths;
  time_order *orders[RECORD_FORMS]; /* NULL unless wanted */
  atomic_size_t takers;             /* subscribers who still take events or will read results */
  time_order *merging;
  uint32_t input;        /* being read */
  time_window *times;    /* the first and last that each worker saw in it */
  uint64_t progress_due; /* on the monotonic clock */
} pass;

typedef struct delivery {
  pass *run;
  const subscriber *to;
  uint32_t streams; /* those that this stage delivers */
  record_form form;
  atomic_bool has_ended;
} delivery;

uint64_t monotonic_nanoseconds(void);

bool stage_read(void *context, piece *work, failure *error);
bool stage_note_times(void *context, piece *work, failure *error);
bool stage_pair(void *context, piece *work, failure *error);
/* Afterwards `records` is balanced, and serves for both forms. */
bool stage_filter(void *context, piece *work, failure *error);
bool stage_convert_ticks(void *context, piece *work, failure *error);
bool stage_count_stats(void *context, piece *work, failure *error);
bool stage_count_tree(void *context, piece *work, failure *error);
bool stage_take_samples(void *context, piece *work, failure *error);
bool stage_count_ranges(void *context, piece *work, failure *error);
bool stage_keep_for_time_order(void *context, piece *work, failure *error);
bool stage_merge(void *context, piece *work, failure *error);
/* Finds the calls in balanced `records`. */
bool stage_pair_again(void *context, piece *work, failure *error);
/* The context is a delivery. */
bool stage_deliver(void *context, piece *work, failure *error);

#endif
