/* Standard error: messages, made safe for a terminal, and the progress bar. Any thread may call. */
#ifndef BASE_MESSAGE_H
#define BASE_MESSAGE_H

#include <stdbool.h>
#include <xhost/diagnostics.h>

/* `level` is XH_ERROR, XH_WARNING or XH_NOTE. */
XH_PRINTF(2, 3) void message(uint32_t level, const char *format, ...);

/* Hides all but errors. */
void message_set_quiet(bool is_quiet);

/* Shows a bar if standard error is a terminal; a `total` of 0 is unknown. */
void message_show_progress(const char *subject, uint64_t done, uint64_t total);
void message_end_progress(void);

#endif
