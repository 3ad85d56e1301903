// Which module an input means by a path and a build id, and the file that is at hand for it.
#include "base/running_system.h"
#include "symbols/module_list.h"

#include <ctype.h>

#define DELETED " (deleted)"

// What an input says about a file.
typedef struct mention {
  char *path;
  char *build_id; // lower case; NULL if unknown
  bool may_be_on_disk;
} mention;

static bool mention_init(mention *recorded, const char *path, const char *id) {
  size_t length = strlen(path);
  bool is_deleted = length > strlen(DELETED) && !strcmp(path + length - strlen(DELETED), DELETED);
  bool has_id = id && id[strspn(id, "0")];
  recorded->path = strndup(path, length - (is_deleted ? strlen(DELETED) : 0));
  recorded->build_id = has_id ? strdup(id) : NULL;
  for (char *digit = recorded->build_id; digit && *digit; digit++)
    *digit = (char)tolower((uint8_t)*digit);
  // What now lies at the path of a deleted file is another file, unless its id says otherwise.
  recorded->may_be_on_disk = *path != '[' && strncmp(path, "//", 2) != 0 && (has_id || !is_deleted);
  return recorded->path && (recorded->build_id || !has_id);
}

static module *given_with_id(const module_list *list, const char *id) {
  for (size_t i = 0; id && i < list->given_count; i++) {
    module *given = list->all.items[i];
    if (given->facts.build_id && build_ids_agree(given->facts.build_id, id))
      return given;
  }
  return NULL;
}

// The kernel records libfoo.so.1.2 where the user says libfoo.so.
static bool has_base_name(const module *given, const char *name) {
  char real[PATH_MAX];
  const char *own = basename(given->facts.path);
  if (strcmp(name, "[kernel.kallsyms]") == 0)
    return strncmp(own, "vmlinux", strlen("vmlinux")) == 0;
  return strcmp(own, name) == 0 ||
         (realpath(given->facts.path, real) && strcmp(basename(real), name) == 0);
}

static module *given_with_name(const module_list *list, const mention *recorded) {
  module *found = NULL;
  for (size_t i = 0; i < list->given_count; i++) {
    module *given = list->all.items[i];
    if (module_elf(given) && has_base_name(given, basename(recorded->path)) &&
        (!found || strcmp(given->facts.path, recorded->path) == 0))
      found = given;
  }
  return found;
}

static elf_file *find_file(const module_list *list, const mention *recorded, const char *id,
                           char **other_id) {
  if (id && strcmp(recorded->path, "[vdso]") == 0 && build_ids_agree(running_vdso_id().text, id)) {
    failure ignored = {0};
    xh_text image = running_vdso();
    elf_file *file = elf_file_from_memory(image.bytes, image.size, &ignored);
    if (file)
      return file;
  }
  return binary_find(list->places, recorded->may_be_on_disk ? recorded->path : NULL, id, other_id);
}

// Other analyses may be using the contents of a debug file that the user named, so it is opened
// once more for the new ones.
static bool adopt_file(module_list *list, module *owner, const mention *recorded, failure *error) {
  elf_file *file = find_file(list, recorded, owner->facts.build_id, &owner->changed_build_id);
  const elf_file *given = module_elf(owner);
  elf_file *debug_file = file && given ? elf_file_try("%s", given->path) : NULL;
  if (!file || (given && !(debug_file && debug_file_fits(file, debug_file)))) {
    elf_file_close(debug_file);
    elf_file_close(file);
    return true;
  }
  contents *held = module_list_own(list, contents_of_elf(file, list->places), error);
  if (!held) {
    elf_file_close(debug_file);
    return false;
  }
  held->debug_file = debug_file;
  owner->contents = held;
  owner->facts.flags |= XH_MODULE_READABLE;
  owner->facts.build_id = held->file->build_id;
  return true;
}

static bool find_contents(module_list *list, module *owner, const mention *recorded,
                          failure *error) {
  if (!owner->contents && is_kernel_path(recorded->path) &&
      !find_kernel_contents(list, owner, error))
    return false;
  const elf_file *file = module_elf(owner);
  bool lacks_code = !owner->contents || (file && file->is_debug_only);
  return !lacks_code || adopt_file(list, owner, recorded, error);
}

static uint32_t identity_of(module_list *list, const mention *recorded) {
  const char *text = recorded->build_id ? recorded->build_id : recorded->path;
  size_t length = strlen(text);
  while (recorded->build_id && text[length - 1] == '0')
    length--;
  return xh_strings_number(&list->texts, text, length);
}

static module *find_or_add(module_list *list, const mention *recorded, failure *error) {
  uint32_t identity = identity_of(list, recorded);
  uint64_t key = xh_pair_key(recorded->build_id != NULL, identity);
  module *found = module_list_at(list, xh_map_find(&list->by_identity, key));
  if (found)
    return found;
  const char *id = recorded->build_id ? xh_strings_keep(&list->texts, recorded->build_id) : NULL;
  if (identity == XH_NONE || (recorded->build_id && !id)) {
    (void)fail_memory(error);
    return NULL;
  }
  found = is_jit_path(recorded->path) ? find_jit_module(list, recorded->path, error)
                                      : module_list_append(list, recorded->path, NULL, error);
  if (!found)
    return NULL;
  found->facts.build_id = id;
  return xh_map_put(&list->by_identity, key, found->index) || fail_memory(error) ? found : NULL;
}

// A file that one input gives an id and another does not is still one module.
static void learn_build_id(const module_list *list, mention *recorded) {
  char *other_id = NULL;
  elf_file *file = find_file(list, recorded, NULL, &other_id);
  if (file && file->build_id && file->build_id[strspn(file->build_id, "0")])
    recorded->build_id = strdup(file->build_id);
  elf_file_close(file);
  free(other_id);
}

static module *match(module_list *list, mention *recorded, bool is_strict, failure *error) {
  module *found = given_with_id(list, recorded->build_id);
  if (found)
    return found;
  found = given_with_name(list, recorded);
  if (found && found->facts.build_id && recorded->build_id) {
    if (!is_strict)
      return find_or_add(list, recorded, error);
    (void)fail(error,
               "%s is not the build that was recorded: its build id is %s, but %s had %s. "
               "Name the recorded build with -m, or record again",
               found->facts.path, found->facts.build_id, recorded->path, recorded->build_id);
    return NULL;
  }
  if (!found && !recorded->build_id && !is_jit_path(recorded->path)) {
    learn_build_id(list, recorded);
    found = given_with_id(list, recorded->build_id);
  }
  return found ? found : find_or_add(list, recorded, error);
}

// The user's copy may be called anything, as "elf" in perf's cache.
static bool take_mention(module_list *list, module *owner, const mention *recorded,
                         failure *error) {
  if (!(owner->facts.flags & XH_MODULE_RECORDED) && !module_is(owner, CONTENTS_JIT)) {
    const char *name = xh_strings_keep(&list->texts, basename(recorded->path));
    if (!name)
      return fail_memory(error);
    owner->facts.name = name;
  }
  owner->facts.flags |= XH_MODULE_RECORDED;
  return find_contents(list, owner, recorded, error);
}

module *module_list_recorded(module_list *list, const char *path, const char *id, bool is_strict,
                             failure *error) {
  if (!path) {
    module *first = module_list_at(list, list->given_count ? 1 : 0);
    if (first)
      first->facts.flags |= XH_MODULE_RECORDED;
    return first;
  }
  mention recorded;
  module *found = NULL;
  if (!mention_init(&recorded, path, id))
    (void)fail_memory(error);
  else if ((found = match(list, &recorded, is_strict, error)) &&
           !take_mention(list, found, &recorded, error))
    found = NULL;
  free(recorded.path);
  free(recorded.build_id);
  return found;
}
