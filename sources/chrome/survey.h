/* Looks ahead for what `open` must say: whether the file's samples are read, and what they measure.
 */
#ifndef CHROME_SURVEY_H
#define CHROME_SURVEY_H

#include "kinds.h"

/* A zeroed survey is empty. */
struct survey {
  bool has_lasting_call;
  bool has_profile;
  bool has_cpus;
  xh_strings sample_names;
};

/* With `stops_at_call` it reads no further than to the first call that takes time, which nearly
 * always lies in the probe's head. False after reporting why. */
bool survey_file(struct survey *survey, const xh_feed *feed, bool stops_at_call);

#endif
