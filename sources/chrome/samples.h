/* Reads "samples" with "stackFrames", and the events that hold V8's profiles. */
#ifndef CHROME_SAMPLES_H
#define CHROME_SAMPLES_H

#include "survey.h"

#include <xhost/formats/v8_profile.h>

/* It must not be moved. */
typedef struct sample_reader {
  struct survey survey;
  uint32_t profile_metric;
  XH_VECTOR(uint32_t) metrics; // by the number of a sample's name
  xh_node_samples set;
  xh_strings profile_keys;
  XH_VECTOR(xh_v8_profile) profiles;
} sample_reader;

/* Those that return a bool are false after reporting why. */

/* Adds the metrics that `survey` has found. */
bool samples_open(sample_reader *reader, const xh_feed *feed, xh_format *format);
/* For ITEM_SAMPLE, ITEM_FRAME and ITEM_PROFILE, once `set.threads` is set. */
bool samples_take(sample_reader *reader, item_kind kind, members *found);
/* After this, `set` can be passed on. */
bool samples_finish(sample_reader *reader);
void samples_deinit(sample_reader *reader);

#endif
