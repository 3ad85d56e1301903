/* The members of one item: an event, or an entry of "samples" or "stackFrames". */
#ifndef CHROME_MEMBERS_H
#define CHROME_MEMBERS_H

#include "labels.h"

#include <xhost/formats/slice_facts.h>

typedef enum member {
  MEMBER_OTHER,
  MEMBER_PHASE,
  MEMBER_NAME,
  MEMBER_TIME,
  MEMBER_DURATION,
  MEMBER_PROCESS,
  MEMBER_THREAD,
  MEMBER_ARGUMENTS,
  MEMBER_TYPES, // of the values in the "args" that xhost writes
  // Of samples:
  MEMBER_WEIGHT,
  MEMBER_CPU,
  // These are kept as hashes:
  MEMBER_CATEGORY,
  MEMBER_SCOPE,
  MEMBER_ID,
  MEMBER_ID2,
  MEMBER_LOCAL_ID,
  MEMBER_FRAME,
  MEMBER_PARENT,
  // In "args":
  MEMBER_LABEL,
  MEMBER_AVERAGE,
  MEMBER_KINDS
} member;

typedef XH_VECTOR(char) text_buffer;

/* A zeroed struct with the feeds of `names` and `threads` set is ready. It must not be moved. */
typedef struct members {
  labels names;
  xh_thread_table threads;
  xh_map spelled_ids; // those that stand for a pid or tid that is no number
  bool wants_frames;  // llvm-xray gives every call one
  // The item being read:
  uint64_t place;
  uint32_t present; // a bit for each member
  uint32_t unreadable;
  int64_t numbers[MEMBER_KINDS];
  recent_function named; // its `function` is 0 if that is yet to be found
  text_buffer name;
  text_buffer label;
  text_buffer types;
  bool has_facts; // if not, `facts` are an earlier item's
  xh_slice_facts facts;
} members;

static inline bool has(const members *found, member which) { return found->present >> which & 1; }

static inline int64_t number_or(const members *found, member which, int64_t otherwise) {
  return has(found, which) ? found->numbers[which] : otherwise;
}

static inline xh_text text_of(const text_buffer *buffer) {
  return (xh_text){buffer->items, buffer->count};
}

member item_member(xh_text key);
/* A member of the object that is the value of `outer`. */
member inner_member(member outer, xh_text key);

void members_begin(members *found, uint64_t place);
/* The item's `facts`, cleared at its first call. */
xh_slice_facts *members_facts(members *found);

/* Those that return a bool are false after reporting why. */

/* Copies the text, and puts a NUL behind it. */
bool members_keep(const members *found, text_buffer *buffer, xh_text text);
/* A value is the text of a string or a number. */
bool members_set(members *found, member which, xh_text value);
/* Checks that the item has a "ts", and that its numbers are numbers. */
bool members_check(const members *found);
xh_thread_ids members_ids(const members *found);
/* Whether it is an M event that names a thread or process. */
bool members_is_name(const members *found);
bool members_take_name(members *found);
void members_deinit(members *found);

#endif
