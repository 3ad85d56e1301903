/* The program that the built-in input of --check-plugin pretends to have traced. It is never run:
 * it only lends its symbols, addresses and debug data. */
#define TRACED __attribute__((noinline, visibility("default")))

TRACED unsigned checksum(unsigned seed);
TRACED unsigned parse(unsigned depth);
TRACED unsigned rehash(unsigned size);
TRACED unsigned request(unsigned id);
TRACED unsigned serve(unsigned count);

static inline unsigned mix(unsigned hash, unsigned word) {
  hash ^= word;
  return hash * 16777619u;
}

unsigned checksum(unsigned seed) {
  unsigned hash = seed;
  for (unsigned i = 0; i < seed; i++)
    hash = mix(hash, i);
  return hash;
}

unsigned parse(unsigned depth) { return depth ? mix(parse(depth - 1), depth) : checksum(64); }

unsigned rehash(unsigned size) { return checksum(size) ^ checksum(size * 2); }

unsigned request(unsigned id) { return parse(id % 3) + (id % 100 ? 0 : rehash(id)); }

unsigned serve(unsigned count) {
  unsigned total = 0;
  while (count--)
    total += request(count);
  return total;
}
