/* Turns the events of a timeline format, such as Chrome's or Perfetto's, into records. They may
 * come in any order, and need not nest. Add them all, finish, and then pass them on.
 *
 * They are sorted in a fixed amount of memory. A call that does not nest among those of its thread
 * keeps its times, and goes to a lane: a further thread of the same process.
 *
 * Call these from a source's `read`. A function that fails has reported why. */
#ifndef XHOST_FORMATS_SLICES_H
#define XHOST_FORMATS_SLICES_H

#include <xhost/formats/threads.h>

XH_BEGIN_KIT

#define XH_NEVER INT64_MAX

/* Kinds of marks. */
#define XH_SLICE_BEGIN 0u
#define XH_SLICE_END 1u /* of the innermost call of its function, or else of the running call */
#define XH_SLICE_INSTANT 2u
#define XH_SLICE_WHOLE 3u
/* A whole call that stays in its thread only if that displaces no other kind. */
#define XH_SLICE_SPAN 4u
/* A whole call that belongs on a lane in any case. */
#define XH_SLICE_APART 5u

typedef struct xh_slice_mark {
  int64_t time;         /* below XH_NEVER; if some are negative, all are shifted to begin at 0 */
  int64_t end;          /* of a whole call; XH_NEVER for one that is open, and for other kinds */
  uint64_t place;       /* it must grow from mark to mark */
  uint32_t function;    /* 0 for an instant, and for an end that does not say */
  uint32_t thread : 24; /* its number in the xh_thread_table */
  uint32_t kind : 4;    /* XH_SLICE_* */
  uint32_t flags : 4;   /* XH_CALL_UNWOUND, XH_CALL_OPEN, XH_CALL_CLIPPED */
  uint32_t detail;      /* 0, or from xh_slices_keep */
  uint32_t family;      /* leave it 0 */
} xh_slice_mark;

/* The kind of mark for a phase of Chrome's events, or XH_NONE. */
static inline uint32_t xh_slice_kind_of_phase(int64_t phase) {
  switch (phase) {
  case 'B':
  case 'b':
  case 'S':
    return XH_SLICE_BEGIN;
  case 'E':
  case 'e':
  case 'F':
    return XH_SLICE_END;
  case 'i':
  case 'I':
  case 'n':
  case 'R':
  case 'T':
  case 'p':
    return XH_SLICE_INSTANT;
  default:
    return phase == 'X' ? XH_SLICE_WHOLE : XH_NONE;
  }
}

static inline bool xh_is_async_phase(int64_t phase) {
  return phase == 'b' || phase == 'e' || phase == 'S' || phase == 'F';
}

/* What few marks have. */
typedef struct xh_slice_detail {
  xh_text values;     /* from xh_value_list_packed */
  xh_text data;       /* as in xh_detail; an instant's name */
  xh_array arguments; /* of uint64_t, side by side */
  uint32_t event_type;
  bool is_typed;
} xh_slice_detail;

typedef struct xh_slices xh_slices;

/* `threads` must outlive it. */
xh_slices *xh_slices_create(xh_thread_table *threads);
/* Declares that begins, ends and instants are in order, whatever their times. They are then passed
 * on as they are added, for the host to pair, and none may be negative. */
void xh_slices_trust_order(xh_slices *slices);

/* Puts a detail aside for `mark`, which must be added next. */
bool xh_slices_keep(xh_slices *slices, const xh_slice_detail *detail, xh_slice_mark *mark);
bool xh_slices_add(xh_slices *slices, const xh_slice_mark *mark);
/* The begin or end of an asynchronous call. Those with one `key` pair up, on any threads, into a
 * call on the thread of the begin. `kind` is XH_SLICE_SPAN or XH_SLICE_APART. */
bool xh_slices_add_async(xh_slices *slices, const xh_slice_mark *mark, uint64_t key, uint32_t kind);
/* Commits what was passed on while adding. Call it before `read` returns. */
void xh_slices_flush(xh_slices *slices);
/* How many records were passed on so far. */
uint64_t xh_slices_passed(const xh_slices *slices);

bool xh_slices_finish(xh_slices *slices);
/* After that: passes on about one batch. XH_OK, XH_DONE or XH_FAILED. */
int32_t xh_slices_pass_on(xh_slices *slices);
/* Also safe on NULL. */
void xh_slices_destroy(xh_slices *slices);

XH_END_KIT
#endif
