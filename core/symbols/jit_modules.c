// Finds the file in which a process named the code that it made.
#include "base/message.h"
#include "symbols/module_list.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define JIT_NAME "[JIT]"

static bool is_number_between(const char *name, const char *prefix, const char *suffix) {
  if (strncmp(name, prefix, strlen(prefix)) != 0)
    return false;
  name += strlen(prefix);
  size_t digits = strspn(name, "0123456789");
  return digits && strcmp(name + digits, suffix) == 0;
}

static bool is_map_path(const char *path) {
  return is_number_between(basename(path), "perf-", ".map");
}

bool is_jit_path(const char *path) {
  return is_map_path(path) || is_number_between(basename(path), "jit-", ".dump");
}

// With NULL, one whose name does not say which process it is of.
static module *given_with_name(const module_list *list, const char *name) {
  for (size_t i = 0; i < list->given_count; i++) {
    module *given = list->all.items[i];
    if (module_is(given, CONTENTS_JIT) &&
        (name ? strcmp(basename(given->facts.path), name) == 0 : !is_jit_path(given->facts.path))) {
      given->facts.name = JIT_NAME;
      return given;
    }
  }
  return NULL;
}

static bool has_trusted_owner(const struct stat *status) {
  return status->st_uid == 0 || status->st_uid == geteuid();
}

// Anyone may leave a file, or a link, in /tmp.
static bool check_owner(const char *path, int descriptor, failure *error) {
  struct stat entry, file;
  return (lstat(path, &entry) == 0 && has_trusted_owner(&entry) && fstat(descriptor, &file) == 0 &&
          has_trusted_owner(&file)) ||
         fail(error, "it belongs to neither you nor root; name it with -m to trust it");
}

// NULL if there is no such file, or after a warning.
static contents *read_found(const char *path, bool is_trusted) {
  int descriptor = open_found_file(path);
  if (descriptor < 0)
    return NULL;
  failure error = {0};
  contents *held = contents_create(CONTENTS_JIT);
  bool is_read = (held || fail_memory(&error)) &&
                 (is_trusted || check_owner(path, descriptor, &error)) &&
                 file_text_read_rest(&held->text, descriptor, &error) &&
                 jit_listing_read(&held->symbols, &held->text, path, &error);
  close(descriptor);
  if (is_read) {
    held->has_loaded_symbols = true;
    return held;
  }
  message(XH_WARNING, "%s is not used: %s", path, error.text);
  contents_destroy(held);
  return NULL;
}

// The process ids of another root mean nothing in this one.
static contents *find_file(const search_places *places, const char *path) {
  xh_array namesakes = search_places_named(places, basename(path));
  if (namesakes.count == 1)
    return read_found(XH_AT(found_path, namesakes, 0)->path, true);
  char rooted[PATH_MAX];
  snprintf(rooted, sizeof rooted, "%s%s", places->symfs ? places->symfs : "", path);
  return read_found(rooted, false);
}

module *find_jit_module(module_list *list, const char *path, failure *error) {
  module *given = given_with_name(list, basename(path));
  if (given || (given = given_with_name(list, NULL)))
    return given;
  contents *held = find_file(list->places, path);
  return held && module_list_own(list, held, error)
             ? module_list_append(list, JIT_NAME, held, error)
             : NULL;
}
