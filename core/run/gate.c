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

void gate_init(gate *door) {
  *door = (gate){.lock = PTHREAD_MUTEX_INITIALIZER, .has_moved = PTHREAD_COND_INITIALIZER};
}

void gate_enter(gate *door, uint64_t ticket, bool may_spin) {
  for (unsigned spins = may_spin ? SPINS : 1; spins; spins--) {
    if (atomic_load_explicit(&door->serving, memory_order_acquire) == ticket)
      return;
    relax();
  }
  pthread_mutex_lock(&door->lock);
  door->sleepers++;
  while (door->serving != ticket)
    pthread_cond_wait(&door->has_moved, &door->lock);
  door->sleepers--;
  pthread_mutex_unlock(&door->lock);
}

void gate_leave(gate *door) {
  door->serving++;
  if (door->sleepers == 0)
    return;
  pthread_mutex_lock(&door->lock);
  pthread_cond_broadcast(&door->has_moved);
  pthread_mutex_unlock(&door->lock);
}
