#include "run/pipeline.h"

#include "base/clock.h"
#include "base/crew.h"
#include "base/signals.h"
#include "run/gate.h"

enum { READING_DOMINATES = 10 }; // if all else takes less than one part in this many

struct pipeline {
  const stage_list *stages;
  struct gate *gates;
  struct piece *pieces;
  bool may_spin;
  bool has_ended; // behind the first gate
  _Atomic uint64_t next_ticket;
  _Atomic uint64_t failed_ticket;
  pthread_mutex_t lock; // of `error`
  failure *error;
};

static void run_stage(struct pipeline *pipeline, const stage *step, uint64_t ticket,
                      struct piece *piece, failure *error) {
  if (ticket >= pipeline->failed_ticket || step->run(step->context, piece, error))
    return;
  pthread_mutex_lock(&pipeline->lock);
  if (ticket < pipeline->failed_ticket) {
    pipeline->failed_ticket = ticket;
    *pipeline->error = *error;
  }
  pthread_mutex_unlock(&pipeline->lock);
}

// False if there was no piece left to take.
static bool fill_piece(struct pipeline *pipeline, uint64_t ticket, struct piece *piece,
                       failure *error) {
  piece_clear(piece);
  gate_enter(&pipeline->gates[0], ticket, pipeline->may_spin);
  bool has_piece = !pipeline->has_ended;
  if (has_piece) {
    run_stage(pipeline, &pipeline->stages->items[0], ticket, piece, error);
    pipeline->has_ended = piece->is_last || pipeline->failed_ticket != UINT64_MAX;
  }
  gate_leave(&pipeline->gates[0]);
  return has_piece;
}

static void carry_piece(struct pipeline *pipeline, uint64_t ticket, struct piece *piece,
                        failure *error) {
  for (size_t i = 1; i < pipeline->stages->count; i++) {
    const stage *step = &pipeline->stages->items[i];
    if (step->is_ordered)
      gate_enter(&pipeline->gates[i], ticket, pipeline->may_spin);
    run_stage(pipeline, step, ticket, piece, error);
    if (step->is_ordered)
      gate_leave(&pipeline->gates[i]);
  }
}

// Small inputs are done before a thread could be started. And a source that takes nearly all of the
// time loses more by changing processors for each piece than the other stages could gain.
static void carry_pieces_alone(struct pipeline *pipeline, struct piece *piece,
                               bool may_stay_alone) {
  failure error = {0};
  uint64_t start = monotonic_nanoseconds(), after_reading = 0, now;
  do {
    uint64_t ticket = pipeline->next_ticket++;
    fill_piece(pipeline, ticket, piece, &error);
    uint64_t filled = monotonic_nanoseconds();
    carry_piece(pipeline, ticket, piece, &error);
    now = monotonic_nanoseconds();
    after_reading += now - filled;
  } while (may_stay_alone && !pipeline->has_ended &&
           after_reading * READING_DOMINATES < now - start);
}

static bool carry_pieces(void *context, unsigned worker, failure *error) {
  struct pipeline *pipeline = context;
  void *signal_stack = worker ? signals_guard_thread() : NULL;
  struct piece *piece = &pipeline->pieces[worker];
  for (uint64_t ticket; fill_piece(pipeline, ticket = pipeline->next_ticket++, piece, error);)
    carry_piece(pipeline, ticket, piece, error);
  signals_release_thread(signal_stack);
  return true;
}

bool pipeline_run(const stage_list *stages, struct piece *pieces, unsigned workers,
                  bool may_stay_alone, failure *error) {
  struct pipeline pipeline = {.stages = stages,
                              .gates =
                                  aligned_alloc(CACHE_LINE, stages->count * sizeof(struct gate)),
                              .pieces = pieces,
                              .may_spin = workers <= usable_processors(),
                              .failed_ticket = UINT64_MAX,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .error = error};
  if (!pipeline.gates)
    return fail_memory(error);
  for (size_t i = 0; i < stages->count; i++)
    gate_init(&pipeline.gates[i]);
  carry_pieces_alone(&pipeline, &pieces[0], may_stay_alone);
  bool has_run = pipeline.has_ended || crew_run(workers, carry_pieces, &pipeline, error);
  free(pipeline.gates);
  return has_run && pipeline.failed_ticket == UINT64_MAX;
}
