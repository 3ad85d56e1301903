#include "run/gate.h"

// About as long as a stage takes for a piece. Sleeping and waking would take longer than that.
enum { SPINS = 4000 };

static inline void relax(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("isb");
#endif
}

void gate_init(struct gate *gate) {
  *gate = (struct gate){.lock = PTHREAD_MUTEX_INITIALIZER};
  for (size_t i = 0; i < GATE_BELLS; i++)
    pthread_cond_init(&gate->bells[i], NULL);
}

void gate_enter(struct gate *gate, uint64_t ticket, bool may_spin) {
  for (unsigned spins = may_spin ? SPINS : 1; spins; spins--) {
    if (atomic_load_explicit(&gate->serving, memory_order_acquire) == ticket)
      return;
    relax();
  }
  pthread_mutex_lock(&gate->lock);
  gate->sleepers++;
  while (gate->serving != ticket)
    pthread_cond_wait(&gate->bells[ticket % GATE_BELLS], &gate->lock);
  gate->sleepers--;
  pthread_mutex_unlock(&gate->lock);
}

void gate_leave(struct gate *gate) {
  uint64_t next = ++gate->serving;
  if (gate->sleepers == 0)
    return;
  pthread_mutex_lock(&gate->lock);
  pthread_mutex_unlock(&gate->lock); // a sleeper that saw the old number is waiting by now
  pthread_cond_broadcast(&gate->bells[next % GATE_BELLS]);
}
