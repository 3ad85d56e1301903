#include "samples/samples.h"

struct sample_accountant {
  shared_results *results;
};

sample_accountant *samples_create(shared_results *results, symbols *names, filter *rules,
                                  failure *error) {
  (void)names, (void)rules;
  sample_accountant *accountant = calloc(1, sizeof *accountant);
  if (accountant)
    accountant->results = results;
  else
    (void)fail_memory(error);
  return accountant;
}

void samples_destroy(sample_accountant *accountant) { free(accountant); }

bool samples_take(sample_accountant *accountant, piece *work, failure *error) {
  (void)accountant, (void)work;
  return fail(error, "samples are not accounted for yet");
}

bool samples_count_ranges(sample_accountant *accountant, piece *work, failure *error) {
  return samples_take(accountant, work, error);
}

bool samples_add_ranges(sample_accountant *accountant, uint32_t kind, xh_array ranges,
                        failure *error) {
  (void)kind, (void)ranges;
  return samples_take(accountant, NULL, error);
}

bool samples_finish(sample_accountant *accountant, failure *error) {
  return !(accountant->results->wants & XH_WANT_RANGES) || samples_take(accountant, NULL, error);
}

xh_array samples_ranges(const sample_accountant *accountant, uint32_t kind) {
  (void)accountant, (void)kind;
  return xh_array_of(NULL, 0, sizeof(xh_range));
}
