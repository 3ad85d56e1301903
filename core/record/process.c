#include "record/process.h"

#include "base/descriptor.h"
#include "base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xhost/kit/write.h>

static sigset_t first_ignored, first_blocked, held;
static bool is_interrupted;

void process_remember_signals(void) {
  sigprocmask(SIG_BLOCK, NULL, &first_blocked);
  sigemptyset(&first_ignored);
  struct sigaction action;
  for (int number = 1; number <= SIGSYS; number++)
    if (sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
      sigaddset(&first_ignored, number);
}

void process_hold_signals(void) {
  static const int numbers[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2};
  sigemptyset(&held);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    if (!sigismember(&first_ignored, numbers[i]))
      sigaddset(&held, numbers[i]);
  sigaddset(&held, SIGCHLD);
  signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &held, NULL);
}

static void note_signal(int number) {
  is_interrupted |= number == SIGINT || number == SIGQUIT || number == SIGTERM || number == SIGHUP;
}

bool process_is_interrupted(void) {
  for (int number; (number = sigtimedwait(&held, NULL, &(struct timespec){0})) > 0;)
    note_signal(number);
  return is_interrupted;
}

void process_free_signals(void) {
  process_is_interrupted();
  sigprocmask(SIG_SETMASK, &first_blocked, NULL);
}

static bool is_runnable(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0)
    return false;
  errno = EACCES;
  return S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *process_find(const char *name) {
  if (strchr(name, '/'))
    return is_runnable(name) ? strdup(name) : NULL;
  const char *folders = getenv("PATH");
  for (const char *at = folders ? folders : "/bin:/usr/bin";; at++) {
    int length = (int)strcspn(at, ":");
    char *path;
    if (asprintf(&path, "%.*s/%s", length ? length : 1, length ? at : ".", name) < 0)
      return NULL;
    if (is_runnable(path))
      return path;
    free(path);
    if (!*(at += length))
      break;
  }
  errno = ENOENT;
  return NULL;
}

static void put_quoted(xh_output *out, const char *word) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
  const char *quote = *word && !word[strspn(word, plain)] ? "" : "'";
  xh_put(out, quote);
  for (; *word; word++)
    xh_put(out, *word == '\'' ? "'\\''" : (char[]){*word, '\0'});
  xh_put(out, quote);
}

void process_announce(const launch *what) {
  xh_buffer line;
  xh_output *out = xh_buffer_init(&line);
  for (const char *const *variable = what->variables; variable && *variable; variable++) {
    const char *value = strchr(*variable, '=') + 1;
    xh_printf(out, " %.*s", (int)(value - *variable), *variable);
    put_quoted(out, value);
  }
  for (const char *const *word = what->words; *word; word++) {
    xh_put_char(out, ' ');
    put_quoted(out, *word);
  }
  message(XH_NOTE, "running%s", xh_buffer_text(&line).bytes);
  xh_buffer_deinit(&line);
}

// In the child. It returns only if that fails.
static void become(const launch *what) {
  for (int number = 1; number <= SIGSYS; number++)
    signal(number, sigismember(&first_ignored, number) ? SIG_IGN : SIG_DFL);
  for (const char *const *variable = what->variables; variable && *variable; variable++)
    if (putenv((char *)*variable) != 0)
      return;
  if (what->control && (setsid() < 0 || dup2(what->control, STDIN_FILENO) < 0 ||
                        dup2(what->log, STDOUT_FILENO) < 0 || dup2(what->log, STDERR_FILENO) < 0))
    return;
  if (what->is_held && ptrace(PTRACE_TRACEME, 0, NULL, NULL) != 0)
    return;
  sigprocmask(SIG_SETMASK, &first_blocked, NULL);
  execvp(what->path, (char *const *)what->words);
}

// A traced child stops at each signal, and with SIGTRAP once it has become the program.
static bool await_hold(pid_t child) {
  int status;
  while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
    if (WSTOPSIG(status) == SIGTRAP)
      return true;
    ptrace(PTRACE_CONT, child, NULL, (long)WSTOPSIG(status));
  }
  return false;
}

pid_t process_start(const launch *what, failure *error) {
  int report[2], cause = 0;
  if (pipe2(report, O_CLOEXEC) != 0)
    return fail(error, "cannot run %s: %s", what->path, strerror(errno));
  pid_t child = fork();
  if (child <= 0) {
    if (child == 0)
      become(what);
    cause = errno;
    descriptor_write(report[1], &cause, sizeof cause);
    if (child == 0)
      raise(SIGKILL); // nothing of the parent's may be flushed or cleaned up twice
  }
  close(report[1]);
  bool has_started = child > 0 && (!what->is_held || await_hold(child));
  descriptor_read(report[0], FROM_CURRENT_OFFSET, &cause, sizeof cause);
  close(report[0]);
  if (has_started && !cause)
    return child;
  if (has_started)
    waitpid(child, NULL, 0);
  return fail(error, "cannot run %s%s: %s", what->path,
              what->is_held && cause == EPERM ? " under ptrace, which holds it for the recorder"
                                              : "",
              strerror(cause ? cause : EINTR));
}

void process_release(pid_t child) { ptrace(PTRACE_DETACH, child, NULL, NULL); }

int process_wait(pid_t child, pid_t (*addressee)(const void *context), const void *context) {
  int status = -1;
  while (waitpid(child, &status, WNOHANG) == 0) {
    siginfo_t sent;
    if (sigwaitinfo(&held, &sent) < 0 || sent.si_signo == SIGCHLD)
      continue;
    note_signal(sent.si_signo);
    pid_t named = addressee ? addressee(context) : 0;
    pid_t target = named ? named : child;
    // What the terminal sends has reached the whole group, but a hangup only a session's leader.
    bool has_arrived = sent.si_code == SI_KERNEL ? sent.si_signo != SIGHUP || getsid(0) != getpid()
                                                 : sent.si_pid == target;
    if (!has_arrived)
      kill(target, sent.si_signo);
  }
  return status;
}

int process_mimic(int status) {
  if (!WIFSIGNALED(status))
    return WEXITSTATUS(status);
  prctl(PR_SET_DUMPABLE, 0); // its core would replace the program's
  signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  return 128 + WTERMSIG(status);
}
