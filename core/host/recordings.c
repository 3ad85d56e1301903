#include "host/recordings.h"

#include "base/descriptor.h"
#include "base/message.h"
#include "symbols/module_list.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef XH_VECTOR(xh_string) path_list;

typedef struct unfolding {
  arena *text;
  path_list logs;
  path_list shown; // for each log
  path_list binaries;
  const char *objects[XRAY_OBJECT_COUNT];
  const char *numbered; // the first recording with objects
  const char *other;    // the first input without
} unfolding;

bool is_recording(const char *path) {
  char label[PATH_MAX];
  struct stat status;
  return strcmp(path, "-") != 0 &&
         snprintf(label, sizeof label, "%s/" RECORDING_LABEL, path) < PATH_MAX &&
         stat(label, &status) == 0 && S_ISREG(status.st_mode);
}

static bool check_version(const char *label, failure *error) {
  char head[64] = "";
  int descriptor = open(label, O_RDONLY | O_CLOEXEC);
  bool is_read = (descriptor >= 0 && descriptor_read(descriptor, 0, head, sizeof head - 1) >= 0) ||
                 fail(error, "%s: %s", label, strerror(errno));
  if (descriptor >= 0)
    close(descriptor);
  const char *line = head + xh_byte_order_mark(head, strlen(head));
  bool has_magic = strncmp(line, RECORDING_MAGIC, strlen(RECORDING_MAGIC)) == 0;
  const char *number = has_magic ? line + strlen(RECORDING_MAGIC) : "";
  int digits = (int)strspn(number, "0123456789");
  if (!is_read || !digits || !strchr(" \r\n", number[digits]))
    return fail(error, "%s: line 1 is not \"" RECORDING_MAGIC "\" and a version", label);
  return strtoul(number, NULL, 10) == RECORDING_VERSION ||
         fail(error, "%s: this recording has version %.*s, and this xhost reads version %d", label,
              digits, number, RECORDING_VERSION);
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

// A missing folder is an empty one, since archives drop those.
static bool list_folder(const char *folder, path_list *paths, arena *text, failure *error) {
  struct dirent **entries;
  int count = folder ? scandir(folder, &entries, is_visible, alphasort) : -1;
  if (count < 0)
    return folder ? errno == ENOENT || fail(error, "%s: %s", folder, strerror(errno))
                  : fail_memory(error);
  bool has_room = true;
  for (int i = 0; i < count; i++) {
    const char *path = arena_printf(text, "%s/%s", folder, entries[i]->d_name);
    has_room = has_room && path && XH_PUSH(*paths, path);
    free(entries[i]);
  }
  free(entries);
  return has_room || fail_memory(error);
}

static bool is_same_build(const elf_file *left, const elf_file *right) {
  if (left->build_id && right->build_id)
    return build_ids_agree(left->build_id, right->build_id);
  size_t left_size, right_size;
  const char *left_bytes = elf_rawfile(left->elf, &left_size);
  const char *right_bytes = elf_rawfile(right->elf, &right_size);
  return left_bytes && right_bytes && left_size == right_size &&
         memcmp(left_bytes, right_bytes, left_size) == 0;
}

// An analysis has one map for each number, and another build's would give wrong names.
static bool check_same_build(const char *earlier, const char *later, failure *error) {
  elf_file *left = elf_file_open(earlier, error);
  elf_file *right = left ? elf_file_open(later, error) : NULL;
  bool is_same = right && is_same_build(left, right);
  elf_file_close(left);
  elf_file_close(right);
  return is_same || fail(error,
                         "%s and %s are different builds, whose function ids do not agree; compare "
                         "them with `xhost diff`, or add up an `xhost summary` of each",
                         earlier, later);
}

static bool add_binary(unfolding *self, const char *argument, failure *error) {
  return (argument && XH_PUSH(self->binaries, argument)) || fail_memory(error);
}

static bool add_object(unfolding *self, const char *folder, failure *error) {
  char *end;
  unsigned long number = strtoul(basename(folder), &end, 10);
  path_list files = {0};
  bool is_good = list_folder(folder, &files, self->text, error) &&
                 ((!*end && number < XRAY_OBJECT_COUNT && files.count == 1) ||
                  fail(error, "%s should have a number below %d as its name, and hold one file",
                       folder, XRAY_OBJECT_COUNT));
  const char *file = is_good ? files.items[0] : NULL;
  free(files.items);
  if (!is_good)
    return false;
  if (self->objects[number])
    return check_same_build(self->objects[number], file, error);
  self->objects[number] = file;
  return add_binary(self, arena_printf(self->text, "%lu=%s", number, file), error);
}

static bool add_recording(unfolding *self, const char *path, failure *error) {
  int length = (int)strlen(path);
  while (length > 1 && path[length - 1] == '/')
    length--;
  const char *label = arena_printf(self->text, "%.*s/" RECORDING_LABEL, length, path);
  const char *logs = arena_printf(self->text, "%.*s/" RECORDING_LOGS, length, path);
  const char *numbers = arena_printf(self->text, "%.*s/" RECORDING_OBJECTS, length, path);
  // As an argument of -m, a path such as 1=x would be a number and a file.
  const char *names = arena_printf(self->text, "%s%.*s/" RECORDING_NAMES,
                                   object_number_length(path) ? "./" : "", length, path);
  size_t earlier_logs = self->logs.count;
  path_list objects = {0};
  bool is_good = ((label && names) || fail_memory(error)) && check_version(label, error) &&
                 list_folder(logs, &self->logs, self->text, error) &&
                 (self->logs.count > earlier_logs || fail(error, "%s holds no log", logs)) &&
                 list_folder(numbers, &objects, self->text, error) &&
                 (access(names, F_OK) != 0 || add_binary(self, names, error));
  // Several logs keep their own paths, so that a message can tell them apart.
  for (size_t i = earlier_logs; is_good && i < self->logs.count; i++)
    is_good =
        XH_PUSH(self->shown, self->logs.count == earlier_logs + 1 ? path : self->logs.items[i]) ||
        fail_memory(error);
  for (size_t i = 0; is_good && i < objects.count; i++)
    is_good = add_object(self, objects.items[i], error);
  const char **first = objects.count ? &self->numbered : &self->other;
  *first = *first ? *first : path;
  free(objects.items);
  return is_good;
}

static bool add_input(unfolding *self, const char *path, failure *error) {
  if (is_recording(path))
    return add_recording(self, path, error);
  self->other = self->other ? self->other : path;
  return (XH_PUSH(self->logs, path) && XH_PUSH(self->shown, path)) || fail_memory(error);
}

// The recording knows better which file an object was: the user's may have been rebuilt since.
static bool is_overruled(const unfolding *self, const char *argument) {
  if (object_number_length(argument)) {
    unsigned long number = strtoul(argument, NULL, 10);
    return number < XRAY_OBJECT_COUNT && self->objects[number];
  }
  elf_file *file = self->objects[0] ? elf_file_try("%s", argument) : NULL;
  bool has_map = file && !file->is_debug_only && elf_file_section(file, XRAY_MAP_SECTION, NULL);
  elf_file_close(file);
  return has_map;
}

static bool keep(xh_array *kept, const path_list *paths, arena *text, failure *error) {
  *kept = XH_VIEW(*paths);
  return !paths->count ||
         (kept->items = arena_copy(text, paths->items, paths->count * sizeof(xh_string))) ||
         fail_memory(error);
}

bool recordings_unfold(host_options *options, arena *text, failure *error) {
  unfolding self = {.text = text};
  bool is_good = true;
  XH_EACH (xh_string, path, options->inputs)
    is_good = is_good && add_input(&self, *path, error);
  if (is_good && self.numbered && self.other)
    is_good = fail(error, "the names in %s are not those of %s; run them one at a time",
                   self.numbered, self.other);
  XH_EACH (xh_string, given, options->binaries) {
    if (is_good && is_overruled(&self, *given))
      message(XH_NOTE, "%s has its own names, so %s is not used for it", self.numbered, *given);
    else
      is_good = is_good && add_binary(&self, *given, error);
  }
  is_good = is_good && keep(&options->inputs, &self.shown, text, error) &&
            keep(&options->input_files, &self.logs, text, error) &&
            keep(&options->binaries, &self.binaries, text, error);
  free(self.logs.items);
  free(self.shown.items);
  free(self.binaries.items);
  return is_good;
}
