// Slips in naming the runs, after which a comparison would mislead.
#include "runs.h"
#include <ctype.h>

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
static void warn_of_mixed_sides(const xh_host *host, xh_array baselines, xh_array candidates) {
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

static bool has_path(xh_array paths, uint32_t count, const char *path) {
  for (uint32_t i = 0; i < count; i++)
    if (strcmp(*XH_AT(xh_string, paths, i), path) == 0)
      return true;
  return false;
}

static void warn_of_repeats(const xh_host *host, xh_array side, xh_array other_side) {
  for (uint32_t i = 0; i < side.count; i++) {
    const char *path = *XH_AT(xh_string, side, i);
    if (has_path(side, i, path))
      xh_report(host, XH_WARNING,
                "%s is given again, which makes the runs look steadier than they are", path);
    else if (has_path(other_side, other_side.count, path))
      xh_report(host, XH_WARNING, "%s is on both sides", path);
  }
}

void warn_of_slips(const xh_host *host, xh_array baselines, xh_array candidates) {
  warn_of_repeats(host, baselines, (xh_array){0});
  warn_of_repeats(host, candidates, baselines);
  warn_of_mixed_sides(host, baselines, candidates);
}
