// A folder cannot be used without a name, as a file can, and a plugin gets no call when a signal
// ends the host. So a child process, the janitor, waits for that end and then removes the folder.
#include "links.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xhost/kit/scratch.h>

// Not mkdtemp, since the janitor must know every name before anything is made.
static bool choose_names(link_folder *folder, const path_list *files) {
  uint64_t number;
  char name[32];
  if (getentropy(&number, sizeof number) != 0)
    return false;
  snprintf(name, sizeof name, "xhost-%016" PRIx64, number);
  if (!(folder->path = join_path(xh_scratch_folder(), name)))
    return false;
  for (size_t i = 0; i < files->count; i++)
    if (!path_list_take(&folder->links, join_path(folder->path, basename(files->items[i]))))
      return false;
  return true;
}

// Safe in the child of a process with threads.
static void remove_all(const link_folder *folder) {
  for (size_t i = 0; i < folder->links.count; i++)
    unlink(folder->links.items[i]);
  rmdir(folder->path);
}

static bool start_janitor(link_folder *folder) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    return false;
  // Ctrl-C goes to the janitor too, which keeps all signals blocked.
  sigset_t all, earlier;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &earlier);
  pid_t child = fork();
  if (child == 0) {
    close(ends[1]);
    if (read(ends[0], &(char){0}, 1) == 0)
      remove_all(folder);
    _exit(0);
  }
  pthread_sigmask(SIG_SETMASK, &earlier, NULL);
  close(ends[0]);
  if (child < 0) {
    close(ends[1]);
    return false;
  }
  folder->janitor = child;
  folder->lifeline = ends[1];
  return true;
}

bool link_folder_init(link_folder *folder, const path_list *files, const path_list *targets) {
  bool is_made =
      choose_names(folder, files) && start_janitor(folder) && mkdir(folder->path, S_IRWXU) == 0;
  for (size_t i = 0; is_made && i < targets->count; i++)
    is_made = symlink(targets->items[i], folder->links.items[i]) == 0;
  return is_made;
}

void link_folder_deinit(link_folder *folder) {
  if (folder->janitor) {
    remove_all(folder);
    // Closing the pipe would not end it while a later janitor holds a copy.
    kill(folder->janitor, SIGKILL);
    waitpid(folder->janitor, NULL, 0);
    close(folder->lifeline);
  }
  path_list_deinit(&folder->links);
  free(folder->path);
}
