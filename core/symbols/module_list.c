#include "symbols/module_list.h"

#include "base/limits.h"

#include <ctype.h>
#include <limits.h>

#define DELETED " (deleted)"

module *module_list_at(const module_list *list, uint32_t index) {
  return index && index <= list->all.count ? list->all.items[index - 1] : NULL;
}

bool module_list_append(module_list *list, module *added, const char *path, failure *error) {
  added->facts.size = sizeof added->facts;
  added->facts.path = xh_strings_keep(&list->texts, path);
  added->index = (uint32_t)list->all.count + 1;
  if (added->index >= MAX_MODULES)
    (void)fail(error, "more than %d binaries and libraries", MAX_MODULES - 1);
  else if (!added->facts.path || !XH_PUSH(list->all, added))
    (void)fail_memory(error);
  else
    return true;
  module_destroy(added);
  return false;
}

void module_list_deinit(module_list *list) {
  for (size_t i = 0; i < list->all.count; i++)
    module_destroy(list->all.items[i]);
  free(list->all.items);
  xh_strings_deinit(&list->texts);
  xh_map_deinit(&list->by_identity);
}

// What an input says about a file.
typedef struct mention {
  char *path;
  char *build_id; // lower case; NULL if unknown
  bool may_be_on_disk;
} mention;

static bool mention_init(mention *recorded, const char *path, const char *build_id) {
  size_t length = strlen(path);
  bool is_deleted = length > strlen(DELETED) && !strcmp(path + length - strlen(DELETED), DELETED);
  bool has_id = build_id && build_id[strspn(build_id, "0")];
  recorded->path = strndup(path, length - (is_deleted ? strlen(DELETED) : 0));
  recorded->build_id = has_id ? strdup(build_id) : NULL;
  for (char *digit = recorded->build_id; digit && *digit; digit++)
    *digit = (char)tolower((uint8_t)*digit);
  // What now lies at the path of a deleted file is another file, unless its id says otherwise.
  recorded->may_be_on_disk = *path != '[' && strncmp(path, "//", 2) != 0 && (has_id || !is_deleted);
  return recorded->path && (recorded->build_id || !has_id);
}

static module *given_with_id(const module_list *list, const char *build_id) {
  for (size_t i = 0; build_id && i < list->given_count; i++) {
    module *given = list->all.items[i];
    if (given->facts.build_id && build_ids_agree(given->facts.build_id, build_id))
      return given;
  }
  return NULL;
}

// The kernel records libfoo.so.1.2 where the user says libfoo.so.
static bool has_base_name(const module *given, const char *name) {
  char real[PATH_MAX];
  return strcmp(basename(given->facts.path), name) == 0 ||
         (realpath(given->facts.path, real) && strcmp(basename(real), name) == 0);
}

static module *given_with_name(const module_list *list, const mention *recorded) {
  module *found = NULL;
  for (size_t i = 0; i < list->given_count; i++) {
    module *given = list->all.items[i];
    if (given->file && has_base_name(given, basename(recorded->path)) &&
        (!found || strcmp(given->facts.path, recorded->path) == 0))
      found = given;
  }
  return found;
}

// Takes the file at the recorded path, if it is the recorded build.
static void adopt_recorded_file(module *owner, const mention *recorded) {
  bool has_code = owner->file && !owner->file->is_debug_only;
  if (has_code || !recorded->may_be_on_disk)
    return;
  failure ignored = {0};
  elf_file *file = elf_file_open(recorded->path, &ignored);
  const char *wanted = owner->facts.build_id;
  if (!file || (owner->file && !debug_file_fits(file, owner->file)) ||
      (wanted && !(file->build_id && build_ids_agree(file->build_id, wanted)))) {
    if (file && !owner->changed_build_id)
      owner->changed_build_id = strdup(file->build_id ? file->build_id : "missing");
    elf_file_close(file);
    return;
  }
  if (owner->debug_file) {
    elf_file_close(file);
    return;
  }
  owner->debug_file = owner->file;
  owner->file = file;
  owner->facts.flags |= XH_MODULE_READABLE;
  owner->facts.build_id = file->build_id;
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
  const char *build_id =
      recorded->build_id ? xh_strings_keep(&list->texts, recorded->build_id) : NULL;
  if (identity == XH_NONE || (recorded->build_id && !build_id) ||
      !(found = calloc(1, sizeof *found))) {
    (void)fail_memory(error);
    return NULL;
  }
  found->facts.build_id = build_id;
  bool is_added = module_list_append(list, found, recorded->path, error) &&
                  (xh_map_put(&list->by_identity, key, found->index) || fail_memory(error));
  return is_added ? found : NULL;
}

// A file that one input gives an id and another does not is still one module.
static void learn_build_id(mention *recorded) {
  failure ignored = {0};
  elf_file *file = recorded->may_be_on_disk ? elf_file_open(recorded->path, &ignored) : NULL;
  if (file && file->build_id && file->build_id[strspn(file->build_id, "0")])
    recorded->build_id = strdup(file->build_id);
  elf_file_close(file);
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
  if (!found && !recorded->build_id) {
    learn_build_id(recorded);
    found = given_with_id(list, recorded->build_id);
  }
  return found ? found : find_or_add(list, recorded, error);
}

module *module_list_recorded(module_list *list, const char *path, const char *build_id,
                             bool is_strict, failure *error) {
  if (!path) {
    module *first = module_list_at(list, list->given_count ? 1 : 0);
    if (first)
      first->facts.flags |= XH_MODULE_RECORDED;
    return first;
  }
  mention recorded;
  module *found = NULL;
  if (!mention_init(&recorded, path, build_id))
    (void)fail_memory(error);
  else if ((found = match(list, &recorded, is_strict, error))) {
    found->facts.flags |= XH_MODULE_RECORDED;
    adopt_recorded_file(found, &recorded);
  }
  free(recorded.path);
  free(recorded.build_id);
  return found;
}
