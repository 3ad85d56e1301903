/* How the formats that xhost writes spell what a record's flags and detail say. */
#ifndef XHOST_FORMATS_MARKS_H
#define XHOST_FORMATS_MARKS_H

#include <xhost/events.h>
#include <xhost/kit/strings.h>

XH_BEGIN_KIT

typedef struct xh_mark {
  uint32_t flag; /* XH_CALL_* */
  const char *word;
} xh_mark;

/* Of xh_mark: those of the flags that a record can have. */
xh_array xh_record_marks(void);

typedef XH_VECTOR(uint32_t) xh_namesake_counts;

/* Tells apart functions that are shown by one name. A zeroed one is empty. */
typedef struct xh_namesakes {
  xh_strings names;
  xh_namesake_counts uses;  /* by name: how many functions have it */
  xh_namesake_counts ranks; /* by function; 0 until it is asked for */
} xh_namesakes;

uint32_t xh_rank_namesake(xh_namesakes *namesakes, uint32_t function, xh_text name);

/* From 1, in the order of asking, among the functions with this name. 0 when memory runs out. */
static inline uint32_t xh_namesake_rank(xh_namesakes *namesakes, uint32_t function, xh_text name) {
  return function < namesakes->ranks.count && namesakes->ranks.items[function]
             ? namesakes->ranks.items[function]
             : xh_rank_namesake(namesakes, function, name);
}

void xh_namesakes_deinit(xh_namesakes *namesakes);

XH_END_KIT
#endif
