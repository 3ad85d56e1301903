/* The accountant for samples, and the shared ranges. */
#ifndef SAMPLES_SAMPLES_H
#define SAMPLES_SAMPLES_H

#include "accountant/results.h"
#include "run/piece.h"

typedef struct sample_accountant sample_accountant;

/* `results` says what is wanted and how many workers there are, and takes the call tree. */
sample_accountant *samples_create(shared_results *results, symbols *names, filter *rules,
                                  failure *error);
void samples_destroy(sample_accountant *accountant);

/* An ordered stage: drops the samples that the filters exclude, and adds the rest to the tree. */
bool samples_take(sample_accountant *accountant, piece *work, failure *error);
/* A stage that workers run at once: adds to the ranges. */
bool samples_count_ranges(sample_accountant *accountant, piece *work, failure *error);
/* As xh_feed.add_ranges. */
bool samples_add_ranges(sample_accountant *accountant, uint32_t kind, xh_array ranges,
                        failure *error);

/* After results_finish. */
bool samples_finish(sample_accountant *accountant, failure *error);
xh_array samples_ranges(const sample_accountant *accountant, uint32_t kind);

#endif
