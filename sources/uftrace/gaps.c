#include "gaps.h"

// Some options of `uftrace record` can drop all of a thread's calls. It writes no file then.
static bool is_filter(const char *word, size_t size) {
  static const char *const options[] = {
      "-F",        "--filter",      "-N",        "--notrace",     "-C", "--caller-filter",
      "-t",        "--time-filter", "-Z",        "--size-filter", "-L", "--loc-filter",
      "--disable", "--trace",       "--opt-file"};
  // Of -T and --signal.
  static const char *const actions[] = {"filter", "trace", "time=", "size=", "caller", "finish"};
  for (size_t i = 0; i < sizeof options / sizeof *options; i++)
    if (strncmp(word, options[i], strlen(options[i])) == 0)
      return true;
  const char *at_sign = memchr(word, '@', size);
  for (size_t i = 0; at_sign && i < sizeof actions / sizeof *actions; i++)
    if (memmem(at_sign, size - (size_t)(at_sign - word), actions[i], strlen(actions[i])))
      return true;
  return false;
}

static bool ends_in(const char *word, size_t size, const char *name) {
  size_t length = strlen(name);
  return size >= length && memcmp(word + size - length, name, length) == 0 &&
         (size == length || word[size - length - 1] == '/');
}

// The words behind the program are its own.
static bool was_filtered(const settings *info) {
  const char *word = info->command ? info->command : "";
  for (size_t size; (size = strcspn(word += strspn(word, " "), " ")); word += size) {
    if (is_filter(word, size))
      return true;
    if (info->program && ends_in(word, size, basename(info->program)))
      break;
  }
  return false;
}

void gaps_note_missing_file(recording *data, const char *name) {
  const xh_feed *feed = data->files.feed;
  bool is_first = !data->lacks_a_file;
  data->lacks_a_file = true;
  if (was_filtered(&data->info)) {
    if (is_first)
      xh_feed_report(feed, XH_NOTE, XH_NO_PLACE,
                     "there is no %s; uftrace's filters are taken to have dropped all calls of "
                     "threads without a file",
                     name);
    return;
  }
  if (is_first)
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "%s is missing, though task.txt lists its thread; was all of the folder copied?",
                   name);
  feed->repair(feed, "missing_threads", "threads left out whose file is missing", 1, XH_NO_PLACE);
}
