#include "record/record.h"

#include "base/message.h"
#include "host/console.h"
#include "host/folders.h"
#include "host/job.h"
#include "host/options.h"
#include "host/recordings.h"
#include "host/settings.h"
#include "record/process.h"
#include "record/recorder.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xhost/xhost.h>

enum { MAX_RUNS = 999 };

// In the order of --with, and of preference.
static const struct recorder *const recorders[] = {NULL, &xray_recorder, &uftrace_recorder,
                                                   &perf_recorder};

typedef struct record_options {
  uint64_t runs;
  uint32_t with;
  uint32_t views;
} record_options;

typedef struct recording {
  record_options options;
  const char *folder;
  const char *parent; // of a folder that -o names
  size_t first_made;  // of those on the way to it
  struct loader *loader;
  const struct recorder *recorder;
  struct session session;
  XH_VECTOR(const char *) command;
  int status; // the last of the program's that was not 0
} recording;

static bool read_plan(recording *self, const struct plan *plan, failure *error) {
  if (plan->steps.count > 1)
    return fail_usage(error, "record runs by itself; give its folder to the other plugins");
  host_options host = {0};
  setting_list others = {0};
  bool is_good = true;
  for (size_t i = 0; is_good && i < plan->host.count; i++) {
    setting given = plan->host.items[i];
    is_good =
        strcmp(given.key, "input") == 0 ? XH_PUSH(self->command, given.value)
        : strcmp(given.key, "quiet") == 0
            ? XH_PUSH(others, given)
            : fail_usage(error, "--%s is for reading a recording, not for making one", given.key);
  }
  const loaded_plugin *loaded = plan_step_load(plan->steps.items[0], self->loader, error);
  char *state = loaded ? calloc(1, loaded->output_offset + sizeof self->folder) : NULL;
  arena *text = &self->session.text;
  is_good =
      ((is_good && state && XH_PUSH(self->command, NULL)) || fail_memory(error)) &&
      options_apply(host_option_table(), &others, NULL, &host, text, error) &&
      options_apply(loaded->options, &plan->steps.items[0]->settings, "record", state, text, error);
  if (is_good) {
    memcpy(&self->options, state, sizeof self->options);
    memcpy(&self->folder, state + loaded->output_offset, sizeof self->folder);
    console_set_quiet(host.quiet);
  }
  free(state);
  free(others.items);
  self->session.command = self->command.items;
  return is_good && (self->command.count > 1 ||
                     fail_usage(error, "name a command, as in `xhost record -- ./app`"));
}

// NULL sets errno.
static const char *find_command(const char *name, arena *text) {
  char *path = process_find(name);
  const char *kept = path ? arena_printf(text, "%s", path) : NULL;
  free(path);
  return kept;
}

static bool choose_recorder(recording *self, failure *error) {
  struct session *session = &self->session;
  if (!(session->program = find_command(session->command[0], &session->text)))
    return fail(error, "cannot run %s: %s", session->command[0], strerror(errno));
  session->file = elf_file_try("%s", session->program);
  const struct recorder *chosen = recorders[self->options.with];
  for (size_t i = 1; !chosen && session->file && i < sizeof recorders / sizeof *recorders; i++)
    if (recorders[i]->fits && recorders[i]->fits(session->file))
      chosen = recorders[i];
  self->recorder = chosen = chosen ? chosen : &perf_recorder;
  return !chosen->package || (session->tool = find_command(chosen->name, &session->text)) ||
         fail(error, "%s is not in PATH; install it (on Debian: apt install %s)", chosen->name,
              chosen->package);
}

// mkdir is the one test of a name that two recordings cannot both pass.
static bool make_folder(recording *self, failure *error) {
  arena *text = &self->session.text;
  if (!self->folder) {
    for (unsigned number = 1;; number++) {
      self->folder =
          arena_printf(text, "%s-%u.xrec", strrchr(self->session.program, '/') + 1, number);
      if (!self->folder || mkdir(self->folder, 0777) == 0)
        return self->folder || fail_memory(error);
      if (errno != EEXIST)
        return fail(error, "cannot make %s: %s; name a place with -o", self->folder,
                    strerror(errno));
    }
  }
  if (strcmp(self->folder, "-") == 0)
    return fail_usage(error, "a recording is a folder, and cannot go to standard output");
  char *copy = arena_printf(text, "%s", self->folder);
  if (!(copy || fail_memory(error)) ||
      !make_folders(self->parent = dirname(copy), &self->first_made, error))
    return false;
  if (mkdir(self->folder, 0777) == 0)
    return true;
  return errno == EEXIST
             ? fail(error, "%s exists, and is left as it is; give -o a new name", self->folder)
             : fail(error, "cannot make the folder %s: %s", self->folder, strerror(errno));
}

static bool see_events(void *has_events, uint32_t stream, xh_batch batch, unsigned worker) {
  (void)stream, (void)worker;
  *(bool *)has_events |= batch.items.count > 0;
  return !*(bool *)has_events;
}

static bool is_alive(void *context) { return context != NULL; }

// Reads as far as the first event. What else there is to say, the user's own run will.
static bool has_events(recording *self, const char *folder) {
  bool has_any = false;
  failure ignored = {0};
  host_options options = {.inputs = xh_array_of(&folder, 1, sizeof folder), .jobs = 1};
  if (!recordings_unfold(&options, &self->session.text, &ignored))
    return false;
  source_list sources = {.loader = self->loader};
  analysis_settings settings = settings_from(&options, sources_catalogue(&sources), (xh_array){0});
  subscriber reader = {.wants = self->recorder->stream,
                       .context = &has_any,
                       .deliver = see_events,
                       .is_alive = is_alive};
  message_listen((listener){0});
  struct analysis *analysis = analysis_create(&settings, &ignored);
  if (analysis)
    analysis_run(analysis, xh_array_of(&reader, 1, sizeof reader), &ignored);
  analysis_destroy(analysis);
  console_install();
  sources_deinit(&sources);
  return has_any;
}

static bool is_cut_short(const struct take *take) {
  return WIFSIGNALED(take->status) || process_is_interrupted();
}

// It would count as a whole run of the series, or fail it. Readers pass over hidden folders.
static void set_aside(recording *self, const char *top, const struct take *take) {
  const char *name = strrchr(take->folder, '/') + 1;
  const char *hidden = arena_printf(&self->session.text, "%s/.%s", top, name);
  if (hidden && rename(take->folder, hidden) == 0)
    message(XH_WARNING, "%s is incomplete, so it is set aside as %s/.%s", name, self->folder, name);
}

static bool record_once(recording *self, const char *top, unsigned run, failure *error) {
  const struct recorder *recorder = self->recorder;
  struct take take = {.session = &self->session,
                      .folder = self->options.runs == 1
                                    ? top
                                    : arena_printf(&self->session.text, "%s/run-%03u", top, run)};
  if (!take.folder)
    return fail_memory(error);
  bool is_good = take_begin(&take, recorder->name, error) && recorder->record(&take, error) &&
                 (has_events(self, take.folder) || fail(error, "nothing was recorded in %s; %s",
                                                        take.folder, recorder->empty_advice));
  self->status = take.status ? take.status : self->status;
  if (!take.has_run)
    remove_tree(run == 1 ? top : take.folder);
  else if (run > 1 && (!is_good || is_cut_short(&take)))
    set_aside(self, top, &take);
  else if (is_good && WIFSIGNALED(take.status) && recorder->signal_caveat)
    message(XH_WARNING, "a signal ended the program, so %s", recorder->signal_caveat);
  return is_good;
}

static bool record_runs(recording *self, failure *error) {
  char top[PATH_MAX];
  if (!realpath(self->folder, top))
    return fail(error, "%s: %s", self->folder, strerror(errno));
  unsigned done = 0;
  bool is_good;
  process_hold_signals();
  do
    is_good = record_once(self, top, ++done, error);
  while (is_good && done < self->options.runs && !WIFSIGNALED(self->status) &&
         !process_is_interrupted());
  process_free_signals();
  if (is_good && done < self->options.runs)
    message(XH_WARNING, "a signal ended the series after %u of %u runs", done,
            (unsigned)self->options.runs);
  if (is_good)
    message(XH_NOTE, "recorded in %s; give that to `xhost view` or `xhost %s`", self->folder,
            done > 1 ? "diff --baseline" : "account");
  return is_good;
}

static int view(const recording *self) {
  failure error = {0};
  struct plan plan = {0};
  struct job job = {0};
  int status = plan_add_step(&plan, "view", &error) &&
                       plan_set(&plan, NULL, "input", self->folder, &error) &&
                       job_prepare(&job, &plan, self->loader, &error)
                   ? job_run(&job)
                   : report_failure(&error);
  job_deinit(&job);
  plan_deinit(&plan);
  return status;
}

bool record_is_wanted(const struct plan *plan, struct loader *loader) {
  for (size_t i = 0; i < plan->steps.count; i++) {
    const char *name = plan->steps.items[i]->plugin;
    const loaded_plugin *loaded =
        strcmp(name, record_command.head.name) ? NULL : loader_load(loader, name, &(failure){0});
    if (loaded && loaded->original == &record_command.head)
      return true;
  }
  return false;
}

int record_run(const struct plan *plan, struct loader *loader) {
  failure error = {0};
  recording self = {.loader = loader};
  bool is_recorded = read_plan(&self, plan, &error) && choose_recorder(&self, &error) &&
                     make_folder(&self, &error) && record_runs(&self, &error);
  int own = !is_recorded ? report_failure(&error) : self.options.views ? view(&self) : STATUS_DONE;
  remove_empty_folders(self.parent, self.first_made);
  elf_file_close((elf_file *)self.session.file);
  free(self.session.copies.items);
  free(self.command.items);
  arena_deinit(&self.session.text);
  return self.status ? self.status : W_EXITCODE(own, 0);
}

static const xh_option options[] = {
    {XH_OPTION("with", XH_CHOICE, record_options, with), .values = "auto|xray|uftrace|perf",
     .initial = "auto",
     .help = "the recorder; auto takes the first that the program was built for"},
    {XH_OPTION("runs", XH_INTEGER, record_options, runs), .values = "N", .initial = "1",
     .minimum = 1, .maximum = MAX_RUNS, .help = "record this many runs, as diff wants them"},
    {XH_OPTION("view", XH_FLAG, record_options, views), .help = "then open it, as xhost view does"},
};

const xh_plugin record_command = {
    .head = XH_PLUGIN_HEAD("record", record_options, "run a program, and record it into a folder"),
    .topic = XH_TOPIC_START,
    .description = "The recorder is XRay or uftrace if the program was built for one, and else "
                   "perf. The folder keeps the program's names, and is an input for every plugin. "
                   "It must be new, and is PROGRAM-N.xrec unless -o names it.",
    .extensions = "xrec/",
    .options = XH_ARRAY(options),
};
