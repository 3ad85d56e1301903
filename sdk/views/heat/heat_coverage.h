/* What a heat leaves out or cannot name, and how texts and pictures say so. */
#ifndef HEAT_COVERAGE_H
#define HEAT_COVERAGE_H

#include <xhost/views/caption.h>
#include <xhost/views/heat_change.h>

/* In the unit of the heat's total: what its address window cuts off. */
uint64_t xh_heat_outside_window(const xh_heat *heat);

typedef struct heat_portion {
  uint64_t part;
  uint64_t whole;
} heat_portion;

/* Of the binary's calls, those of functions whose size is unknown. */
heat_portion xh_heat_sizeless_calls(const xh_heat *heat);
bool xh_heat_lacks_all_sizes(const xh_heat *heat);
/* Of all samples, those with a branch stack. Zero unless so many lack one that it matters. */
heat_portion xh_heat_scarce_stacks(const xh_heat *heat);
/* `option` is the one that names the binary. */
void xh_warn_of_heat_gaps(const xh_heat *heat, const char *option);

/* ", only 0x1000 to 0x1fff", or nothing without a window. */
void xh_put_heat_window(xh_output *out, const xh_heat *heat);
/* As xh_put_heat_heading, after its title. */
void xh_put_heat_subject(xh_output *out, const xh_heat *heat);
/* What is counted, as in "samples of cycles". Not escaped. */
void xh_put_heat_figure(xh_output *out, const xh_heat *heat);
void xh_put_caption_paragraph(xh_output *out, const xh_caption *caption);

enum { MOST_REMARKS = 4 };

/* Short lines that need no escaping. */
typedef struct heat_remarks {
  size_t count;
  char lines[MOST_REMARKS][160];
} heat_remarks;

/* These are false when memory runs out. */
bool xh_heat_remarks_init(heat_remarks *remarks, const xh_heat *heat);
/* Call xh_caption_deinit in either case. */
bool xh_heat_caption_init(xh_caption *caption, const xh_heat *heat);
bool xh_heat_change_caption_init(xh_caption *caption, const xh_heat_change *change);
/* The functions that have a symbol, without counts. */
bool xh_heat_named_functions(xh_breakdown *result, const xh_heat *heat);

#endif
