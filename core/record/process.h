/* The processes that a recording starts, and the signals that are meant for them. */
#ifndef RECORD_PROCESS_H
#define RECORD_PROCESS_H

#include "base/failure.h"

#include <sys/types.h>

typedef struct launch {
  const char *path;
  const char *const *words;     /* this and the next end with NULL */
  const char *const *variables; /* NAME=VALUE, on top of the environment; or NULL */
  /* If not 0, it is a helper: this socket is its input, `log` takes its output, and the terminal's
   * signals do not reach it. */
  int control;
  int log;
  bool is_held; /* before its first instruction, until process_release */
} launch;

/* Call it before any signal is set up, so that children begin as this process did. */
void process_remember_signals(void);
/* Between these two, a signal that would end this process waits for process_wait. */
void process_hold_signals(void);
void process_free_signals(void);
/* Whether one of them has asked this process to end. */
bool process_is_interrupted(void);

/* As a shell finds a command. Free it. NULL sets errno. */
char *process_find(const char *name);
/* Tells the user, in words that a shell would take. */
void process_announce(const launch *what);
/* 0 after a failure. */
pid_t process_start(const launch *what, failure *error);
void process_release(pid_t child);
/* Returns the status of waitpid, or -1 for a process that is no child. Signals that are sent
 * meanwhile go on to the process that `addressee` names, or to the child if that is NULL or 0. */
int process_wait(pid_t child, pid_t (*addressee)(const void *context), const void *context);
/* The exit status for a status of waitpid. If that is of a signal, this process gets it too. */
int process_mimic(int status);

#endif
