#include "host/loader.h"

#include "base/descriptor.h"
#include "base/signals.h"
#include "host/adopt.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xhost/kit/suggest.h>
#include <xhost/kit/units.h>

bool loader_add_folder(struct loader *loader, const char *folder, failure *error) {
  const char *kept = arena_printf(&loader->storage, "%s", folder);
  return (kept && XH_PUSH(loader->folders, kept)) || fail_memory(error);
}

// The build tree has the folder beside the executable, and an install beside its bin/.
const char *loader_home(struct loader *loader) {
  char path[PATH_MAX];
  if (!realpath("/proc/self/exe", path))
    return NULL;
  for (int level = 0; level < 2 && strrchr(path, '/'); level++) {
    *strrchr(path, '/') = '\0';
    const char *folder = arena_printf(&loader->storage, "%s/plugins", path);
    if (folder && access(folder, X_OK) == 0)
      return folder;
  }
  return NULL;
}

bool loader_add_default_folders(struct loader *loader, failure *error) {
  const char *list = getenv("XHOST_PLUGIN_PATH");
  // An empty entry does not mean the current directory, as it would in PATH.
  for (const char *at = list ? list : ""; *(at += strspn(at, ":")); at += strcspn(at, ":")) {
    const char *folder = arena_printf(&loader->storage, "%.*s", (int)strcspn(at, ":"), at);
    if (!folder || !XH_PUSH(loader->folders, folder))
      return fail_memory(error);
  }
  const char *home = loader_home(loader);
  return !home || loader_add_folder(loader, home, error);
}

void loader_deinit(struct loader *loader) {
  free(loader->folders.items);
  free(loader->loaded.items);
  free(loader->complaints.items);
  arena_deinit(&loader->storage);
}

static const loaded_plugin *keep(struct loader *loader, const xh_head *head, const char *path,
                                 failure *error) {
  for (size_t i = 0; i < loader->loaded.count; i++)
    if (loader->loaded.items[i]->original == head)
      return loader->loaded.items[i];
  loaded_plugin adopted;
  if (!adopt_descriptor(head, &adopted, &loader->storage, error))
    return NULL;
  adopted.path = path ? arena_printf(&loader->storage, "%s", path) : NULL;
  loaded_plugin *kept = arena_copy(&loader->storage, &adopted, sizeof adopted);
  if (kept && (adopted.path || !path) && XH_PUSH(loader->loaded, kept))
    return kept;
  (void)fail_memory(error);
  return NULL;
}

const loaded_plugin *loader_adopt(struct loader *loader, const xh_head *head, failure *error) {
  return keep(loader, head, NULL, error);
}

// The dynamic linker maps what the headers promise, and touching a part that is missing is a bus
// error. Whatever else is wrong with the file, it reports by itself.
static bool is_cut_short(const char *path) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;
  ElfW(Ehdr) header;
  bool is_elf = descriptor >= 0 && fstat(descriptor, &status) == 0 &&
                descriptor_read(descriptor, 0, &header, sizeof header) == sizeof header &&
                memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
                header.e_phentsize == sizeof(ElfW(Phdr));
  bool is_cut = false;
  ElfW(Phdr) segment;
  for (size_t i = 0; is_elf && !is_cut && i < header.e_phnum; i++)
    is_cut = descriptor_read(descriptor, header.e_phoff + i * sizeof segment, &segment,
                             sizeof segment) != sizeof segment ||
             (segment.p_type == PT_LOAD &&
              xh_add_saturating(segment.p_offset, segment.p_filesz) > (uint64_t)status.st_size);
  if (descriptor >= 0)
    close(descriptor);
  return is_cut;
}

static bool read_descriptor(const char *path, const xh_head **head, failure *error) {
  if (access(path, R_OK) != 0)
    return fail(error, "%s", strerror(errno));
  if (is_cut_short(path))
    return fail(error, "cannot be loaded as a plugin (the file is cut short)");
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return fail(error, "cannot be loaded as a plugin (%s)", dlerror());
  void *symbol = dlsym(library, "xhost_plugin_v1");
  if (!symbol)
    return fail(error, "this library is no xhost plugin: it does not export xhost_plugin_v1");
  const xh_head *(*entry)(void);
  memcpy(&entry, &symbol, sizeof entry);
  *head = entry();
  return true;
}

static const loaded_plugin *load_file(struct loader *loader, const char *path, failure *error) {
  const char *outer = signals_blame(path);
  const xh_head *head;
  const loaded_plugin *loaded =
      read_descriptor(path, &head, error) ? keep(loader, head, path, error) : NULL;
  signals_blame(outer);
  if (!loaded)
    failure_prefix(error, "%s", path);
  return loaded;
}

static bool is_library_name(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot && strcmp(dot, ".so") == 0;
}

static bool is_in_folder(const char *folder, const char *name, char path[PATH_MAX]) {
  return snprintf(path, PATH_MAX, "%s/%s%s", folder, name, is_library_name(name) ? "" : ".so") <
             PATH_MAX &&
         access(path, F_OK) == 0;
}

static bool find_file(const struct loader *loader, const char *name, char path[PATH_MAX]) {
  for (size_t i = 0; i < loader->folders.count; i++)
    if (is_in_folder(loader->folders.items[i], name, path))
      return true;
  return false;
}

static const xh_plugin *find_command(const struct loader *loader, const char *name) {
  for (const xh_plugin *const *command = loader->commands; command && *command; command++)
    if (strcmp((*command)->head.name, name) == 0)
      return *command;
  return NULL;
}

bool loader_has(const struct loader *loader, const char *name) {
  char path[PATH_MAX];
  return find_file(loader, name, path) || find_command(loader, name);
}

const loaded_plugin *loader_load(struct loader *loader, const char *name, failure *error) {
  char path[PATH_MAX];
  if (strchr(name, '/'))
    return load_file(loader, name, error);
  if (find_file(loader, name, path))
    return load_file(loader, path, error);
  if (find_command(loader, name))
    return loader_adopt(loader, &find_command(loader, name)->head, error);
  const char *similar = is_in_folder(".", name, path) ? path : loader_suggest(loader, name);
  if (similar)
    failure_set(error, true, "there is no plugin '%s'%s; did you mean %s?", name,
                similar == path ? " in the plugin folders" : "", similar);
  else
    failure_set(error, true, "there is no plugin '%s'; `xhost --list-plugins` shows them", name);
  return NULL;
}

static int names_library(const struct dirent *entry) { return is_library_name(entry->d_name); }

static int compare_names(const void *left, const void *right) {
  return strcmp((*(loaded_plugin *const *)left)->head.name,
                (*(loaded_plugin *const *)right)->head.name);
}

static void load_if_possible(struct loader *loader, const char *name) {
  failure error = {0};
  if (loader_load(loader, name, &error))
    return;
  const char *complaint = arena_printf(&loader->storage, "%s", error.text);
  (void)(complaint && XH_PUSH(loader->complaints, complaint));
}

void loader_load_all(struct loader *loader) {
  if (loader->has_loaded_all)
    return;
  loader->has_loaded_all = true;
  for (const xh_plugin *const *command = loader->commands; command && *command; command++)
    load_if_possible(loader, (*command)->head.name);
  for (size_t i = 0; i < loader->folders.count; i++) {
    struct dirent **entries;
    int count = scandir(loader->folders.items[i], &entries, names_library, alphasort);
    for (int at = 0; at < count; at++) {
      // By name, so that a plugin hides its namesakes in later folders.
      load_if_possible(loader, entries[at]->d_name);
      free(entries[at]);
    }
    if (count >= 0)
      free(entries);
  }
  XH_SORT(loader->loaded, compare_names);
}

const char *loader_suggest(struct loader *loader, const char *typed) {
  loader_load_all(loader);
  const char *stem = arena_printf(&loader->storage, "%.*s", (int)strcspn(typed, "."), typed);
  xh_suggestion suggestion = {.typed = stem ? stem : typed};
  for (size_t i = 0; i < loader->loaded.count; i++)
    if (loader->loaded.items[i]->head.role == XH_ROLE_ANALYSIS)
      xh_consider(&suggestion, loader->loaded.items[i]->head.name);
  return suggestion.best;
}
