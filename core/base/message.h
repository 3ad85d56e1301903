/* The engine's way to the user. It prints nothing itself: all goes to the listener. Any thread may
 * call. */
#ifndef BASE_MESSAGE_H
#define BASE_MESSAGE_H

#include <xhost/diagnostics.h>

typedef struct listener {
  void (*hear)(uint32_t level, const char *text);
  /* A `total` of 0 is unknown, and a `subject` of NULL ends the progress. */
  void (*follow)(const char *subject, uint64_t done, uint64_t total);
} listener;

/* Before any thread is started. Until then messages are dropped. */
void message_listen(listener added);

/* `level` is XH_ERROR, XH_WARNING or XH_NOTE. */
XH_PRINTF(2, 3) void message(uint32_t level, const char *format, ...);

void message_show_progress(const char *subject, uint64_t done, uint64_t total);
void message_end_progress(void);

#endif
