/* One figure of an xh_stats, as a user chooses it for a label, a colour or an order. */
#ifndef XHOST_DRAFT_FIGURES_H
#define XHOST_DRAFT_FIGURES_H

#include <stdbool.h>
#include <xhost/kit/units.h>

XH_BEGIN_KIT

/* The `values` of a choice that stores an xh_figure. The first word is the plugin's to choose. */
#define XH_FIGURE_WORDS(first)                                                                     \
  first "|count|min|med=median|90p=p90|99p=p99|999p=p999|max|sum=total|self|outermost"

/* As XH_OPTION, for a choice of one figure or "none". */
#define XH_FIGURE_OPTION(option_name, short_form, state_type, field)                               \
  .values = XH_FIGURE_WORDS("none"), .letter = (short_form),                                       \
  XH_OPTION(option_name, XH_CHOICE, state_type, field)

typedef enum xh_figure {
  XH_FIGURE_NONE,
  XH_FIGURE_COUNT,
  XH_FIGURE_MIN,
  XH_FIGURE_MEDIAN,
  XH_FIGURE_P90,
  XH_FIGURE_P99,
  XH_FIGURE_P999,
  XH_FIGURE_MAX,
  XH_FIGURE_SUM,
  XH_FIGURE_SELF,
  XH_FIGURE_OUTERMOST,
  XH_FIGURE_LIMIT
} xh_figure;

/* 0 for XH_FIGURE_NONE. */
uint64_t xh_figure_of(const xh_stats *stats, xh_figure figure);
/* The XH_INPUT_* that an input must have to give it. */
uint32_t xh_figure_needs(xh_figure figure);
/* As xh_amount_label, but a count of calls is plain digits and XH_FIGURE_NONE is empty. */
xh_label xh_figure_label(const xh_host *host, const xh_stats *stats, xh_figure figure);
/* A time in seconds. A count, or any figure if the frequency is unknown, as it is. */
double xh_figure_in_seconds(const xh_host *host, const xh_stats *stats, xh_figure figure);
/* All the time spent in these calls, open ones too, with recursion counted once. */
uint64_t xh_time_spent(const xh_stats *stats);

XH_END_KIT
#endif
