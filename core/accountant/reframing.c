#include "accountant/reframing.h"

typedef enum window_phase { BEFORE_WINDOW, IN_WINDOW, AFTER_WINDOW } window_phase;

// A running call of the input.
typedef struct level {
  descent state;
  uint32_t frames_below; // how many shown frames its callers have
} level;

typedef struct reframed_thread {
  XH_VECTOR(level) levels;
  index_list frames; // the shown ones, of which the first are the outer frames
  uint32_t outer_count;
  uint16_t cpu;
  window_phase phase;
} reframed_thread;

// One record on its way.
struct step {
  struct reframer *reframer;
  reframed_thread *thread;
  const xh_record *record;
  stack_owner owner;
  struct piece *piece;
};

void reframer_begin_input(struct reframer *reframer, time_window window) {
  reframer->window = window;
  for (size_t i = 0; i < reframer->threads.count; i++)
    reframer->threads.items[i].phase = BEFORE_WINDOW;
}

void reframer_deinit(struct reframer *reframer) {
  for (size_t i = 0; i < reframer->threads.count; i++) {
    free(reframer->threads.items[i].levels.items);
    free(reframer->threads.items[i].frames.items);
  }
  free(reframer->threads.items);
}

// An outer frame is no call, and only sums up those inside it, so it is never partial or unwound.
static bool put_record(const struct step *step, xh_record record, size_t frame) {
  const reframed_thread *thread = step->thread;
  record.function = thread->frames.items[frame];
  if (frame < thread->outer_count) {
    record.kind = (uint8_t)(xh_is_entry(&record) ? XH_RECORD_ENTRY : XH_RECORD_EXIT);
    record.detail = 0;
    record.flags = 0;
  }
  return thread->phase != IN_WINDOW || XH_PUSH(step->piece->records, record);
}

// Supplies the entries, or the exits, of all shown frames.
static bool clip(const struct step *step, uint8_t kind, uint64_t time) {
  xh_record edge = *step->record;
  edge = (xh_record){time, edge.place, 0, edge.thread, 0, edge.cpu, kind, XH_CALL_CLIPPED};
  size_t height = step->thread->frames.count;
  for (size_t i = 0; i < height; i++)
    if (!put_record(step, edge, kind == XH_RECORD_ENTRY ? i : height - 1 - i))
      return false;
  return true;
}

static bool cross_edges(const struct step *step) {
  time_window window = step->reframer->window;
  reframed_thread *thread = step->thread;
  if (thread->phase == BEFORE_WINDOW && step->record->time >= window.from) {
    thread->phase = IN_WINDOW;
    if (!clip(step, XH_RECORD_ENTRY, window.from))
      return false;
  }
  if (thread->phase != IN_WINDOW || step->record->time <= window.to)
    return true;
  bool is_clipped = clip(step, XH_RECORD_EXIT, window.to);
  thread->phase = AFTER_WINDOW;
  return is_clipped;
}

// By CPU, the calls of a thread that moves are cut where its records first show that.
static bool change_cpu(const struct step *step, failure *error) {
  group_table *groups = &step->reframer->lens->groups;
  reframed_thread *thread = step->thread;
  thread->cpu = step->record->cpu;
  if (!groups_have_key(groups, XH_KEY_CPU) || thread->frames.count == 0)
    return true;
  if (!clip(step, XH_RECORD_EXIT, step->record->time))
    return fail_memory(error);
  for (size_t i = 0; i < groups->outer.count; i++)
    if (!(thread->frames.items[i] =
              groups_outer_frame(groups, &groups->outer.items[i], &step->owner, error)))
      return false;
  return clip(step, XH_RECORD_ENTRY, step->record->time) || fail_memory(error);
}

static descent state_of(const reframed_thread *thread) {
  return thread->levels.count ? thread->levels.items[thread->levels.count - 1].state : (descent){0};
}

static bool enter(const struct step *step, failure *error) {
  reframed_thread *thread = step->thread;
  level entered = {state_of(thread), (uint32_t)thread->frames.count};
  struct site site = {.owner = &step->owner,
                      .frame = {.function = step->record->function},
                      .values = piece_values_of(step->piece, step->record)};
  new_frames added;
  if (!lens_enter(step->reframer->lens, &entered.state, &site, &added, error))
    return false;
  if (thread->frames.count == 0)
    thread->outer_count = added.outer_count;
  bool has_room = XH_PUSH(thread->levels, entered);
  for (uint32_t i = 0; has_room && i < added.count; i++)
    has_room = XH_PUSH(thread->frames, added.frames[i]) &&
               put_record(step, *step->record, thread->frames.count - 1);
  return has_room || fail_memory(error);
}

static bool leave(const struct step *step) {
  reframed_thread *thread = step->thread;
  size_t below =
      thread->levels.count ? thread->levels.items[--thread->levels.count].frames_below : 0;
  for (; thread->frames.count > below; thread->frames.count--)
    if (!put_record(step, *step->record, thread->frames.count - 1))
      return false;
  return true;
}

static bool pass_event(const struct step *step) {
  return step->thread->phase != IN_WINDOW ||
         !lens_keeps_events(step->reframer->lens, state_of(step->thread)) ||
         XH_PUSH(step->piece->records, *step->record);
}

static bool take_record(const struct step *step, failure *error) {
  const xh_record *record = step->record;
  if (!cross_edges(step))
    return fail_memory(error);
  bool is_supplied = record->flags & XH_CALL_OPEN;
  if (record->cpu != step->thread->cpu && !is_supplied && !change_cpu(step, error))
    return false;
  if (xh_is_entry(record))
    return enter(step, error);
  return (xh_is_exit(record) ? leave(step) : pass_event(step)) || fail_memory(error);
}

bool reframer_take(struct reframer *reframer, struct piece *piece, failure *error) {
  for (size_t i = 0; i < piece->balanced.count; i++) {
    const xh_record *record = &piece->balanced.items[i];
    if (!XH_EXTEND(reframer->threads, (size_t)record->thread + 1))
      return fail_memory(error);
    struct step next = {reframer,
                        &reframer->threads.items[record->thread],
                        record,
                        {piece->input, record->thread, record->cpu, NULL},
                        piece};
    if (!take_record(&next, error))
      return false;
  }
  return true;
}
