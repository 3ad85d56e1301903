#include "base/signals.h"

#include "base/descriptor.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_UNFINISHED_FILES = 1024, GUARD_STACK_SIZE = 1 << 16 };

static const struct {
  int number;
  const char *crash; // NULL for a request to stop
} endings[] = {{SIGINT, NULL},
               {SIGTERM, NULL},
               {SIGHUP, NULL},
               {SIGQUIT, NULL},
               {SIGXCPU, NULL},
               {SIGSEGV, "segmentation fault"},
               {SIGBUS, "bus error"},
               {SIGFPE, "arithmetic fault"},
               {SIGILL, "illegal instruction"},
               {SIGTRAP, "trap"},
               {SIGABRT, "abort"}};

enum { ENDINGS = sizeof endings / sizeof *endings };

static struct sigaction earlier_actions[ENDINGS];
static const char *_Atomic unfinished_files[MAX_UNFINISHED_FILES];
static _Thread_local const char *volatile running_plugin;

static void remove_unfinished_files(void) {
  for (size_t i = 0; i < MAX_UNFINISHED_FILES; i++) {
    const char *path = unfinished_files[i];
    if (path)
      unlink(path);
  }
}

static void say(const char *text) { descriptor_write(STDERR_FILENO, text, strlen(text)); }

static void blame(const char *what, const char *detail) {
  say(running_plugin ? "xhost: error: plugin " : "xhost: error: the host");
  say(running_plugin ? running_plugin : "");
  say(what);
  say(detail);
  say("\n");
}

// The signal is raised again, so that the shell, a debugger or a sanitizer sees the real cause.
static void on_signal(int number) {
  size_t at = 0;
  while (endings[at].number != number)
    at++;
  remove_unfinished_files();
  if (endings[at].crash)
    blame(" crashed: ", endings[at].crash);
  sigaction(number, &earlier_actions[at], NULL);
  raise(number);
}

static void on_exit_call(void) {
  remove_unfinished_files();
  if (!running_plugin)
    return;
  blame(" called exit", ", so no output is complete");
  _exit(EXIT_FAILURE); // whatever status the plugin gave
}

void signals_install(void) {
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK};
  sigfillset(&action.sa_mask);
  for (size_t i = 0; i < ENDINGS; i++) {
    sigaction(endings[i].number, NULL, &earlier_actions[i]);
    if (earlier_actions[i].sa_handler != SIG_IGN)
      sigaction(endings[i].number, &action, NULL);
  }
  // Both then show as failed writes.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  atexit(on_exit_call);
}

const char *signals_blame(const char *plugin) {
  const char *outer = running_plugin;
  running_plugin = plugin;
  return outer;
}

void *signals_guard_thread(void) {
  stack_t stack;
  if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
    return NULL;
  stack = (stack_t){.ss_sp = malloc(GUARD_STACK_SIZE), .ss_size = GUARD_STACK_SIZE};
  if (stack.ss_sp)
    sigaltstack(&stack, NULL);
  return stack.ss_sp;
}

void signals_release_thread(void *guard) {
  if (guard)
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  free(guard);
}

static bool replace_path(const char *old, const char *replacement) {
  for (size_t i = 0; i < MAX_UNFINISHED_FILES; i++) {
    if (unfinished_files[i] == old) {
      unfinished_files[i] = replacement;
      return true;
    }
  }
  return false;
}

bool signals_remove_on_death(const char *path) { return replace_path(NULL, path); }

void signals_forget(const char *path) { replace_path(path, NULL); }
