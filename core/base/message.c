#include "base/message.h"

#include <xhost/kit/write.h>

static listener current;

void message_listen(listener added) { current = added; }

void message(uint32_t level, const char *format, ...) {
  if (!current.hear)
    return;
  xh_buffer text;
  va_list arguments;
  va_start(arguments, format);
  xh_vprintf(xh_buffer_init(&text), format, arguments);
  va_end(arguments);
  current.hear(level, xh_buffer_text(&text).bytes);
  xh_buffer_deinit(&text);
}

void message_show_progress(const char *subject, uint64_t done, uint64_t total) {
  if (current.follow)
    current.follow(subject, done, total);
}

void message_end_progress(void) { message_show_progress(NULL, 0, 0); }
