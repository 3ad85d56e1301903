// Makes modules of the -m arguments: pairs binaries with their debug files, and numbers objects.
#include "symbols/module_list.h"

#include <sys/stat.h>
#include <xhost/options.h>

enum { NO_OBJECT = -1 };

size_t object_number_length(const char *argument) {
  size_t digits = strspn(argument, "0123456789");
  return digits && argument[digits] == '=' ? digits + 1 : 0;
}

static bool split_argument(const char *argument, int *object, const char **path, failure *error) {
  bool has_number = object_number_length(argument) != 0;
  unsigned long number = has_number ? strtoul(argument, NULL, 10) : 0;
  *object = has_number ? (int)number : NO_OBJECT;
  *path = argument + object_number_length(argument);
  if (number >= XRAY_OBJECT_COUNT)
    return fail_usage(error, "-m %s: XRay numbers its objects from 0 to %d", argument,
                      XRAY_OBJECT_COUNT - 1);
  return **path || fail_usage(error, "-m %s: the file's name is missing", argument);
}

static module *find_same_file(const module_list *list, const char *path) {
  struct stat wanted, other;
  if (stat(path, &wanted) != 0)
    return NULL;
  for (size_t i = 0; i < list->all.count; i++)
    if (stat(list->all.items[i]->facts.path, &other) == 0 && other.st_dev == wanted.st_dev &&
        other.st_ino == wanted.st_ino)
      return list->all.items[i];
  return NULL;
}

static bool holds_debug_data_of(const elf_file *debug, const elf_file *file) {
  return !file->is_debug_only && !elf_file_has_dwarf(file) &&
         (debug->is_debug_only || elf_file_has_dwarf(debug)) && debug_file_fits(file, debug);
}

// Gives the file to an earlier module of the same build, in whichever order the two were named.
static module *pair_up(module_list *list, module *added) {
  for (size_t i = 0; added->file && i < list->all.count; i++) {
    module *earlier = list->all.items[i];
    if (!earlier->file || earlier->debug_file)
      continue;
    if (holds_debug_data_of(added->file, earlier->file)) {
      earlier->debug_file = added->file;
    } else if (holds_debug_data_of(earlier->file, added->file)) {
      earlier->debug_file = earlier->file;
      earlier->file = added->file;
      earlier->facts.path = added->file->path;
    } else {
      continue;
    }
    added->file = NULL;
    return earlier;
  }
  return NULL;
}

static module *add_file(module_list *list, const char *path, failure *error) {
  module *earlier = find_same_file(list, path);
  if (earlier)
    return earlier;
  module *added = calloc(1, sizeof *added);
  if (!added) {
    (void)fail_memory(error);
    return NULL;
  }
  added->facts.flags = XH_MODULE_GIVEN;
  if (!module_read_given(added, path, error) || (earlier = pair_up(list, added))) {
    module_destroy(added);
    return earlier;
  }
  return module_list_append(list, added, path, error) ? added : NULL;
}

static bool claim(module_list *list, int object, module *owner, failure *error) {
  const module *other = list->objects[object];
  if (other && other != owner)
    return fail_usage(error,
                      "%s and %s are both given as XRay object %d; the executable is object 0, "
                      "and each shared library needs its own number, as in -m %d=%s",
                      other->facts.path, owner->facts.path, object,
                      object % (XRAY_OBJECT_COUNT - 1) + 1, owner->facts.path);
  list->objects[object] = owner;
  return true;
}

static bool is_numbered(const module_list *list, const module *owner) {
  for (size_t object = 0; object < XRAY_OBJECT_COUNT; object++)
    if (list->objects[object] == owner)
      return true;
  return false;
}

bool module_list_add_given(module_list *list, xh_array arguments, failure *error) {
  XH_EACH (xh_string, argument, arguments) {
    int object;
    const char *path;
    module *owner;
    if (!split_argument(*argument, &object, &path, error) ||
        !(owner = add_file(list, path, error)) ||
        (object != NO_OBJECT && !claim(list, object, owner, error)))
      return false;
  }
  list->given_count = list->all.count;
  for (size_t i = 0; i < list->given_count; i++) {
    module *owner = list->all.items[i];
    if (module_has_xray_map(owner) && !is_numbered(list, owner) && !claim(list, 0, owner, error))
      return false;
  }
  return true;
}
