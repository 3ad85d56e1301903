#include "run/pipeline.h"

#include "base/clock.h"
#include "base/crew.h"
#include "base/signals.h"
#include "run/gate.h"

enum { READING_DOMINATES = 4 }; // if all else takes less than one part in this many
enum { WORTH_A_THREAD_NANOSECONDS = 400000 };

struct pipeline {
  const stage_list *stages;
  struct gate *gates;
  crew_settings crew;
  bool may_spin;
  bool has_ended; // behind the first gate
  _Atomic uint64_t next_ticket;
  _Atomic uint64_t failed_ticket;
  pthread_mutex_t lock; // of `error`
  failure *error;
};

// One piece's way through one gate.
typedef struct passage {
  struct turn turn; // first, so that the turn leads back here
  const struct pipeline *pipeline;
  struct gate *gate;
  uint64_t ticket;
  enum { BEFORE_GATE, IN_GATE, BEHIND_GATE } place;
  uint64_t entered; // on the thread's processor clock
} passage;

static void take_turn(struct turn *turn) {
  passage *way = (passage *)turn;
  if (way->place != BEFORE_GATE)
    return;
  gate_enter(way->gate, way->ticket, way->pipeline->may_spin);
  way->place = IN_GATE;
  if (way->pipeline->crew.time_in_order)
    way->entered = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
}

static void end_turn(struct turn *turn) {
  passage *way = (passage *)turn;
  take_turn(turn);
  if (way->place != IN_GATE)
    return;
  if (way->pipeline->crew.time_in_order)
    *way->pipeline->crew.time_in_order += nanoseconds_on(CLOCK_THREAD_CPUTIME_ID) - way->entered;
  way->place = BEHIND_GATE;
  gate_leave(way->gate);
}

static passage passage_through(const struct pipeline *pipeline, size_t gate, uint64_t ticket) {
  return (passage){{take_turn, end_turn}, pipeline, &pipeline->gates[gate], ticket, BEFORE_GATE, 0};
}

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
  passage way = passage_through(pipeline, 0, ticket);
  take_turn(&way.turn);
  bool has_piece = !pipeline->has_ended;
  if (has_piece) {
    run_stage(pipeline, &pipeline->stages->items[0], ticket, piece, error);
    pipeline->has_ended = piece->is_last || pipeline->failed_ticket != UINT64_MAX;
  }
  end_turn(&way.turn);
  return has_piece;
}

static void carry_piece(struct pipeline *pipeline, uint64_t ticket, struct piece *piece,
                        failure *error) {
  for (size_t i = 1; i < pipeline->stages->count; i++) {
    const stage *step = &pipeline->stages->items[i];
    passage way = passage_through(pipeline, i, ticket);
    if (step->order == IN_ORDER)
      take_turn(&way.turn);
    piece->turn = step->order == IN_ORDER_ON_REQUEST ? &way.turn : NULL;
    run_stage(pipeline, step, ticket, piece, error);
    piece->turn = NULL;
    if (step->order != IN_ANY_ORDER)
      end_turn(&way.turn);
  }
}

// Small inputs are done before the threads could be started. And a source that takes nearly all of
// the time loses more by changing processors for each piece than the other stages could gain.
static void carry_pieces_alone(struct pipeline *pipeline) {
  const crew_settings *crew = &pipeline->crew;
  failure error = {0};
  uint64_t start = monotonic_nanoseconds(), after_reading = 0, elapsed;
  do {
    uint64_t ticket = pipeline->next_ticket++;
    fill_piece(pipeline, ticket, crew->pieces, &error);
    uint64_t filled = monotonic_nanoseconds();
    carry_piece(pipeline, ticket, crew->pieces, &error);
    elapsed = monotonic_nanoseconds() - start;
    after_reading += start + elapsed - filled;
  } while (crew->may_stay_alone && !pipeline->has_ended &&
           (after_reading * READING_DOMINATES < elapsed || elapsed < WORTH_A_THREAD_NANOSECONDS));
}

typedef struct carrier {
  struct pipeline *pipeline;
  unsigned worker;
} carrier;

// Each worker starts the next once it has a piece, so a short input costs few threads. One that
// cannot be started is not missed.
static void *carry_pieces(void *context) {
  const carrier *self = context;
  struct pipeline *pipeline = self->pipeline;
  void *signal_stack = self->worker ? signals_guard_thread() : NULL;
  struct piece *piece = &pipeline->crew.pieces[self->worker];
  carrier next = {pipeline, self->worker + 1};
  pthread_t thread;
  bool may_start = next.worker < pipeline->crew.workers, has_started = false;
  failure error = {0};
  for (uint64_t ticket; fill_piece(pipeline, ticket = pipeline->next_ticket++, piece, &error);) {
    if (may_start && !piece->is_last)
      has_started = pthread_create(&thread, NULL, carry_pieces, &next) == 0;
    may_start = false;
    carry_piece(pipeline, ticket, piece, &error);
  }
  if (has_started)
    pthread_join(thread, NULL);
  signals_release_thread(signal_stack);
  return NULL;
}

bool pipeline_run(const stage_list *stages, crew_settings crew, failure *error) {
  struct pipeline pipeline = {.stages = stages,
                              .gates =
                                  aligned_alloc(CACHE_LINE, stages->count * sizeof(struct gate)),
                              .crew = crew,
                              .may_spin = crew.workers <= usable_processors(),
                              .failed_ticket = UINT64_MAX,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .error = error};
  if (!pipeline.gates)
    return fail_memory(error);
  for (size_t i = 0; i < stages->count; i++)
    gate_init(&pipeline.gates[i]);
  carry_pieces_alone(&pipeline);
  if (!pipeline.has_ended)
    carry_pieces(&(carrier){&pipeline, 0});
  free(pipeline.gates);
  return pipeline.failed_ticket == UINT64_MAX;
}
