// Which runs the user's paths stand for.
#include "runs.h"
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

static int32_t add_run(run_set *set, const char *path, size_t side_first, path_list *list) {
  const char *kept = xh_strings_keep(&set->texts, path);
  for (size_t i = 0; i < list->count; i++) {
    if (list->items[i] != kept)
      continue;
    xh_report(set->host, XH_WARNING,
              i < side_first
                  ? "%s is on both sides"
                  : "%s is given again, which makes the runs look steadier than they are",
              path);
    break;
  }
  return kept && XH_PUSH(*list, kept) ? XH_OK : xh_out_of_memory(set->host);
}

static bool is_input(const xh_host *host, const char *path) {
  return xh_compare(host)->is_input(host, path);
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static int compare_entries(const struct dirent **left, const struct dirent **right) {
  return strcmp((*left)->d_name, (*right)->d_name);
}

// A folder of runs may also hold their binary, a map or notes.
static int32_t add_folder(run_set *set, const char *folder, size_t side_first, path_list *list) {
  struct dirent **entries;
  int count = scandir(folder, &entries, is_visible, compare_entries);
  if (count < 0)
    return xh_fail(set->host, "%s: %s", folder, strerror(errno));
  size_t first = list->count;
  int32_t status = XH_OK;
  for (int i = 0; i < count; i++) {
    xh_buffer path;
    xh_printf(xh_buffer_init(&path), "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
              entries[i]->d_name);
    const char *text = xh_buffer_text(&path).bytes;
    if (status == XH_OK && is_input(set->host, text))
      status = add_run(set, text, side_first, list);
    else if (status == XH_OK)
      xh_report(set->host, XH_NOTE, "%s is no trace or profile, so it is no run", text);
    xh_buffer_deinit(&path);
    free(entries[i]);
  }
  free(entries);
  if (status == XH_OK && list->count == first)
    return xh_fail(set->host, "the folder %s holds no runs", folder);
  return status;
}

int32_t list_runs(run_set *set, xh_array paths, path_list *list) {
  size_t side_first = list->count;
  XH_EACH (xh_string, path, paths) {
    struct stat file;
    bool holds_runs =
        stat(*path, &file) == 0 && S_ISDIR(file.st_mode) && !is_input(set->host, *path);
    if ((holds_runs ? add_folder : add_run)(set, *path, side_first, list) != XH_OK)
      return XH_FAILED;
  }
  return XH_OK;
}

// The length of the paths' common start, short of a number that it may end in.
static size_t likeness(const char *left, const char *right) {
  size_t length = 0;
  while (left[length] && left[length] == right[length])
    length++;
  while (length && isdigit((unsigned char)left[length - 1]))
    length--;
  return length;
}

// After `-b old?.xsum new?.xsum` the shell has left only the first old run behind -b.
void warn_of_mixed_sides(const xh_host *host, xh_array baselines, xh_array candidates) {
  if (candidates.count <= baselines.count)
    return;
  const char *baseline = *XH_AT(xh_string, baselines, baselines.count - 1);
  const char *first = *XH_AT(xh_string, candidates, 0);
  const char *last = *XH_AT(xh_string, candidates, candidates.count - 1);
  if (likeness(baseline, first) > likeness(first, last))
    xh_report(host, XH_WARNING,
              "%s counts as a new run, but is named like the baseline %s; --baseline takes one "
              "path, so repeat it or give it a folder",
              first, baseline);
}
