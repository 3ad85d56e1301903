#include "run/pipeline.h"

#include "base/crew.h"
#include "host/signals.h"
#include "run/gate.h"

#include <time.h>

enum { READING_DOMINATES = 10 }; // if all else takes less than one part in this many

typedef struct pipeline {
  const stage_list *stages;
  gate *gates;
  piece *pieces;
  bool may_spin;
  bool has_ended; // behind the first gate
  _Atomic uint64_t next_ticket;
  _Atomic uint64_t failed_ticket;
  pthread_mutex_t lock; // of `error`
  failure *error;
} pipeline;

static void run_stage(pipeline *line, const stage *step, uint64_t ticket, piece *work,
                      failure *error) {
  if (ticket >= line->failed_ticket || step->run(step->context, work, error))
    return;
  pthread_mutex_lock(&line->lock);
  if (ticket < line->failed_ticket) {
    line->failed_ticket = ticket;
    *line->error = *error;
  }
  pthread_mutex_unlock(&line->lock);
}

// False if there was no piece left to take.
static bool fill_piece(pipeline *line, uint64_t ticket, piece *work, failure *error) {
  piece_clear(work);
  gate_enter(&line->gates[0], ticket, line->may_spin);
  bool has_piece = !line->has_ended;
  if (has_piece) {
    run_stage(line, &line->stages->items[0], ticket, work, error);
    line->has_ended = work->is_last || line->failed_ticket != UINT64_MAX;
  }
  gate_leave(&line->gates[0]);
  return has_piece;
}

static void carry_piece(pipeline *line, uint64_t ticket, piece *work, failure *error) {
  for (size_t i = 1; i < line->stages->count; i++) {
    const stage *step = &line->stages->items[i];
    if (step->is_ordered)
      gate_enter(&line->gates[i], ticket, line->may_spin);
    run_stage(line, step, ticket, work, error);
    if (step->is_ordered)
      gate_leave(&line->gates[i]);
  }
}

static int64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

// Small inputs are done before a thread could be started. And a source that takes nearly all of the
// time loses more by changing processors for each piece than the other stages could gain.
static void carry_pieces_alone(pipeline *line, piece *work, bool may_stay_alone) {
  failure error = {0};
  int64_t start = nanoseconds(), after_reading = 0, now;
  do {
    uint64_t ticket = line->next_ticket++;
    fill_piece(line, ticket, work, &error);
    int64_t filled = nanoseconds();
    carry_piece(line, ticket, work, &error);
    now = nanoseconds();
    after_reading += now - filled;
  } while (may_stay_alone && !line->has_ended && after_reading * READING_DOMINATES < now - start);
}

static bool carry_pieces(void *context, unsigned worker, failure *error) {
  pipeline *line = context;
  void *signal_stack = worker ? signals_guard_thread() : NULL;
  piece *work = &line->pieces[worker];
  for (uint64_t ticket; fill_piece(line, ticket = line->next_ticket++, work, error);)
    carry_piece(line, ticket, work, error);
  signals_release_thread(signal_stack);
  return true;
}

bool pipeline_run(const stage_list *stages, piece *pieces, unsigned workers, bool may_stay_alone,
                  failure *error) {
  pipeline line = {.stages = stages,
                   .gates = aligned_alloc(CACHE_LINE, stages->count * sizeof(gate)),
                   .pieces = pieces,
                   .may_spin = workers <= usable_processors(),
                   .failed_ticket = UINT64_MAX,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .error = error};
  if (!line.gates)
    return fail_memory(error);
  for (size_t i = 0; i < stages->count; i++)
    gate_init(&line.gates[i]);
  carry_pieces_alone(&line, &pieces[0], may_stay_alone);
  bool has_run = line.has_ended || crew_run(workers, carry_pieces, &line, error);
  free(line.gates);
  return has_run && line.failed_ticket == UINT64_MAX;
}
