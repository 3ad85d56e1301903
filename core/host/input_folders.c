#include "host/input_folders.h"

#include "base/message.h"
#include "host/recordings.h"
#include "host/sources.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

typedef struct search {
  struct loader *loader;
  arena *text;
  XH_VECTOR(xh_string) paths;
  const char *format; // of this folder's first input
  size_t first;
  size_t skipped;
} search;

static int by_name(const FTSENT **left, const FTSENT **right) {
  return strcmp((*left)->fts_name, (*right)->fts_name);
}

// An earlier run's output in the folder, such as a summary, would count its inputs twice.
static bool add_input(search *found, const char *format, const char *path, failure *error) {
  if (found->format && strcmp(format, found->format) != 0)
    return fail(error, "%s is in the format %s and %s in %s; name the inputs that you mean",
                found->paths.items[found->first], found->format, path, format);
  found->format = format;
  const char *kept = arena_printf(found->text, "%s", path);
  return (kept && XH_PUSH(found->paths, kept)) || fail_memory(error);
}

static const char *format_of(struct loader *loader, const char *path) {
  if (is_recording(path))
    return "xhost-record";
  const xh_source *source = sources_recognise(loader, path, XH_PROBE_SURE);
  return source ? source->head.name : NULL;
}

static bool visit(search *found, FTS *walk, FTSENT *entry, failure *error) {
  if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
    return fail(error, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
  if (entry->fts_level == FTS_ROOTLEVEL || entry->fts_info == FTS_DP)
    return true;
  bool is_hidden = entry->fts_name[0] == '.';
  const char *format = is_hidden ? NULL : format_of(found->loader, entry->fts_path);
  if (format || is_hidden)
    fts_set(walk, entry, FTS_SKIP);
  found->skipped += !format && entry->fts_info != FTS_D;
  return !format || add_input(found, format, entry->fts_path, error);
}

static bool add_folder(search *found, const char *folder, failure *error) {
  char *roots[] = {(char *)folder, NULL};
  FTS *walk = fts_open(roots, FTS_COMFOLLOW | FTS_PHYSICAL | FTS_NOCHDIR, by_name);
  if (!walk)
    return fail(error, "%s: %s", folder, strerror(errno));
  found->format = NULL;
  found->first = found->paths.count;
  found->skipped = 0;
  bool is_good = true;
  for (FTSENT *entry; is_good && (entry = fts_read(walk));)
    is_good = visit(found, walk, entry, error);
  fts_close(walk);
  if (is_good && found->format)
    message(XH_NOTE, "%s holds %zu %s inputs; %zu other files are passed over", folder,
            found->paths.count - found->first, found->format, found->skipped);
  return is_good && (found->format || XH_PUSH(found->paths, folder) || fail_memory(error));
}

static bool is_plain_folder(struct loader *loader, const char *path) {
  struct stat status;
  return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
         !is_recording(path) && !sources_recognise(loader, path, XH_PROBE_NO + 1);
}

bool input_folders_expand(xh_array *paths, struct loader *loader, arena *text, failure *error) {
  search found = {.loader = loader, .text = text};
  bool is_good = true;
  XH_EACH (xh_string, path, *paths)
    is_good = is_good &&
              (is_plain_folder(loader, *path) ? add_folder(&found, *path, error)
                                              : XH_PUSH(found.paths, *path) || fail_memory(error));
  *paths = XH_VIEW(found.paths);
  paths->items = arena_copy(text, found.paths.items, found.paths.count * sizeof(xh_string));
  free(found.paths.items);
  return is_good && (paths->items || fail_memory(error));
}
