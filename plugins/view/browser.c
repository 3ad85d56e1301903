// Opens the page in the user's browser.
#include "view.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

// The browser gets a session of its own, so that Ctrl-C does not close its other tabs, and none of
// the terminal. It is not waited for: xdg-open may last as long as the browser does.
static int spawn_apart(const char *program, const char *address) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  sigset_t none, all;
  sigemptyset(&none);
  sigfillset(&all);
  posix_spawn_file_actions_init(&actions);
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  char *const words[] = {(char *)program, (char *)address, NULL};
  pid_t child;
  int error = posix_spawnp(&child, program, &actions, &attributes, words, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

void open_browser(const xh_host *host, const char *address) {
  const char *chosen = getenv("BROWSER");
  const char *program = chosen && *chosen ? chosen : "xdg-open";
  int error = spawn_apart(program, address);
  if (error)
    xh_report(host, XH_NOTE, "cannot run %s: %s; open the address in a browser yourself", program,
              strerror(error));
}
