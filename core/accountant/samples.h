/* The accountant for samples: it weighs them, and takes their stacks through the lens. */
#ifndef ACCOUNTANT_SAMPLES_H
#define ACCOUNTANT_SAMPLES_H

#include "accountant/frames.h"
#include "accountant/piece.h"
#include "results/results.h"

typedef struct sample_accountant {
  struct results *results;
  time_window window; /* in the ticks of the input being read */
  bool gives_frames;  /* to plugins */
  bool finds_stacks;
  bool uses_lens;
  frame_finder finder;
  index_list shown;        /* the last sample's frames in the results, outermost first */
  frame_list shown_frames; /* the same with their places, if they are given */
} sample_accountant;

/* After results_begin. */
void samples_init(sample_accountant *accountant, struct results *results, bool gives_frames,
                  bool finds_inlined);
/* Also safe on a zeroed accountant. */
void samples_deinit(sample_accountant *accountant);

/* An ordered stage: adds the samples that the filters keep to the results, and leaves in the piece
 * those of them that are of the first metric. */
bool samples_take(sample_accountant *accountant, struct piece *piece, failure *error);
/* A stage that workers run at once. */
bool samples_count_ranges(const sample_accountant *accountant, const struct piece *piece,
                          failure *error);

#endif
