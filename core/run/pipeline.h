/* Each worker takes one piece through all stages, while the others are at other stages with theirs.
 * An ordered stage sees the pieces one at a time and in input order, so what it does cannot depend
 * on the number of workers. */
#ifndef RUN_PIPELINE_H
#define RUN_PIPELINE_H

#include "accountant/piece.h"

typedef enum stage_order {
  IN_ANY_ORDER,
  IN_ORDER,
  IN_ORDER_ON_REQUEST, /* only while it has the piece's `turn` */
} stage_order;

typedef struct stage {
  bool (*run)(void *context, struct piece *piece, failure *error);
  void *context;
  stage_order order;
} stage;

typedef XH_VECTOR(stage) stage_list;

typedef struct crew_settings {
  struct piece *pieces; /* one for each worker */
  unsigned workers;
  bool may_stay_alone;             /* one worker does everything while more could not help */
  _Atomic uint64_t *time_in_order; /* if not NULL, nanoseconds of processor time are added here */
} crew_settings;

/* The first stage is ordered, fills the pieces, and marks the last. After a failure, later pieces
 * are dropped, and the failure of the earliest piece is the one returned. */
bool pipeline_run(const stage_list *stages, crew_settings crew, failure *error);

#endif
