/* `burst` causes a hundred times the page faults of `trickle`, in a fraction of the time. */
#include <sys/mman.h>

enum { PAGE = 4096, FEW = 200, MANY = 20000 };

static volatile char *pages(long count) {
  char *start = mmap(0, count * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(start, count * PAGE, MADV_NOHUGEPAGE);
  return start;
}

__attribute__((noinline)) void trickle(void) {
  volatile char *memory = pages(FEW);
  for (long i = 0; i < FEW; i++)
    for (int pause = 0; pause < 2000000; pause++)
      memory[i * PAGE] = 1;
}

__attribute__((noinline)) void burst(void) {
  volatile char *memory = pages(MANY);
  for (long i = 0; i < MANY; i++)
    memory[i * PAGE] = 1;
}

int main(void) {
  trickle();
  burst();
  return 0;
}
