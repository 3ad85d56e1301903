#include <xhost/kit/feed.h>
#include <xhost/kit/report.h>
#include <xhost/kit/write.h>

// Declares `name`, a buffer that holds the formatted variable arguments.
#define FORMATTED(name, format)                                                                    \
  xh_buffer name;                                                                                  \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  xh_vprintf(xh_buffer_init(&(name)), format, arguments);                                          \
  va_end(arguments)

void xh_report(const xh_host *host, uint32_t level, const char *format, ...) {
  FORMATTED(message, format);
  xh_diagnostics(host)->report(host, level, xh_buffer_text(&message).bytes);
  xh_buffer_deinit(&message);
}

void xh_feed_report(const xh_feed *feed, uint32_t level, uint64_t place, const char *format, ...) {
  FORMATTED(message, format);
  feed->report(feed, level, place, xh_buffer_text(&message).bytes);
  xh_buffer_deinit(&message);
}

void xh_feed_fact(const xh_feed *feed, const char *key, const char *format, ...) {
  FORMATTED(value, format);
  feed->fact(feed, key, xh_buffer_text(&value).bytes);
  xh_buffer_deinit(&value);
}
