// Samples with perf. A program that perf starts is killed at Ctrl-C, whatever it makes of that
// signal. So it is started here, and held before its first instruction until perf has attached.
#include "base/descriptor.h"
#include "host/recordings.h"
#include "record/process.h"
#include "record/recorder.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xhost/plugin.h>

// The stacks of these are unwound from copies, which needs no frame pointers.
#if defined __x86_64__ || defined __aarch64__
#define CALL_GRAPH "--call-graph=dwarf,16384"
#else
#define CALL_GRAPH "--call-graph=fp"
#endif

typedef struct sampler {
  pid_t process;
  int control[2];
  int log;
} sampler;

static bool explain(const sampler *perf, failure *error) {
  char said[2048] = "";
  descriptor_read(perf->log, 0, said, sizeof said - 1);
  if (strstr(said, "perf_event_paranoid"))
    return fail(error, "this system forbids perf to sample; run `sudo sysctl "
                       "kernel.perf_event_paranoid=2`, and in a container allow perf_event_open");
  const char *cause = strstr(said, "Error:");
  cause = cause ? cause + strlen("Error:") : said;
  cause += strspn(cause, " \n");
  return fail(error, "perf failed (it must be 5.10 or later): %.*s", (int)strcspn(cause, "\n"),
              cause);
}

// The clock is the one event that every machine has. perf leaves out the kernel if it has to.
static bool attach(sampler *perf, struct take *take, pid_t program, const char *names,
                   failure *error) {
  char id[16], answer[4];
  snprintf(id, sizeof id, "%d", program);
  const char *data = take_path(take, error, RECORDING_LOGS "/perf.data");
  if (!data)
    return false;
  if ((perf->log = memfd_create("perf", MFD_CLOEXEC)) < 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, perf->control) != 0)
    return fail(error, "cannot run perf: %s", strerror(errno));
  const char *words[] = {"perf",
                         "--buildid-dir",
                         names,
                         "record",
                         "-e",
                         "cpu-clock",
                         "-F",
                         "999",
                         CALL_GRAPH,
                         "--buildid-all",
                         "--no-bpf-event",
                         "--delay=-1",
                         "--control=fd:0,0",
                         "-o",
                         data,
                         "-p",
                         id,
                         NULL};
  launch helper = {take->session->tool, words, .control = perf->control[1], .log = perf->log};
  process_announce(&helper);
  perf->process = process_start(&helper, error);
  close(perf->control[1]);
  return perf->process && ((descriptor_write(perf->control[0], "enable\n", strlen("enable\n")) &&
                            descriptor_read(perf->control[0], FROM_CURRENT_OFFSET, answer,
                                            sizeof answer) == sizeof answer) ||
                           explain(perf, error));
}

// It would go on for as long as any child of the program does.
static bool detach(sampler *perf, failure *error) {
  int status = 0;
  if (perf->process) {
    kill(perf->process, SIGINT);
    waitpid(perf->process, &status, 0);
  }
  bool is_good =
      !status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) || explain(perf, error);
  if (perf->control[0] >= 0)
    close(perf->control[0]);
  if (perf->log >= 0)
    close(perf->log);
  return is_good;
}

static bool record(struct take *take, failure *error) {
  struct session *session = take->session;
  const char *names = take_path(take, error, RECORDING_NAMES "/");
  // perf keeps only the files that have a build id.
  if (!names ||
      (session->file && !session->file->build_id && !take_keep_names(take, session->file, error)))
    return false;
  launch program = {session->program, session->command, .is_held = true};
  pid_t child = process_start(&program, error);
  if (!child)
    return false;
  sampler perf = {.control = {-1, -1}, .log = -1};
  take->has_run = attach(&perf, take, child, names, error);
  if (take->has_run) {
    process_announce(&program);
    process_release(child);
    take->status = process_wait(child, NULL, NULL);
  } else {
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
  }
  // perf links to the files, which a build may then write over.
  return detach(&perf, error) && take->has_run && take_own_files(take, names, error);
}

const struct recorder perf_recorder = {
    .name = "perf",
    .package = "linux-perf",
    .record = record,
    .stream = XH_WANT_SAMPLES,
    .empty_advice = "perf takes one sample for each millisecond on a processor, so give the "
                    "program more work",
};
