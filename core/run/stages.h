/* The stages of a pass. Each is a `stage.run`, and its context is the pass unless it says
 * otherwise. */
#ifndef RUN_STAGES_H
#define RUN_STAGES_H

#include "accountant/call_values.h"
#include "accountant/local_pairing.h"
#include "accountant/reframing.h"
#include "accountant/samples.h"
#include "accountant/watch.h"
#include "run/analysis.h"
#include "run/time_order.h"

#include <stdatomic.h>

/* Plugins get the records either as they are or balanced. */
typedef enum record_form { AS_RECORDED, BALANCED, RECORD_FORMS } record_form;

struct pass {
  struct analysis *analysis;
  uint32_t wants;
  bool is_reframed; /* by the lens or the window, which work on balanced records */
  bool keeps_balanced;
  struct pairer pairer;
  local_pairer *local_pairers; /* one for each worker */
  struct pairer second_pairer; /* for records that are balanced already */
  struct reframer reframer;
  value_keeper values;
  sample_accountant samples;
  struct watch watch;
  time_order *orders[RECORD_FORMS]; /* NULL unless wanted */
  atomic_size_t takers;             /* subscribers who still take events or will read results */
  time_order *merging;
  uint32_t input;        /* being read */
  time_window *times;    /* the first and last that each worker saw in it */
  uint64_t progress_due; /* on the monotonic clock */
};

typedef struct delivery {
  struct pass *pass;
  const subscriber *to;
  uint32_t streams; /* those that this stage delivers */
  record_form form;
  atomic_bool has_ended;
} delivery;

bool stage_read(void *context, struct piece *piece, failure *error);
/* Also notes the piece's first and last time. */
bool stage_decode(void *context, struct piece *piece, failure *error);
bool stage_pair_locally(void *context, struct piece *piece, failure *error);
/* Pairs what that has left, which without it is all. */
bool stage_pair(void *context, struct piece *piece, failure *error);
bool stage_place_calls(void *context, struct piece *piece, failure *error);
bool stage_keep_threads(void *context, struct piece *piece, failure *error);
/* Afterwards `records` is balanced, and serves for both forms. */
bool stage_reframe(void *context, struct piece *piece, failure *error);
bool stage_keep_values(void *context, struct piece *piece, failure *error);
bool stage_convert_ticks(void *context, struct piece *piece, failure *error);
bool stage_count_stats(void *context, struct piece *piece, failure *error);
bool stage_count_tree(void *context, struct piece *piece, failure *error);
bool stage_load_symbols(void *context, struct piece *piece, failure *error);
bool stage_take_samples(void *context, struct piece *piece, failure *error);
bool stage_count_ranges(void *context, struct piece *piece, failure *error);
bool stage_keep_for_time_order(void *context, struct piece *piece, failure *error);
bool stage_merge(void *context, struct piece *piece, failure *error);
/* Finds the calls in balanced `records`. */
bool stage_pair_again(void *context, struct piece *piece, failure *error);
/* The context is a delivery. */
bool stage_deliver(void *context, struct piece *piece, failure *error);

#endif
