/* Turns the members of one trace event into an `event` or a name. */
#ifndef CHROME_MEMBERS_H
#define CHROME_MEMBERS_H

#include "event.h"
#include "labels.h"

typedef enum member {
  MEMBER_OTHER,
  MEMBER_PHASE,
  MEMBER_NAME,
  MEMBER_TIME,
  MEMBER_DURATION,
  MEMBER_PROCESS,
  MEMBER_THREAD,
  MEMBER_ARGUMENTS,
  // In "args":
  MEMBER_LABEL,
  MEMBER_AVERAGE,
  // In the "args" that xhost writes:
  MEMBER_ORDINAL,
  MEMBER_UNWOUND,
  MEMBER_OPEN,
  MEMBER_CLIPPED,
  MEMBER_KINDS
} member;

typedef XH_VECTOR(char) text_buffer;

/* A zeroed struct with `names.feed` set is ready. */
typedef struct members {
  labels names;
  XH_VECTOR(event) events;
  uint64_t call_events;
  uint64_t other_events;
  // The event being read:
  uint64_t place;
  uint32_t present; // a bit for each member
  uint32_t unreadable;
  int64_t numbers[MEMBER_KINDS];
  recent_function named; // its `function` is 0 if that is yet to be found
  text_buffer name;
  text_buffer label;
} members;

member event_member(xh_text key);
member argument_member(xh_text key, bool is_from_xhost);

void members_begin(members *found, uint64_t place);
/* These two are false after reporting why. A value is the text of a string, a number or `true`. */
bool members_set(members *found, member which, xh_text value);
bool members_end(members *found);
void members_deinit(members *found);

#endif
