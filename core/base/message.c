#include "base/message.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
#include <xhost/kit/names.h>
#include <xhost/kit/units.h>

#define ERASE_LINE "\r\033[K"

enum { BAR_WIDTH = 24, SUBJECT_WIDTH = 32 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool hides_warnings;
static bool shows_bar;

static void print(xh_buffer *line, bool is_bar) {
  pthread_mutex_lock(&lock);
  fprintf(stderr, "%s%s", shows_bar ? ERASE_LINE : "", xh_buffer_text(line).bytes);
  shows_bar = is_bar;
  pthread_mutex_unlock(&lock);
  xh_buffer_deinit(line);
}

void message(uint32_t level, const char *format, ...) {
  if (level != XH_ERROR && hides_warnings)
    return;
  xh_buffer text;
  va_list arguments;
  va_start(arguments, format);
  xh_vprintf(xh_buffer_init(&text), format, arguments);
  va_end(arguments);

  xh_buffer line;
  xh_output *out = xh_buffer_init(&line);
  xh_printf(out, "%s: %s: ", program_invocation_short_name,
            level == XH_ERROR     ? "error"
            : level == XH_WARNING ? "warning"
                                  : "note");
  xh_put_plain(out, xh_buffer_text(&text).bytes);
  xh_put_char(out, '\n');
  xh_buffer_deinit(&text);
  print(&line, false);
}

void message_set_quiet(bool is_quiet) { hides_warnings = is_quiet; }

void message_show_progress(const char *subject, uint64_t done, uint64_t total) {
  if (hides_warnings || !isatty(STDERR_FILENO))
    return;
  xh_buffer line;
  xh_output *out = xh_buffer_init(&line);
  xh_put_fitted(out, subject, SUBJECT_WIDTH);
  if (total && done <= total) {
    size_t filled = (size_t)xh_rescale(done, total, BAR_WIDTH);
    xh_put(out, " [");
    xh_put_repeated(out, '#', filled);
    xh_put_repeated(out, '.', BAR_WIDTH - filled);
    xh_printf(out, "] %s", xh_share_label((double)done, (double)total).text);
  } else {
    xh_printf(out, ": %s events", xh_count_label(done).text);
  }
  print(&line, true);
}

void message_end_progress(void) {
  xh_buffer nothing;
  xh_buffer_init(&nothing);
  print(&nothing, false);
}
