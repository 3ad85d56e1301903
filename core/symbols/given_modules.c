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

static void take_elf_facts(module *owner) {
  const elf_file *file = owner->contents->file;
  owner->facts.flags |= XH_MODULE_READABLE;
  owner->facts.build_id = file->build_id;
  owner->facts.path = file->path;
  owner->facts.name = basename(file->path);
}

static void give_debug_file(contents *code, contents *debug) {
  code->debug_file = debug->file;
  debug->file = NULL;
}

// Gives the file to an earlier module of the same build, in whichever order the two were named.
static module *pair_up(module_list *list, contents *added) {
  for (size_t i = 0; added->file && i < list->all.count; i++) {
    module *earlier = list->all.items[i];
    contents *held = earlier->contents;
    if (!held->file || held->debug_file)
      continue;
    if (holds_debug_data_of(added->file, held->file)) {
      give_debug_file(held, added);
      return earlier;
    }
    if (holds_debug_data_of(held->file, added->file)) {
      give_debug_file(added, held);
      earlier->contents = added;
      take_elf_facts(earlier);
      return earlier;
    }
  }
  return NULL;
}

static module *add_file(module_list *list, const char *path, failure *error) {
  module *owner = find_same_file(list, path);
  if (owner)
    return owner;
  contents *held = contents_read_given(path, list->places, error);
  if (!held || !module_list_own(list, held, error))
    return NULL;
  if ((owner = pair_up(list, held)) || !(owner = module_list_append(list, path, held, error)))
    return owner;
  owner->facts.flags = XH_MODULE_GIVEN;
  if (held->file)
    take_elf_facts(owner);
  return owner;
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

static bool add_argument(module_list *list, const char *argument, failure *error) {
  int object;
  const char *path;
  struct stat status;
  if (!split_argument(argument, &object, &path, error))
    return false;
  if (object == NO_OBJECT && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
    return search_places_add_folder(&list->own_places, path, error);
  module *owner = add_file(list, path, error);
  return owner && (object == NO_OBJECT || claim(list, object, owner, error));
}

static bool check_symfs(const char *symfs, failure *error) {
  struct stat status;
  return !symfs || (stat(symfs, &status) == 0 && S_ISDIR(status.st_mode)) ||
         fail(error, "--symfs %s: there is no such folder", symfs);
}

bool module_list_add_given(module_list *list, xh_array arguments, failure *error) {
  list->places = &list->own_places;
  if (!check_symfs(list->places->symfs, error))
    return false;
  XH_EACH (xh_string, argument, arguments) {
    if (!add_argument(list, *argument, error))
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
