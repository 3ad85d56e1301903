#include "host/loader.h"

#include "commands/commands.h"
#include "host/adopt.h"
#include "host/signals.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xhost/kit/suggest.h>

bool loader_add_folder(loader *plugins, const char *folder, failure *error) {
  const char *kept = arena_printf(&plugins->storage, "%s", folder);
  return (kept && XH_PUSH(plugins->folders, kept)) || fail_memory(error);
}

// The build tree has the folder beside the executable, and an install beside its bin/.
const char *loader_home(loader *plugins) {
  char path[PATH_MAX];
  if (!realpath("/proc/self/exe", path))
    return NULL;
  for (int level = 0; level < 2 && strrchr(path, '/'); level++) {
    *strrchr(path, '/') = '\0';
    const char *folder = arena_printf(&plugins->storage, "%s/plugins", path);
    if (folder && access(folder, X_OK) == 0)
      return folder;
  }
  return NULL;
}

bool loader_add_default_folders(loader *plugins, failure *error) {
  const char *list = getenv("XHOST_PLUGIN_PATH");
  // An empty entry does not mean the current directory, as it would in PATH.
  for (const char *at = list ? list : ""; *(at += strspn(at, ":")); at += strcspn(at, ":")) {
    const char *folder = arena_printf(&plugins->storage, "%.*s", (int)strcspn(at, ":"), at);
    if (!folder || !XH_PUSH(plugins->folders, folder))
      return fail_memory(error);
  }
  const char *home = loader_home(plugins);
  return !home || loader_add_folder(plugins, home, error);
}

void loader_deinit(loader *plugins) {
  free(plugins->folders.items);
  free(plugins->loaded.items);
  free(plugins->complaints.items);
  arena_deinit(&plugins->storage);
}

static const loaded_plugin *keep(loader *plugins, const xh_head *head, const char *path,
                                 failure *error) {
  for (size_t i = 0; i < plugins->loaded.count; i++)
    if (plugins->loaded.items[i]->original == head)
      return plugins->loaded.items[i];
  loaded_plugin adopted;
  if (!adopt_descriptor(head, &adopted, &plugins->storage, error))
    return NULL;
  adopted.path = path ? arena_printf(&plugins->storage, "%s", path) : NULL;
  loaded_plugin *kept = arena_copy(&plugins->storage, &adopted, sizeof adopted);
  if (kept && (adopted.path || !path) && XH_PUSH(plugins->loaded, kept))
    return kept;
  (void)fail_memory(error);
  return NULL;
}

const loaded_plugin *loader_adopt(loader *plugins, const xh_head *head, failure *error) {
  return keep(plugins, head, NULL, error);
}

static bool read_descriptor(const char *path, const xh_head **head, failure *error) {
  if (access(path, R_OK) != 0)
    return fail(error, "%s", strerror(errno));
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

static const loaded_plugin *load_file(loader *plugins, const char *path, failure *error) {
  const char *outer = signals_blame(path);
  const xh_head *head;
  const loaded_plugin *loaded =
      read_descriptor(path, &head, error) ? keep(plugins, head, path, error) : NULL;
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

static bool find_file(const loader *plugins, const char *name, char path[PATH_MAX]) {
  for (size_t i = 0; i < plugins->folders.count; i++)
    if (is_in_folder(plugins->folders.items[i], name, path))
      return true;
  return false;
}

static const xh_plugin *find_command(const char *name) {
  for (const xh_plugin *const *command = built_in_commands; *command; command++)
    if (strcmp((*command)->head.name, name) == 0)
      return *command;
  return NULL;
}

bool loader_has(const loader *plugins, const char *name) {
  char path[PATH_MAX];
  return find_file(plugins, name, path) || find_command(name);
}

const loaded_plugin *loader_load(loader *plugins, const char *name, failure *error) {
  char path[PATH_MAX];
  if (strchr(name, '/'))
    return load_file(plugins, name, error);
  if (find_file(plugins, name, path))
    return load_file(plugins, path, error);
  if (find_command(name))
    return loader_adopt(plugins, &find_command(name)->head, error);
  const char *similar = is_in_folder(".", name, path) ? path : loader_suggest(plugins, name);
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

static void load_if_possible(loader *plugins, const char *name) {
  failure error = {0};
  if (loader_load(plugins, name, &error))
    return;
  const char *complaint = arena_printf(&plugins->storage, "%s", error.text);
  (void)(complaint && XH_PUSH(plugins->complaints, complaint));
}

void loader_load_all(loader *plugins) {
  if (plugins->has_loaded_all)
    return;
  plugins->has_loaded_all = true;
  for (const xh_plugin *const *command = built_in_commands; *command; command++)
    load_if_possible(plugins, (*command)->head.name);
  for (size_t i = 0; i < plugins->folders.count; i++) {
    struct dirent **entries;
    int count = scandir(plugins->folders.items[i], &entries, names_library, alphasort);
    for (int at = 0; at < count; at++) {
      // By name, so that a plugin hides its namesakes in later folders.
      load_if_possible(plugins, entries[at]->d_name);
      free(entries[at]);
    }
    if (count >= 0)
      free(entries);
  }
  XH_SORT(plugins->loaded, compare_names);
}

const char *loader_suggest(loader *plugins, const char *typed) {
  loader_load_all(plugins);
  const char *stem = arena_printf(&plugins->storage, "%.*s", (int)strcspn(typed, "."), typed);
  xh_suggestion suggestion = {.typed = stem ? stem : typed};
  for (size_t i = 0; i < plugins->loaded.count; i++)
    if (plugins->loaded.items[i]->head.role == XH_ROLE_ANALYSIS)
      xh_consider(&suggestion, plugins->loaded.items[i]->head.name);
  return suggestion.best;
}
