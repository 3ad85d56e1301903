/* Each worker takes one piece through all stages, while the others are at other stages with theirs.
 * An ordered stage sees the pieces one at a time and in input order, so what it does cannot depend
 * on the number of workers. */
#ifndef RUN_PIPELINE_H
#define RUN_PIPELINE_H

#include "accountant/piece.h"

typedef struct stage {
  bool (*run)(void *context, struct piece *work, failure *error);
  void *context;
  bool is_ordered;
} stage;

typedef XH_VECTOR(stage) stage_list;

/* The first stage is ordered, fills the pieces, and marks the last. After a failure, later pieces
 * are dropped, and the failure of the earliest piece is the one returned.
 * With `may_stay_alone`, one worker does everything while reading takes nearly all the time. */
bool pipeline_run(const stage_list *stages, struct piece *pieces, unsigned workers,
                  bool may_stay_alone, failure *error);

#endif
