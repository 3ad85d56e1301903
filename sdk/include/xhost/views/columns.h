/* What tables of frames have in common: their metric, and the columns that say whose figures a row
 * has. All that takes the host is [finish]. */
#ifndef XHOST_VIEWS_COLUMNS_H
#define XHOST_VIEWS_COLUMNS_H

#include <xhost/kit/table.h>
#include <xhost/kit/units.h>

XH_BEGIN_KIT

/* A line such as "Metric: cpu-clock, 1.20 s in 4,812 samples". */
void xh_put_metric_line(xh_output *out, const xh_host *host, const xh_metric *metric,
                        uint64_t weight, uint64_t samples);
/* {"name": "cpu-clock", "unit": "nanoseconds"} */
void xh_put_metric_json(xh_output *out, const xh_metric *metric);

/* What the frames are: "function", or the keys of --by, as in "command, module". */
xh_label xh_frame_heading(const xh_host *host);

/* The file name of the function's module, "[several]" if files of several names have it, or NULL.
 */
const char *xh_module_label(const xh_host *host, uint32_t function);
/* Whether a table should have a column of those: the inputs are sampled, some function has one,
 * and --by has not put it into the frames' names. */
bool xh_shows_modules(const xh_host *host);
/* That column's cell. It is cut short if `out` is a terminal, to leave room for the function. */
void xh_table_module(xh_table *table, const xh_output *out, const xh_host *host, uint32_t function);

/* As xh_thread_label, with the names that are known: "4:5 (server: worker)". Not escaped. */
void xh_put_named_thread(xh_output *out, const xh_thread *thread, bool with_process);

XH_END_KIT
#endif
