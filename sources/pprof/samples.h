/* Passes on a profile's samples. All workers do so at once, each with a chunk of its own. */
#ifndef PPROF_SAMPLES_H
#define PPROF_SAMPLES_H

#include "locations.h"
#include "measures.h"

/* It does not change while samples are decoded. */
typedef struct sample_context {
  profile_tables tables;
  measure_list measures;
  location_frames locations;
  uint32_t no_stack; /* the function of samples without locations */
} sample_context;

/* Zero it. */
typedef struct sample_decoder {
  chunk part;
  xh_message_pool pool;
  xh_map threads; /* by the string of their label */
  XH_VECTOR(xh_frame) frames;
  XH_VECTOR(xh_weight) weights;
  XH_VECTOR(xh_value) values;
} sample_decoder;

/* Passes on those in `part`. False after reporting why. */
bool samples_decode(sample_decoder *decoder, const sample_context *context, const xh_feed *feed);
void sample_decoder_deinit(sample_decoder *decoder);

#endif
