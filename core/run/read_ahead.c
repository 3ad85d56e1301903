#include "run/read_ahead.h"

#include "base/signals.h"
#include "input/reader.h"

// Each input that waits holds open files and a tape.
enum { WAITING_FOR_EACH_THREAD = 2, MOST_WAITING = 128 };

typedef struct errand {
  uint32_t input;
  bool is_done;
} errand;

struct read_ahead {
  input_set *set;
  XH_VECTOR(errand) errands;
  XH_VECTOR(pthread_t) threads;
  pthread_mutex_t lock; // of the next two, and of `is_done`
  size_t begun;
  size_t collected;
  pthread_cond_t has_room;
  pthread_cond_t has_finished;
  atomic_bool is_called_off;
};

static void *run_errands(void *context) {
  struct read_ahead *ahead = context;
  void *signal_stack = signals_guard_thread();
  size_t most_waiting =
      xh_least((size_t)ahead->set->settings.workers * WAITING_FOR_EACH_THREAD, MOST_WAITING);
  pthread_mutex_lock(&ahead->lock);
  while (!ahead->is_called_off && ahead->begun < ahead->errands.count) {
    if (ahead->begun >= ahead->collected + most_waiting) {
      pthread_cond_wait(&ahead->has_room, &ahead->lock);
      continue;
    }
    errand *next = &ahead->errands.items[ahead->begun++];
    pthread_mutex_unlock(&ahead->lock);
    reader_read_ahead(ahead->set, next->input, &ahead->is_called_off);
    pthread_mutex_lock(&ahead->lock);
    next->is_done = true;
    pthread_cond_signal(&ahead->has_finished);
  }
  pthread_mutex_unlock(&ahead->lock);
  signals_release_thread(signal_stack);
  return NULL;
}

struct read_ahead *read_ahead_create(input_set *set) {
  struct read_ahead *ahead = set->settings.workers > 1 ? malloc(sizeof *ahead) : NULL;
  if (!ahead)
    return NULL;
  *ahead = (struct read_ahead){.set = set,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .has_room = PTHREAD_COND_INITIALIZER,
                               .has_finished = PTHREAD_COND_INITIALIZER};
  bool has_room = XH_RESERVE(ahead->threads, (size_t)set->settings.workers);
  for (uint32_t i = 0; has_room && i < set->trace.inputs.count; i++)
    has_room = !reader_may_read_ahead(set, i) || XH_PUSH(ahead->errands, (errand){i, false});
  size_t wanted = has_room && ahead->errands.count > 1
                      ? xh_least(ahead->errands.count, set->settings.workers)
                      : 0;
  while (ahead->threads.count < wanted &&
         pthread_create(&ahead->threads.items[ahead->threads.count], NULL, run_errands, ahead) == 0)
    ahead->threads.count++;
  if (ahead->threads.count)
    return ahead;
  read_ahead_destroy(ahead);
  return NULL;
}

void read_ahead_wait(struct read_ahead *ahead, uint32_t input) {
  if (!ahead || ahead->collected == ahead->errands.count ||
      ahead->errands.items[ahead->collected].input != input)
    return;
  pthread_mutex_lock(&ahead->lock);
  while (!ahead->errands.items[ahead->collected].is_done)
    pthread_cond_wait(&ahead->has_finished, &ahead->lock);
  ahead->collected++;
  pthread_cond_broadcast(&ahead->has_room);
  pthread_mutex_unlock(&ahead->lock);
}

void read_ahead_destroy(struct read_ahead *ahead) {
  if (!ahead)
    return;
  pthread_mutex_lock(&ahead->lock);
  ahead->is_called_off = true;
  pthread_cond_broadcast(&ahead->has_room);
  pthread_mutex_unlock(&ahead->lock);
  for (size_t i = 0; i < ahead->threads.count; i++)
    pthread_join(ahead->threads.items[i], NULL);
  free(ahead->errands.items);
  free(ahead->threads.items);
  free(ahead);
}
