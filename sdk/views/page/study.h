// What one scan of the store finds out about a function's whole calls.
#ifndef XHOST_VIEWS_PAGE_STUDY_H
#define XHOST_VIEWS_PAGE_STUDY_H

#include "parts.h"

enum { HEAT_COLUMNS = 48, LISTED_SLOW_CALLS = 10 };

typedef struct counted_calls {
  uint64_t count;
  stored_call example;
} counted_calls;

struct study {
  uint32_t function;
  uint64_t count;
  uint64_t outermost_count;
  counted_calls *cells;      // by bucket and then column, each with its longest call
  stored_call ranked[RANKS]; // the first call with each rank's duration

  // The stats have those durations for a whole run. For a part of it, all are counted.
  uint64_t rank_durations[RANKS];
  unsigned missing_ranks; // a bit for each
  bool counts_durations;
  xh_map duration_numbers;
  XH_VECTOR(counted_calls) durations; // each with its first call; ascending in the end

  // The tail is explained from at most `most_replayed` calls with all that runs below them.
  size_t most_replayed;
  stored_calls slowest; // a tenth as many, and at least those listed; the slowest first in the end
  uint64_t least_slow;
  stored_calls drawn; // the outermost calls whose hash has none of the bits in `drawn_mask`
  uint64_t drawn_mask;
};

// Set each study's `function`, and zero the rest. `budget` is how many calls may be replayed for
// each.
bool xh_page_study(xh_page *page, xh_store_window window, struct study *studies, size_t count,
                   uint64_t budget);
void xh_page_study_deinit(struct study *study);
int xh_page_compare_places(xh_store_place left, xh_store_place right);

// The member "tails".
bool xh_page_put_tails(xh_output *out, xh_page *page, const struct study *study, uint64_t budget);

#endif
