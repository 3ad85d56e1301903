/* Lets numbered tickets through one at a time, in order from 0. */
#ifndef RUN_GATE_H
#define RUN_GATE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { CACHE_LINE = 64, GATE_BELLS = 64 };

struct gate {
  _Alignas(CACHE_LINE) _Atomic uint64_t serving;
  atomic_uint sleepers;
  pthread_mutex_t lock;
  pthread_cond_t bells[GATE_BELLS]; /* by ticket, so that only the next one is woken */
};

void gate_init(struct gate *gate);
/* Spinning pays only while each worker has a processor to itself. */
void gate_enter(struct gate *gate, uint64_t ticket, bool may_spin);
void gate_leave(struct gate *gate);

#endif
