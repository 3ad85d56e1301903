#include "host/console.h"

#include "base/message.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
#include <xhost/kit/names.h>
#include <xhost/kit/units.h>

#define ERASE_LINE "\r\033[K"

enum { BAR_WIDTH = 24, SUBJECT_WIDTH = 32, MOST_KEPT = 1 << 14, MOST_LISTED = 40 };

typedef struct kept_notice {
  const char *speaker;
  uint32_t level;
  char *text;
} kept_notice;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool hides_warnings;
static bool shows_bar;
static XH_VECTOR(kept_notice) kept;
static bool has_dropped_notices;

static void print(xh_buffer *line, bool is_bar) {
  pthread_mutex_lock(&lock);
  fprintf(stderr, "%s%s", shows_bar ? ERASE_LINE : "", xh_buffer_text(line).bytes);
  shows_bar = is_bar;
  pthread_mutex_unlock(&lock);
  xh_buffer_deinit(line);
}

static void keep(const char *speaker, uint32_t level, const char *text) {
  pthread_mutex_lock(&lock);
  char *copy = kept.count < MOST_KEPT ? strdup(text) : NULL;
  if (!copy || !XH_PUSH(kept, (kept_notice){speaker, level, copy})) {
    has_dropped_notices = true;
    free(copy);
  }
  pthread_mutex_unlock(&lock);
}

void console_report(const char *speaker, uint32_t level, const char *text) {
  if (level != XH_ERROR)
    keep(speaker, level == XH_WARNING ? XH_WARNING : XH_NOTE, text);
  if (level != XH_ERROR && hides_warnings)
    return;
  xh_buffer line;
  xh_output *out = xh_buffer_init(&line);
  xh_printf(out, "%s: %s: ", program_invocation_short_name,
            level == XH_ERROR     ? "error"
            : level == XH_WARNING ? "warning"
                                  : "note");
  if (speaker) {
    xh_put_plain(out, speaker);
    xh_put(out, ": ");
  }
  xh_put_plain(out, text);
  xh_put_char(out, '\n');
  print(&line, false);
}

static void hear(uint32_t level, const char *text) { console_report(NULL, level, text); }

static void put_bar(xh_output *out, const char *subject, uint64_t done, uint64_t total) {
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
}

static void follow(const char *subject, uint64_t done, uint64_t total) {
  if (subject && (hides_warnings || !isatty(STDERR_FILENO)))
    return;
  xh_buffer line;
  xh_output *out = xh_buffer_init(&line);
  if (subject)
    put_bar(out, subject, done, total);
  print(&line, subject != NULL);
}

void console_install(void) { message_listen((listener){hear, follow}); }

void console_set_quiet(bool is_quiet) { hides_warnings = is_quiet; }

size_t console_notice_count(void) {
  pthread_mutex_lock(&lock);
  size_t count = kept.count;
  pthread_mutex_unlock(&lock);
  return count;
}

static bool is_listed(const notice_list *notices, const char *text) {
  for (size_t i = 0; i < notices->count; i++)
    if (strcmp(notices->items[i].text, text) == 0)
      return true;
  return false;
}

bool console_list_notices(const char *speaker, notice_span span, notice_list *notices) {
  static const xh_notice more = {XH_WARNING, 0, "the run gave more warnings or notes than these"};
  notices->count = 0;
  if (!XH_RESERVE(*notices, (size_t)MOST_LISTED + 1))
    return false;
  pthread_mutex_lock(&lock);
  bool has_more = has_dropped_notices;
  for (size_t i = span.first; i < span.end && i < kept.count; i++) {
    const kept_notice *notice = &kept.items[i];
    if ((notice->speaker && notice->speaker != speaker) || is_listed(notices, notice->text))
      continue;
    has_more |= notices->count == MOST_LISTED;
    if (notices->count < MOST_LISTED)
      notices->items[notices->count++] = (xh_notice){notice->level, 0, notice->text};
  }
  pthread_mutex_unlock(&lock);
  if (has_more)
    notices->items[notices->count++] = more;
  return true;
}

void console_forget_notices(void) {
  while (kept.count)
    free(kept.items[--kept.count].text);
  free(kept.items);
  kept.items = NULL;
  kept.capacity = 0;
  has_dropped_notices = false;
}
