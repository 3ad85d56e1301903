#include "host/output.h"

#include "base/descriptor.h"
#include "base/signals.h"
#include "host/claims.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 1 << 17, DEFAULT_COLUMNS = 100 };

static void note_error(output_file *file) {
  file->error_number = file->error_number ? file->error_number : errno;
  file->stream.flags |= XH_OUTPUT_BROKEN;
}

static void flush(xh_output *stream, uint32_t bytes) {
  (void)bytes;
  output_file *file = (output_file *)stream;
  if (!(stream->flags & XH_OUTPUT_BROKEN) &&
      !descriptor_write(file->descriptor, file->buffer, (size_t)(stream->cursor - file->buffer)))
    note_error(file);
  stream->cursor = file->buffer;
}

static mode_t mode_for_new_files(void) {
  mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

// `old` is the file that this one will replace, or NULL.
static int open_beside(output_file *file, const struct stat *old) {
  if ((old && access(file->path, W_OK) != 0) || !(file->target = real_path_of(file->path)))
    return -1;
  int folder_length = (int)(strrchr(file->target, '/') - file->target);
  char *temporary;
  if (asprintf(&temporary, "%.*s/.xhost-XXXXXX", folder_length, file->target) < 0)
    return -1;
  // Listed first, so that no moment is left in which a signal would leave it behind.
  errno = EMFILE;
  int descriptor = signals_remove_on_death(temporary) ? mkostemp(temporary, O_CLOEXEC) : -1;
  if (descriptor < 0) {
    signals_forget(temporary);
    free(temporary);
    return -1;
  }
  file->temporary = temporary;
  fchmod(descriptor, old ? old->st_mode & 0777 : mode_for_new_files());
  return descriptor;
}

// Renaming over what the shell has opened, as in `-o /dev/stdout >> log`, would lose that file.
static int shared_stream(const struct stat *target) {
  struct stat stream;
  for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (fstat(descriptor, &stream) == 0 && stream.st_dev == target->st_dev &&
        stream.st_ino == target->st_ino)
      return descriptor;
  return -1;
}

static int open_destination(output_file *file) {
  struct stat old;
  bool exists = file->path && stat(file->path, &old) == 0;
  int stream = !file->path ? STDOUT_FILENO : exists ? shared_stream(&old) : -1;
  if (stream >= 0)
    return fcntl(stream, F_DUPFD_CLOEXEC, 0);
  if (exists && !S_ISREG(old.st_mode))
    return open(file->path, O_WRONLY | O_CLOEXEC);
  return open_beside(file, exists ? &old : NULL);
}

static void describe_terminal(output_file *file) {
  struct winsize window = {0};
  const char *no_colour = getenv("NO_COLOR");
  const char *terminal = getenv("TERM");
  bool has_colour = !(no_colour && *no_colour) && !(terminal && strcmp(terminal, "dumb") == 0);
  ioctl(file->descriptor, TIOCGWINSZ, &window);
  file->stream.flags = XH_OUTPUT_TERMINAL | (has_colour ? XH_OUTPUT_COLOUR : 0);
  file->stream.columns = window.ws_col ? window.ws_col : DEFAULT_COLUMNS;
}

output_file *output_open(const char *path, failure *error) {
  output_file *file = malloc(sizeof *file + BUFFER_SIZE);
  char *kept_path = strcmp(path, "-") ? strdup(path) : NULL;
  if (!file || (!kept_path && strcmp(path, "-") != 0)) {
    free(file);
    free(kept_path);
    (void)fail_memory(error);
    return NULL;
  }
  *file = (output_file){.stream = {.size = sizeof(xh_output),
                                   .cursor = file->buffer,
                                   .end = file->buffer + BUFFER_SIZE,
                                   .make_room = flush,
                                   .path = kept_path},
                        .path = kept_path};
  if ((file->descriptor = open_destination(file)) < 0) {
    note_error(file);
    output_check(file, error);
    output_destroy(file);
    return NULL;
  }
  if (isatty(file->descriptor))
    describe_terminal(file);
  return file;
}

bool output_check(const output_file *file, failure *error) {
  // The kit breaks an output, with no error number, when memory runs out.
  return !(file->stream.flags & XH_OUTPUT_BROKEN) ||
         fail(error, "cannot write %s: %s", file->path ? file->path : "to standard output",
              strerror(file->error_number ? file->error_number : ENOMEM));
}

bool output_lost_its_reader(const output_file *file) { return file->error_number == EPIPE; }

bool output_complete(output_file *file, failure *error) {
  flush(&file->stream, 0);
  if (close(file->descriptor) != 0)
    note_error(file);
  file->descriptor = -1;
  return output_lost_its_reader(file) || output_check(file, error);
}

static void forget_temporary(output_file *file) {
  signals_forget(file->temporary);
  free(file->temporary);
  file->temporary = NULL;
}

bool output_publish(output_file *file, failure *error) {
  if (!file->temporary)
    return true;
  if (rename(file->temporary, file->target) == 0)
    forget_temporary(file);
  else
    note_error(file);
  return output_check(file, error);
}

void output_destroy(output_file *file) {
  if (file->descriptor >= 0)
    close(file->descriptor);
  if (file->temporary) {
    unlink(file->temporary);
    forget_temporary(file);
  }
  free(file->target);
  free(file->path);
  free(file);
}
