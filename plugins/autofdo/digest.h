/* What the binary formats say ahead of the functions: the names in use, and how the counts are
 * spread. */
#ifndef AUTOFDO_DIGEST_H
#define AUTOFDO_DIGEST_H

#include "profile.h"

enum { CUTOFF_COUNT = 16, CUTOFF_SCALE = 1000000 };

/* The shares of all counts that LLVM's and GCC's summaries describe, in 1/CUTOFF_SCALE. */
extern const uint32_t digest_cutoffs[CUTOFF_COUNT];

struct digest {
  indexes names;              /* those of the profile that a file needs */
  xh_map name_numbers;        /* the other way round */
  XH_VECTOR(uint64_t) counts; /* of all lines, highest first */
  uint64_t sum;
  uint64_t largest_count, largest_head;
};

/* The hottest lines that hold some share of all counts. */
typedef struct working_set {
  size_t size;
  uint64_t sum;
  uint64_t least;
} working_set;

/* Fills in a zeroed digest from an arranged profile. False when memory runs out. */
bool digest_profile(struct digest *digest, const profile *all);
void digest_deinit(struct digest *digest);

/* Grows a set, zeroed at first, to `part` in `whole`. Lines with equal counts go in together. */
void working_set_grow(working_set *set, const struct digest *digest, uint64_t part, uint64_t whole);

#endif
