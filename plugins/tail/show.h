#ifndef TAIL_SHOW_H
#define TAIL_SHOW_H

#include "compare.h"

typedef struct findings {
  const profiles *calls;
  const char *function; // its name, or what the user typed if that names several
  double percentile;
  uint64_t top;
  comparison on_cpu;
  comparison one_offs; // the calls set apart from that tail, with the paths that lead in them
  comparison off_cpu;  // of the whole durations, with the off-CPU causes alone
  bool is_scattered;
} findings;

// Both are false when memory runs out.
bool write_text(const findings *found);
bool write_json(const findings *found);

#endif
