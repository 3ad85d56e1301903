// What the info plugin hands to the writer of each format.
#ifndef INFO_H
#define INFO_H

#include <xhost/xhost.h>

typedef XH_VECTOR(const xh_thread *) thread_list; // by their ids

void write_text(xh_output *out, const xh_host *host, const thread_list *threads);
void write_json(xh_output *out, const xh_host *host, const thread_list *threads);

// The input's metrics, from index 0 on, with "time" or "samples" last. NULL behind that.
const xh_metric *metric_at(const xh_input *input, uint32_t index);

static inline bool has_calls(const xh_trace *trace) { return trace->contents & XH_INPUT_RECORDS; }

static inline bool has_times(const xh_trace *trace) { return trace->last_time != 0; }

#endif
