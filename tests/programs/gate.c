/* A toy service for the gate. One request in 25 misses the cache, and those set its p99.
 * -DTWICE runs the query twice. -DSLOW_MISS makes a request that misses half as long again. */
#include <stdlib.h>
#define F __attribute__((noinline))
#define SPIN(n)                                                                                    \
  do {                                                                                             \
    for (long i_ = 0; i_ < (n); i_++)                                                              \
      sink += i_;                                                                                  \
  } while (0)
#ifdef SLOW_MISS
#define MISS 306000
#else
#define MISS 200000
#endif
static volatile long sink;
F void parse(void) { SPIN(1000); }
F void query(void) { SPIN(3000); }
F void reply(void) { SPIN(1000); }
F void lookup(int id) {
  SPIN(1000);
  SPIN(id % 25 ? 0 : MISS);
}
F void request(int id) {
  parse();
  lookup(id);
  query();
#ifdef TWICE
  query();
#endif
  reply();
}
int main(int c, char **v) {
  for (int i = 0, n = c > 1 ? atoi(v[1]) : 0; i < n; i++)
    request(i);
  return 0;
}
