/* Passes on the contents of one profile, about a batch at a time. */
#ifndef SPEEDSCOPE_READING_H
#define SPEEDSCOPE_READING_H

#include "document.h"

/* Zero it. */
typedef struct profile_reading {
  document file;
  const profile *current; /* NULL between profiles */
  uint32_t thread;
  uint32_t metric;     /* XH_NONE for numbers of samples, and for calls */
  bool has_rounded;    /* a count with decimals */
  json_reader items;   /* its events or samples */
  json_reader weights; /* beside the samples */
  XH_VECTOR(xh_frame) frames;
} profile_reading;

/* Each is XH_OK, XH_DONE at the profile's end, or XH_FAILED. */
int32_t pass_samples(profile_reading *reading);
int32_t pass_records(profile_reading *reading);
/* For events that stand for sums, and not for single calls. */
int32_t pass_tree(profile_reading *reading, bool is_sampled);

#endif
