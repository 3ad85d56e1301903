#include "host/console.h"

#include "base/message.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
#include <xhost/kit/names.h>
#include <xhost/kit/units.h>

#define ERASE_LINE "\r\033[K"

enum { BAR_WIDTH = 24, SUBJECT_WIDTH = 32, MOST_NOTICES = 40 };

typedef struct kept_notice {
  const char *speaker;
  uint32_t level;
  char *text;
} kept_notice;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool hides_warnings;
static bool shows_bar;
static kept_notice kept[MOST_NOTICES];
static size_t kept_count;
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
  char *copy = kept_count < MOST_NOTICES ? strdup(text) : NULL;
  if (copy)
    kept[kept_count++] = (kept_notice){speaker, level, copy};
  has_dropped_notices |= !copy;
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

bool console_list_notices(const char *speaker, notice_list *notices) {
  static const xh_notice more = {XH_WARNING, 0, "the run gave more warnings or notes than these"};
  notices->count = 0;
  pthread_mutex_lock(&lock);
  bool has_room = true;
  for (size_t i = 0; has_room && i < kept_count; i++)
    if (!kept[i].speaker || kept[i].speaker == speaker)
      has_room = XH_PUSH(*notices, (xh_notice){kept[i].level, 0, kept[i].text});
  has_room = has_room && (!has_dropped_notices || XH_PUSH(*notices, more));
  pthread_mutex_unlock(&lock);
  return has_room;
}

void console_forget_notices(void) {
  while (kept_count)
    free(kept[--kept_count].text);
  has_dropped_notices = false;
}
