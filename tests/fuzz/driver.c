#include "driver.h"

#include "cli/command_line.h"
#include "cli/config.h"
#include "commands/commands.h"
#include "host/options.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_WORDS = 32, MOST_FILES = 32 };

// A folder is its files one after another, each behind this mark and a line with its name.
static const char file_mark[] = "\n==> ";

// Recordings name the files that a program had mapped. The linker leads the host's `open` here, so
// that it reads none outside the current folder and a finding is the same on every machine.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __real_open64(const char *path, int flags, ...);
int __wrap_open64(const char *path, int flags, mode_t mode);

int __wrap_open64(const char *path, int flags, mode_t mode) {
  if ((flags & O_ACCMODE) != O_RDONLY || (*path != '/' && !strstr(path, "..")))
    return __real_open64(path, flags, mode);
  errno = ENOENT;
  return -1;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

// A new file, since some file systems write one to disk at once if it was truncated.
static bool store_file(const char *path, const char *bytes, size_t size) {
  unlink(path);
  FILE *file = fopen(path, "wb");
  if (!file)
    return false;
  bool is_written = size == 0 || fwrite(bytes, size, 1, file) == 1;
  return fclose(file) == 0 && is_written;
}

static bool empty_folder(const char *path) {
  mkdir(path, 0777);
  DIR *folder = opendir(path);
  if (!folder)
    return false;
  for (const struct dirent *entry; (entry = readdir(folder));)
    unlinkat(dirfd(folder), entry->d_name, 0);
  return closedir(folder) == 0;
}

// A name that no file can have is passed over.
static void store_member(const char *start, const char *end) {
  const char *newline = memchr(start, '\n', (size_t)(end - start));
  if (!newline || newline - start > NAME_MAX || memchr(start, '/', (size_t)(newline - start)))
    return;
  char path[sizeof "input/" + NAME_MAX];
  snprintf(path, sizeof path, "input/%.*s", (int)(newline - start), start);
  store_file(path, newline + 1, (size_t)(end - newline - 1));
}

static bool store_folder(const char *bytes, size_t size) {
  if (!empty_folder("input"))
    return false;
  const char *end = bytes + size;
  const char *mark = memmem(bytes, size, file_mark, strlen(file_mark));
  for (int files = 0; mark && files < MOST_FILES; files++) {
    const char *start = mark + strlen(file_mark);
    mark = memmem(start, (size_t)(end - start), file_mark, strlen(file_mark));
    store_member(start, mark ? mark : end);
  }
  return true;
}

bool fuzz_store(const fuzz_target *target, const void *bytes, size_t size) {
  return target->is_folder ? store_folder(bytes, size) : store_file("input", bytes, size);
}

bool fuzz_load_plugins(struct loader *loader) {
  failure error = {0};
  console_install();
  loader->commands = built_in_commands;
  if (!loader_add_folder(loader, XHOST_PLUGIN_FOLDER, &error))
    return false;
  loader_load_all(loader);
  return true;
}

static int read_config(void) {
  failure error = {0};
  struct plan plan = {0};
  host_options options = {0};
  bool is_read = config_read("input", &plan, &error) &&
                 options_apply(host_option_table(), &plan.host, NULL, &options, &plan.text, &error);
  plan_deinit(&plan);
  return is_read ? STATUS_DONE : report_failure(&error);
}

int fuzz_run(struct loader *loader, const char *command) {
  if (strcmp(command, FUZZ_READ_CONFIG) == 0)
    return read_config();
  static const char quietly[] = " --jobs 1 -o /dev/null";
  char line[FUZZ_LONGEST_COMMAND + sizeof quietly];
  snprintf(line, sizeof line, "%s%s", command, quietly);
  char *words[MOST_WORDS + 1] = {0};
  char *rest = line;
  for (size_t i = 0; i < MOST_WORDS; i++)
    words[i] = strsep(&rest, " ");

  // Reading a command line adds the default folders each time.
  size_t folders = loader->folders.count;
  failure error = {0};
  struct plan plan = {0};
  struct job job = {0};
  bool is_prepared =
      command_line_read(words, &plan, loader, &error) && job_prepare(&job, &plan, loader, &error);
  int status = is_prepared ? job_run(&job) : report_failure(&error);
  job_deinit(&job);
  plan_deinit(&plan);
  loader->folders.count = folders;
  return status;
}
