/* Gives the frames that --by tells apart their indexes. To all else each is a function, so stats,
 * trees and plugins need know nothing of keys. Not for two threads at once. */
#ifndef RESULTS_GROUPS_H
#define RESULTS_GROUPS_H

#include "results/keys.h"

typedef XH_VECTOR(struct key) key_list;

/* An outer frame whose name is final only at the end. */
typedef struct late_name {
  uint32_t frame;
  uint32_t thread;
  xh_key kind;
} late_name;

/* Set `reader`, and zero the rest. */
typedef struct group_table {
  key_reader *reader;
  key_list outer; /* each makes a frame, in this order */
  key_list inner; /* together they name the other frames */
  unsigned kinds; /* a bit for each xh_key in the two */

  xh_strings identities;
  XH_VECTOR(uint32_t) frames; /* by identity */
  size_t valued_count;        /* of frames that are named by an argument */
  XH_VECTOR(late_name) late_names;
} group_table;

/* `lists` is of xh_string, each with keys between commas. Without any, the key is `function`. */
bool groups_set_keys(group_table *groups, xh_array lists, failure *error);

static inline bool groups_have_key(const group_table *groups, xh_key kind) {
  return groups->kinds >> kind & 1;
}

/* Each is 0 after a failure. */
uint32_t groups_outer_frame(group_table *groups, struct key *key, const stack_owner *owner,
                            failure *error);
/* XH_NONE if no key names it. */
uint32_t groups_inner_frame(group_table *groups, const struct site *site, failure *error);
/* For a root that no key names. */
uint32_t groups_nameless_frame(group_table *groups, failure *error);

/* After threads_finish. */
bool groups_finish(group_table *groups, failure *error);
void groups_deinit(group_table *groups);

#endif
