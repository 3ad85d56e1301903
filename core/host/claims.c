#include "host/claims.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

// Joins the real path of the folder that `path` is in, and `name`.
static char *beside(const char *path, const char *name) {
  const char *slash = strrchr(path, '/');
  char *folder = slash ? strndup(path, (size_t)(slash - path) + 1) : strdup(".");
  char *real_folder = folder ? realpath(folder, NULL) : NULL;
  char *joined = NULL;
  if (real_folder && asprintf(&joined, "%s/%s", real_folder, name) < 0)
    joined = NULL;
  free(folder);
  free(real_folder);
  return joined;
}

char *real_path_of(const char *path) {
  char *found = realpath(path, NULL);
  if (found || errno != ENOENT)
    return found;
  // A link whose target is missing says where the file is to be.
  found = strdup(path);
  for (int links = 0; found && links < MAX_LINKS; links++) {
    char target[PATH_MAX] = "";
    bool is_link = readlink(found, target, sizeof target - 1) > 0;
    const char *slash = strrchr(found, '/');
    char *next = !is_link         ? beside(found, slash ? slash + 1 : found)
                 : *target == '/' ? strdup(target)
                                  : beside(found, target);
    free(found);
    found = next;
    if (!is_link)
      break;
  }
  return found;
}

static bool describe(claim_list *list, const char *path, int stream, claim *file, mode_t *mode) {
  struct stat status = {0};
  bool is_stream = strcmp(path, "-") == 0;
  file->exists = (is_stream ? fstat(stream, &status) : stat(path, &status)) == 0;
  file->is_folder = S_ISDIR(status.st_mode);
  file->device = status.st_dev;
  file->inode = status.st_ino;
  *mode = status.st_mode;
  char *real_path = is_stream ? NULL : real_path_of(path);
  file->real_path = real_path ? arena_printf(&list->text, "%s", real_path) : NULL;
  bool is_described = !real_path || file->real_path;
  free(real_path);
  return is_described;
}

bool claim_input(claim_list *list, const char *path, failure *error) {
  if (strcmp(path, "-") == 0) {
    if (list->reads_standard_input)
      return fail_usage(error, "standard input is named twice, but can be read only once");
    list->reads_standard_input = true;
  }
  claim file = {0};
  mode_t mode;
  if (!describe(list, path, STDIN_FILENO, &file, &mode))
    return fail_memory(error);
  return !(S_ISREG(mode) || S_ISDIR(mode)) || XH_PUSH(list->claims, file) || fail_memory(error);
}

static bool is_same_file(const claim *left, const claim *right) {
  if (left->exists && right->exists)
    return left->device == right->device && left->inode == right->inode;
  return left->real_path && right->real_path && strcmp(left->real_path, right->real_path) == 0;
}

static bool is_inside(const claim *file, const claim *folder) {
  if (!file->exists || !file->real_path || !folder->is_folder || !folder->real_path)
    return false;
  size_t length = strlen(folder->real_path);
  return strncmp(file->real_path, folder->real_path, length) == 0 && file->real_path[length] == '/';
}

bool claim_output(claim_list *list, const char *path, const char *writer, failure *error) {
  claim file = {.writer = writer};
  mode_t mode;
  if (!describe(list, path, STDOUT_FILENO, &file, &mode))
    return fail_memory(error);
  if (file.real_path && strcmp(file.real_path, "/dev/null") == 0)
    return true;
  const char *shown = strcmp(path, "-") ? path : "standard output";
  for (size_t i = 0; i < list->claims.count; i++) {
    const claim *other = &list->claims.items[i];
    if (!other->writer && (is_same_file(&file, other) || is_inside(&file, other)))
      return fail_usage(error, "%s would overwrite %s, which is %san input of this run", writer,
                        shown, other->is_folder ? "part of " : "");
    if (other->writer && is_same_file(&file, other))
      return fail_usage(error,
                        "%s and %s would both write to %s; give each its own -o FILE, or "
                        "use --output-dir DIR",
                        other->writer, writer, shown);
  }
  return XH_PUSH(list->claims, file) || fail_memory(error);
}

void claims_deinit(claim_list *list) {
  free(list->claims.items);
  arena_deinit(&list->text);
}

bool is_readable_once(const char *path) {
  struct stat status;
  return strcmp(path, "-") == 0 || (stat(path, &status) == 0 && S_ISFIFO(status.st_mode));
}
