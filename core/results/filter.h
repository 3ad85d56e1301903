/* The filters by thread and by name. One thread at a time may ask about threads, and one about
 * functions. */
#ifndef RESULTS_FILTER_H
#define RESULTS_FILTER_H

#include "results/lists.h"
#include "results/threads.h"
#include "symbols/symbols.h"

typedef struct filter_options {
  xh_array threads; /* each of these arrays is of xh_string */
  xh_array include;
  xh_array exclude;
  xh_array root;
} filter_options;

struct filter;

struct filter *filter_create(const filter_options *options, struct symbols *symbols,
                             thread_table *threads, failure *error);
void filter_destroy(struct filter *filter);

bool filter_has_threads(const struct filter *filter);
bool filter_has_names(const struct filter *filter);
bool filter_has_roots(const struct filter *filter);

bool filter_keeps_thread(struct filter *filter, uint32_t thread);
/* Drops the records of other threads. */
void filter_threads(struct filter *filter, record_list *records);

/* Bits of a verdict. */
enum {
  FUNCTION_IS_SHOWN = 1, /* else its frames are left out, and its self time goes to its caller */
  FUNCTION_IS_ROOT = 2,  /* only what runs in such a call counts; without --root, all are */
};

unsigned filter_verdict(struct filter *filter, uint32_t function);

/* Warns of filters that matched nothing. */
void filter_warn_of_unused(const struct filter *filter);

#endif
