// Records under uftrace, which starts the program itself, and tells of it only in its files.
#include "host/recordings.h"
#include "record/process.h"
#include "record/recorder.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <xhost/plugin.h>

#define DATA RECORDING_LOGS "/uftrace.data"

static bool calls_tracer(const elf_file *program) {
  static const char *const hooks[] = {"mcount", "_mcount", "__gnu_mcount_nc", "__fentry__",
                                      "__cyg_profile_func_enter"};
  for (size_t i = 0; i < sizeof hooks / sizeof *hooks; i++)
    if (imports(program, hooks[i]))
      return true;
  return false;
}

// uftrace gets in as a preloaded library, so never into a static program.
static bool fits(const elf_file *program) {
  return calls_tracer(program) ||
         (elf_file_section(program, "__patchable_function_entries", NULL) &&
          elf_file_section(program, ".interp", NULL));
}

// The number after the first `key` in one of its files, or -1.
static int number_after(const struct take *take, const char *name, const char *key) {
  char path[PATH_MAX], head[4096];
  snprintf(path, sizeof path, "%s/" DATA "/%s", take->folder, name);
  FILE *file = fopen(path, "re");
  size_t size = file ? fread(head, 1, sizeof head - 1, file) : 0;
  if (file)
    fclose(file);
  head[size] = '\0';
  const char *found = memmem(head, size, key, strlen(key));
  return found ? (int)strtol(found + strlen(key), NULL, 10) : -1;
}

static pid_t program_of(const void *take) {
  int id = number_after(take, "task.txt", " pid=");
  return id > 0 ? id : 0;
}

// Ctrl-C may end uftrace before the program, which then becomes a child of this process.
static int await_program(const struct take *take, pid_t tracer) {
  int own = process_wait(tracer, program_of, take);
  int status = program_of(take) ? process_wait(program_of(take), NULL, NULL) : -1;
  status = status < 0 ? number_after(take, "info", "exit_status:") : status;
  return status < 0 ? own : status;
}

static bool record(struct take *take, failure *error) {
  struct session *session = take->session;
  const char *data = take_path(take, error, DATA);
  if (!data || (session->file && !take_keep_names(take, session->file, error)))
    return false;
  XH_VECTOR(const char *) words = {0};
  bool is_good = XH_PUSH(words, "uftrace") && XH_PUSH(words, "record") && XH_PUSH(words, "-d") &&
                 XH_PUSH(words, data) &&
                 ((session->file && calls_tracer(session->file)) || XH_PUSH(words, "-P.")) &&
                 XH_PUSH(words, "--");
  for (const char *const *word = session->command; *word; word++)
    is_good = is_good && XH_PUSH(words, *word);
  pid_t tracer = 0;
  if ((is_good && XH_PUSH(words, NULL)) || fail_memory(error)) {
    launch uftrace = {.path = session->tool, .words = words.items};
    process_announce(&uftrace);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    tracer = process_start(&uftrace, error);
  }
  free(words.items);
  take->has_run = tracer != 0;
  if (tracer)
    take->status = await_program(take, tracer);
  return take->has_run;
}

const struct recorder uftrace_recorder = {
    .name = "uftrace",
    .package = "uftrace",
    .fits = fits,
    .record = record,
    .stream = XH_WANT_RECORDS,
    .empty_advice = "build the program with -pg and link it dynamically, or use --with perf",
};
