/* Toy server: 4 workers, 1 request in 1000 is slow because of rehash().
 * -DV2 plants a regression: checksum() does 60% more work.
 * log_flush() is a decoy: slower than rehash(), but outside any request. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#define F __attribute__((noinline))
#define SPIN(n)                                                                                    \
  do {                                                                                             \
    for (volatile long i_ = 0; i_ < (n); i_++)                                                     \
      ;                                                                                            \
  } while (0)
#ifdef V2
#define CK 4800
#else
#define CK 3000
#endif
static int nreq = 10000;
F void checksum(void) { SPIN(CK); }
F void copy_buf(int n) { SPIN(n); }
F void parse(void) {
  copy_buf(500);
  checksum();
  SPIN(1000);
}
F void rehash(void) { SPIN(300000); }
F void cache_lookup(int id) {
  SPIN(1000);
  if (id % 1000 == 999)
    rehash();
}
F void render(int d) {
  SPIN(500);
  if (d)
    render(d - 1);
  else
    copy_buf(1500);
}
F void handle_request(int id) {
  parse();
  cache_lookup(id);
  render(2);
}
F void log_flush(void) { copy_buf(900000); }
F void *worker(void *a) {
  for (int i = 0; i < nreq; i++) {
    handle_request(i);
    if (i % 2500 == 0)
      log_flush();
  }
  return a;
}
int main(int c, char **v) {
  pthread_t t[4];
  int n = c > 2 ? atoi(v[2]) : 4;
  if (c > 1)
    nreq = atoi(v[1]);
  if (n > 4)
    n = 4;
  for (int i = 0; i < n; i++)
    pthread_create(t + i, 0, worker, 0);
  for (int i = 0; i < n; i++)
    pthread_join(t[i], 0);
  return 0;
}
