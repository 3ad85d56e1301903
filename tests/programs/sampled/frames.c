/* Spends its time below frames that are hard to unwind. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define FRAME __attribute__((noinline))

static volatile long sink;

static inline __attribute__((always_inline)) void grind_step(void) {
  for (long i = 0; i < 10000000; i++)
    sink += i * 7;
}

FRAME static void grind(void) { grind_step(); }

FRAME void grind_all(void) {
  grind();
  sink++;
}

FRAME void handler(int number) {
  grind();
  sink += number;
}

FRAME void interrupted(void) {
  signal(SIGUSR1, handler);
  raise(SIGUSR1);
  sink++;
}

FRAME void realigned(int size) {
  _Alignas(64) volatile char aligned[64];
  volatile char *variable = __builtin_alloca(size);
  aligned[0] = variable[0] = 1;
  grind();
  sink += aligned[0] + variable[0];
}

FRAME void in_vdso(void) {
  struct timespec now;
  for (int i = 0; i < 1000000; i++)
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
}

FRAME void through_plt(const char *text) {
  for (int i = 0; i < 5000000; i++)
    sink += (long)strlen(text + (sink & 1));
}

FRAME void *in_thread(void *unused) {
  grind();
  sink++;
  return unused;
}

int main(int count, char **words) {
  pthread_t thread;
  pthread_create(&thread, 0, in_thread, 0);
  grind_all();
  interrupted();
  realigned(count * 100);
  in_vdso();
  through_plt(words[0]);
  return pthread_join(thread, 0);
}
