#include "base/crew.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

typedef struct member {
  pthread_t thread;
  bool has_thread;
  crew_task task;
  void *context;
  unsigned number;
  bool has_succeeded;
  failure error;
} member;

static void *work(void *argument) {
  member *self = argument;
  self->has_succeeded = self->task(self->context, self->number, &self->error);
  return NULL;
}

bool crew_run(unsigned workers, crew_task task, void *context, failure *error) {
  member *crew = calloc(workers, sizeof *crew);
  if (!crew)
    return fail_memory(error);
  for (unsigned i = 0; i < workers; i++) {
    crew[i].task = task;
    crew[i].context = context;
    crew[i].number = i;
    crew[i].has_thread = i > 0 && pthread_create(&crew[i].thread, NULL, work, &crew[i]) == 0;
  }
  bool has_succeeded = true;
  for (unsigned i = 0; i < workers; i++) {
    if (crew[i].has_thread)
      pthread_join(crew[i].thread, NULL);
    else
      work(&crew[i]);
    if (!crew[i].has_succeeded)
      has_succeeded = fail(error, "%s", crew[i].error.text);
  }
  free(crew);
  return has_succeeded;
}

unsigned usable_processors(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}
