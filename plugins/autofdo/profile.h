/* A source-level profile: functions, the calls that were inlined into them, and counts by place. A
 * zeroed profile is empty. */
#ifndef AUTOFDO_PROFILE_H
#define AUTOFDO_PROFILE_H

#include <xhost/kit/strings.h>

/* A function, or one inlined call. */
typedef struct instance {
  uint64_t total;    /* of the counts of its bytes, with those of what it inlined */
  uint64_t head;     /* how often a function was entered */
  uint64_t checksum; /* of its function's control flow, in a profile of probes */
  uint32_t name;     /* a number in profile.names */
  uint32_t site;     /* the position of its call; XH_NONE for a function */
  /* From profile_arrange: */
  uint32_t depth;
  uint32_t first_line, line_count; /* in profile.lines */
  uint32_t first_call, call_count; /* in profile.calls */
} instance;

/* A place in the source of one instance. */
typedef struct position {
  uint64_t count;
  uint64_t weight; /* the sum over its bytes */
  uint32_t owner;  /* an instance */
  uint32_t offset; /* in lines, from the function's declaration; or a probe's number */
  uint32_t discriminator;
  uint32_t line;
  bool has_code; /* or it is only the place of an inlined call */
  const char *file;
  uint32_t first_target, target_count; /* from profile_arrange */
} position;

typedef struct call_target {
  uint64_t count;
  uint32_t site;
  uint32_t name;
  const char *text; /* of the name */
} call_target;

typedef XH_VECTOR(uint32_t) indexes;

typedef struct profile {
  bool has_probes;
  bool is_flow_sensitive;
  xh_strings names;
  XH_VECTOR(instance) instances;
  XH_VECTOR(position) positions;
  XH_VECTOR(call_target) targets;
  xh_map location_numbers, position_numbers, instance_numbers, target_numbers;
  /* From profile_arrange: */
  indexes lines;    /* the positions that have code, by instance */
  indexes calls;    /* the instances, by the one that they are in; the functions come last */
  indexes preorder; /* the instances: each before what it inlined, the hottest function first */
  uint32_t function_count;
} profile;

/* Each finds or adds one, and is XH_NONE when memory runs out. */
uint32_t profile_instance(profile *all, uint32_t site, uint32_t name);
uint32_t profile_position(profile *all, uint32_t owner, uint32_t offset, uint32_t discriminator);

/* Each is false when memory runs out. */
bool profile_add_target(profile *all, uint32_t site, uint32_t name, uint64_t count);
/* Once, after the last addition. Within one source line the order is by discriminator, or else
 * hottest last: GCC 12 ignores discriminators, and keeps the last record that it reads. */
bool profile_arrange(profile *all, bool puts_hottest_last);
/* After profile_arrange: a position ran at least as often as it made calls. */
void profile_raise_to_calls(profile *all);
void profile_deinit(profile *all);

static inline const char *profile_name(const profile *all, uint32_t name) {
  return all->names.texts.items[name].bytes;
}

static inline const position *profile_line(const profile *all, size_t index) {
  return &all->positions.items[all->lines.items[index]];
}

static inline const instance *profile_body(const profile *all, size_t index) {
  return &all->instances.items[all->preorder.items[index]];
}

/* The instance that this one was inlined into, or NULL. */
static inline instance *profile_caller(const profile *all, const instance *body) {
  return body->site == XH_NONE ? NULL
                               : &all->instances.items[all->positions.items[body->site].owner];
}

#endif
