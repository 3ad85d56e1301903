/* Standard error: messages, made safe for a terminal, and the progress bar. It also remembers the
 * warnings and notes, for saved outputs to repeat. Any thread may call. */
#ifndef HOST_CONSOLE_H
#define HOST_CONSOLE_H

#include <stdbool.h>
#include <xhost/diagnostics.h>
#include <xhost/kit/vector.h>

typedef XH_VECTOR(xh_notice) notice_list;

/* Notices are numbered as they come. */
typedef struct notice_span {
  size_t first;
  size_t end;
} notice_span;

/* Listens to the engine's messages from now on. */
void console_install(void);
/* Hides all but errors. */
void console_set_quiet(bool is_quiet);

/* `speaker` is a plugin's label, or NULL for the host. */
void console_report(const char *speaker, uint32_t level, const char *text);

size_t console_notice_count(void);
/* Replaces the list by what the host and this speaker have said, each text once, and past some
 * dozen only that there is more. False when memory runs out. */
bool console_list_notices(const char *speaker, notice_span span, notice_list *notices);
void console_forget_notices(void);

#endif
