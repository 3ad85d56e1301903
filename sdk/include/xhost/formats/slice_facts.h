/* All that an event of a timeline format says beside its name and times: its values, and in a file
 * that xhost wrote, the arguments that stand for a record's flags and detail. It must not be moved.
 */
#ifndef XHOST_FORMATS_SLICE_FACTS_H
#define XHOST_FORMATS_SLICE_FACTS_H

#include <xhost/formats/slices.h>
#include <xhost/formats/value_list.h>

XH_BEGIN_KIT

typedef struct xh_slice_facts {
  uint32_t flags;   /* XH_CALL_* */
  uint32_t ordinal; /* of its function */
  uint32_t event_type;
  XH_VECTOR(char) data;
  XH_VECTOR(uint64_t) arguments;
  xh_value_list values;
} xh_slice_facts;

/* Zeroed facts must be cleared before their first use. */
void xh_slice_facts_clear(xh_slice_facts *facts);
/* Takes one of xhost's own arguments, or one item of "arguments". `text` is that of a string, a
 * number or `true`. False when memory runs out. */
bool xh_slice_facts_take(xh_slice_facts *facts, const char *key, xh_text text);
/* Gives the mark its flags and its detail. An instant has its name for data, unless that is one of
 * xhost's own. False after reporting why. */
bool xh_slice_facts_attach(xh_slice_facts *facts, xh_slices *slices, xh_text name,
                           xh_slice_mark *mark);
/* Also safe on zeroed facts. */
void xh_slice_facts_deinit(xh_slice_facts *facts);

/* Notes how much of each kind was not passed on, if any was, and sets the fact "other-events". */
void xh_report_left_out(const xh_feed *feed, const char *const *kinds, const uint64_t *counts,
                        size_t kind_count, const char *advice);

/* The function of a slice's name. */
uint32_t xh_slice_function(const xh_feed *feed, const char *name, uint32_t ordinal);

XH_END_KIT
#endif
