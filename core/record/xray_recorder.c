// Records in XRay's basic mode, the one that needs no help from the program.
//
// The runtime numbers the libraries as their initialisers run, and no log says which is which. The
// dynamic linker can write that order down, dlopen included, so nothing is put into the process.
#include "base/message.h"
#include "host/recordings.h"
#include "record/process.h"
#include "record/recorder.h"
#include "symbols/module_list.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <xhost/plugin.h>

#define LOG_PREFIX "xray."
#define LINKER_LOGS "linker"
#define INITIALISER "calling init: "

enum { MAX_LOG_PATH = 255 }; // the runtime's

static bool has_map(const elf_file *program) {
  return elf_file_section(program, XRAY_MAP_SECTION, NULL);
}

// False with no failure if the numbers from here on cannot be known.
static bool number_library(struct take *take, const char *path, bool is_in_child, unsigned *count,
                           failure *error) {
  elf_file *library = elf_file_try("%s", path);
  bool is_numbered = library && imports(library, "__xray_register_dso");
  bool goes_on = library && !(is_numbered && *count == XRAY_OBJECT_COUNT - 1);
  if (!goes_on)
    message(XH_WARNING, "%s %s, so it and the libraries loaded after it have no names", path,
            library ? "is one library too many for XRay" : "cannot be read from here");
  else if (is_numbered && is_in_child)
    message(XH_WARNING, "a child process loaded %s, whose calls have no names or wrong ones", path);
  else if (is_numbered)
    goes_on = take_keep_object(take, ++*count, library, error);
  if (is_numbered && *path != '/')
    message(XH_WARNING,
            "names come from %s as seen from here; if the program had changed its "
            "folder, they are wrong",
            path);
  elf_file_close(library);
  return goes_on;
}

// Each line begins with the id of its process.
static bool keep_libraries(struct take *take, pid_t program, failure *error) {
  const char *path = take_path(take, error, LINKER_LOGS "/log.%d", program);
  FILE *log = path ? fopen(path, "re") : NULL;
  if (!log)
    return path != NULL; // a static program
  char *line = NULL;
  size_t capacity = 0;
  unsigned count = 0;
  for (bool goes_on = true; goes_on && getline(&line, &capacity, log) > 0;) {
    line[strcspn(line, "\n")] = '\0';
    const char *said = strstr(line, INITIALISER);
    if (said && strchr(said, '/')) // the vdso has no path
      goes_on = number_library(take, said + strlen(INITIALISER), strtol(line, NULL, 10) != program,
                               &count, error);
  }
  free(line);
  fclose(log);
  return !error->has_failed;
}

// Other instrumented programs that it starts write logs too, with ids of their own.
static bool set_aside_other_logs(struct take *take, const char *own, failure *error) {
  const char *logs = take_path(take, error, RECORDING_LOGS "/");
  DIR *folder = logs ? opendir(logs) : NULL;
  if (!folder)
    return fail(error, "%s/" RECORDING_LOGS ": %s", take->folder, strerror(errno));
  for (const struct dirent *entry; !error->has_failed && (entry = readdir(folder));) {
    const char *name = entry->d_name;
    if (*name == '.' || (strlen(name) == strlen(own) && !strncmp(name, own, strlen(own) - 6)))
      continue;
    const char *aside = take_path(take, error, "others/%s", name);
    if (aside && renameat(dirfd(folder), name, dirfd(folder), aside) == 0)
      message(XH_WARNING, "%s is of another program; read it by itself, with -m", aside);
    else
      (void)fail(error, "cannot move %s%s: %s", logs, name, strerror(errno));
  }
  closedir(folder);
  return !error->has_failed;
}

static const char *users(const char *variable) {
  const char *value = getenv(variable);
  return value ? value : "";
}

static bool record(struct take *take, failure *error) {
  struct session *session = take->session;
  if (!session->file || !has_map(session->file))
    return fail(error, "%s has no XRay instrumentation map; build it with clang -fxray-instrument",
                session->program);
  const char *base = take_path(take, error, RECORDING_LOGS "/" LOG_PREFIX);
  const char *pattern = take_path(take, error, RECORDING_LOGS "/" LOG_PREFIX "%s.XXXXXX",
                                  basename(session->command[0]));
  const char *linker_logs = take_path(take, error, LINKER_LOGS "/");
  if (!base || !pattern || !linker_logs)
    return false;
  if (strlen(pattern) > MAX_LOG_PATH || strchr(base, '"'))
    return fail(error, "XRay cannot write to %s; give -o a path that is short and has no \"",
                take->folder);
  // Of two settings the later holds.
  const char *variables[] = {
      arena_printf(
          &session->text,
          "XRAY_OPTIONS=patch_premain=true xray_mode=xray-basic %s%sxray_logfile_base=\"%s\"",
          users("XRAY_OPTIONS"), *users("XRAY_OPTIONS") ? " " : "", base),
      arena_printf(&session->text,
                   "XRAY_BASIC_OPTIONS=func_duration_threshold_us=0 max_stack_depth=16384%s%s",
                   *users("XRAY_BASIC_OPTIONS") ? " " : "", users("XRAY_BASIC_OPTIONS")),
      arena_printf(&session->text, "LD_DEBUG_OUTPUT=%slog", linker_logs), "LD_DEBUG=files", NULL};
  if (!variables[0] || !variables[1] || !variables[2])
    return fail_memory(error);
  if (!take_keep_object(take, 0, session->file, error))
    return false;
  launch program = {session->program, session->command, variables, .is_held = false};
  process_announce(&program);
  pid_t child = process_start(&program, error);
  if (!child)
    return false;
  take->has_run = true;
  take->status = process_wait(child, NULL, NULL);
  bool is_kept = keep_libraries(take, child, error);
  remove_tree(linker_logs);
  return is_kept && set_aside_other_logs(take, basename(pattern), error);
}

const struct recorder xray_recorder = {
    .name = "xray",
    .fits = has_map,
    .record = record,
    .stream = XH_WANT_RECORDS,
    .empty_advice = "build with -fxray-instruction-threshold=1, or if the program ends by a signal "
                    "or _exit, set XRAY_BASIC_OPTIONS=thread_buffer_size=1",
    .signal_caveat = "up to 1023 of each thread's last records were not yet written; "
                     "XRAY_BASIC_OPTIONS=thread_buffer_size=1 keeps all, but is slow",
};
