// Tells the paths that keep making calls slow from those that a stall happened to strike.
#ifndef TAIL_CHANCE_H
#define TAIL_CHANCE_H

#include "compare.h"

// Sets each path's `is_rare` and `stands_out`. True if one that stands out leads in several calls.
bool weigh_leads(comparison *result);

// Whether the ranked causes, and the calls set apart from them, fail to explain the tail.
bool is_scattered(const comparison *result, const comparison *one_offs);

#endif
