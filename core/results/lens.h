/* The one rule by which the stacks of an input become the stacks of the results: the filters by
 * name, --where and --by. Calls, samples and ready trees all go down their stacks through
 * lens_enter. One thread at a time may use it, and another the filter's verdicts on threads. */
#ifndef RESULTS_LENS_H
#define RESULTS_LENS_H

#include "base/limits.h"
#include "results/conditions.h"
#include "results/filter.h"
#include "results/groups.h"

typedef struct lens_options {
  filter_options filters;
  xh_array by; /* of xh_string, as is the next */
  xh_array where;
} lens_options;

struct lens {
  struct filter *filter;
  key_reader keys;
  condition_list conditions;
  group_table groups;
};

/* What the levels so far mean for the next. Zero it above a stack's first. */
typedef struct descent {
  uint32_t frame; /* the innermost that is shown, or 0 */
  bool is_under_root;
  bool is_chosen; /* by --where. Set it at the start for a sample that lens_keeps_sample keeps. */
} descent;

/* The frames that one level adds, outermost first. With none, it is part of `descent.frame`. */
typedef struct new_frames {
  uint32_t count;
  uint32_t outer_count; /* the first are those of a stack's owner */
  uint32_t frames[MAX_KEYS + 1];
} new_frames;

/* Also refuses keys that one of the trace's inputs cannot have. */
bool lens_init(struct lens *lens, const lens_options *options, key_reader keys, failure *error);
/* Also safe on a zeroed lens. */
void lens_deinit(struct lens *lens);

/* Whether any stack may come out changed. */
bool lens_is_active(const struct lens *lens);
/* Whether --by or --where has the key. */
bool lens_uses(const struct lens *lens, xh_key kind);

/* A sample is chosen as a whole, by its innermost level. */
bool lens_keeps_sample(struct lens *lens, const struct site *innermost);
bool lens_enter(struct lens *lens, descent *state, const struct site *site, new_frames *added,
                failure *error);
/* Whether an event that is no call is kept, where the stack has come to `state`. */
bool lens_keeps_events(const struct lens *lens, descent state);

/* After threads_finish. With `has_read_all`, says what matched nothing. */
bool lens_finish(struct lens *lens, bool has_read_all, failure *error);

#endif
