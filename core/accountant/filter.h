/* The host's filters: threads, a time window, and names. One thread at a time may ask about
 * threads, and one about functions and records. */
#ifndef ACCOUNTANT_FILTER_H
#define ACCOUNTANT_FILTER_H

#include "accountant/pairing.h"
#include "accountant/threads.h"

#include <xhost/options.h>

typedef struct filter_options {
  xh_array threads; /* each of these arrays is of xh_string */
  xh_array include;
  xh_array exclude;
  xh_array root;
  xh_time from;
  xh_time to;
} filter_options;

typedef struct filter filter;

filter *filter_create(const filter_options *options, symbols *names, thread_table *threads,
                      failure *error);
void filter_destroy(filter *rules);

bool filter_has_threads(const filter *rules);
bool filter_has_names(const filter *rules);
bool filter_has_window(const filter *rules);

bool filter_keeps_thread(filter *rules, uint32_t thread);

/* Bits of a verdict. */
enum {
  FUNCTION_IS_SHOWN = 1, /* else its frames are left out, and its self time goes to its caller */
  FUNCTION_IS_ROOT = 2,  /* only what runs in such a call counts; without --root, all are */
};

unsigned filter_verdict(filter *rules, uint32_t function);

/* Both ends are included, and in the ticks of the input being read. */
typedef struct time_window {
  uint64_t from;
  uint64_t to;
} time_window;

void filter_set_window(filter *rules, time_window window);
time_window filter_window(const filter *rules);

/* Drops the records of other threads. */
void filter_threads(filter *rules, record_list *records);
/* Applies names and the window to balanced records, and appends balanced records to `kept`. */
bool filter_records(filter *rules, const record_list *records, record_list *kept, failure *error);

/* Warns of filters that matched nothing. */
void filter_warn_of_unused(const filter *rules);

#endif
