/* What makes a function's slowest calls slow; xhost-tail(1) describes the method. An xh_tail
 * follows one function, or several whose calls are taken together. Make one for each answer that
 * you want, and give each the same records. It reports nothing but why a function fails. */
#ifndef XHOST_VIEWS_TAIL_H
#define XHOST_VIEWS_TAIL_H

#include <xhost/kit/wanted.h>
#include <xhost/kit/write.h>
#include <xhost/plugin.h>

XH_BEGIN_KIT

#define XH_TAIL_WANTS (XH_WANT_RECORDS | XH_WANT_BALANCED | XH_WANT_VALUES)

/* Of a longer text, a mark has this many bytes and "...". */
#define XH_TAIL_LONGEST_TEXT 200u
#define XH_TAIL_MOST_ARGUMENTS 64u

/* A call path that starts at the chosen function, on whatever thread and below whatever caller. */
typedef struct xh_tail_path {
  uint32_t parent; /* XH_NONE for the chosen function itself */
  /* 0 stands for the time from the parent's tail call to the thread's next record. It was spent in
   * code that is not traced, or in the parent's caller; a trace cannot tell which. */
  uint32_t function;
  uint32_t depth;
  bool is_off_cpu;
} xh_tail_path;

/* Some calls of the chosen function, and their time on one path or on all. */
typedef struct xh_tail_presence {
  uint64_t calls;
  uint64_t self;
} xh_tail_presence;

typedef struct xh_tail_cause {
  xh_tail_presence tail;
  xh_tail_presence typical;
  uint64_t leads;    /* the tail calls in which no path has more excess */
  uint64_t exposure; /* its self time in all calls outside the tail */
  double excess;     /* its mean self time in a tail call, less that in a typical call */
  double share;      /* of the excess of all paths that have any */
  uint32_t path;     /* index in xh_tail_findings.paths */
  uint32_t place;    /* in the order of the paths' names, to break ties */
  bool is_rare;      /* it leads in under a quarter of the tail calls */
  bool stands_out;   /* it leads in more tail calls than stalls would make it */
} xh_tail_cause;

typedef struct xh_tail_ranking {
  uint64_t median;
  uint64_t threshold; /* the duration at the percentile */
  uint64_t typical_min;
  uint64_t typical_max;
  xh_tail_presence tail; /* of all paths together */
  xh_tail_presence typical;
  uint64_t exposure;
  XH_VECTOR(xh_tail_cause) causes; /* those with an excess, the largest first */
} xh_tail_ranking;

#define XH_TAIL_EQUAL 0u
#define XH_TAIL_AT_LEAST 1u
#define XH_TAIL_AT_MOST 2u

/* An argument or result of the chosen function whose value marks its slow calls. */
typedef struct xh_tail_mark {
  const char *argument; /* its name, or else its position */
  xh_value value;
  uint32_t relation;    /* XH_TAIL_EQUAL to XH_TAIL_AT_MOST */
  bool follows_time;    /* the argument grows from call to call, as an id does */
  uint64_t tail_calls;  /* that have such a value; one-offs too */
  uint64_t other_calls; /* that have one, outside the tail */
  double evidence;      /* chance does as much with a probability under e to the minus this */
} xh_tail_mark;

typedef struct xh_tail_findings {
  const xh_host *host;
  xh_array paths;           /* of xh_tail_path */
  uint64_t calls;           /* the whole, outermost ones, which are compared */
  uint64_t partial_calls;   /* left out */
  uint64_t nested_calls;    /* paths below an outermost call */
  uint64_t jumping_calls;   /* of `calls`, those that end in a tail call */
  uint64_t unwound_calls;   /* of `calls`, those that had no exit */
  bool has_off_cpu;         /* if so, all but `off_cpu` is of the time on the CPU */
  bool has_more_arguments;  /* than XH_TAIL_MOST_ARGUMENTS, so some were not searched */
  bool is_scattered;        /* no path explains the whole tail */
  xh_tail_ranking ranking;  /* of the tail without the one-offs */
  xh_tail_ranking one_offs; /* the calls that look like stalls, with the paths that lead in them */
  xh_tail_ranking off_cpu;  /* of the whole durations, with the off-CPU causes alone */
  xh_array marks;           /* of xh_tail_mark, the strongest first */
} xh_tail_findings;

typedef struct xh_tail xh_tail;

/* Follows the function with this index, or those of `wanted`, which must outlive it. NULL when
 * memory runs out. */
xh_tail *xh_tail_create(const xh_host *host, uint32_t function);
xh_tail *xh_tail_create_wanted(xh_wanted *wanted);
void xh_tail_destroy(xh_tail *tail);

/* Takes balanced records. Only the batch's `items` and `details` count, and records outside the
 * function's calls may be missing. XH_OK or XH_FAILED. */
int32_t xh_tail_take(xh_tail *tail, const xh_batch *batch);

/* [finish] Once. The findings belong to `tail`. NULL after a failure. */
const xh_tail_findings *xh_tail_explain(xh_tail *tail, double percentile, bool keeps_one_offs);

static inline double xh_tail_mean(uint64_t self, uint64_t calls) {
  return calls ? (double)self / (double)calls : 0;
}

/* Of the one-offs and the off-CPU causes, this is their part in the whole tail's excess. */
double xh_tail_share(const xh_tail_ranking *ranking);

/* Words for people, without a line end and not escaped. */

/* As in "parse > read", "request (self)" or "wait (after its tail call)". A long one keeps only its
 * ends. */
void xh_put_tail_path(xh_output *out, const xh_tail_findings *findings, uint32_t path);
/* As in `arg.size >= 4096` or `arg.0 = "big"`. */
void xh_put_tail_mark(xh_output *out, const xh_tail_mark *mark);
/* Why the ranking may be chance. False, with nothing written, if there is no such doubt. */
bool xh_put_tail_doubt(xh_output *out, const xh_tail_findings *findings);

XH_END_KIT
#endif
