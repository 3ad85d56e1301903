#include "input/file.h"

#include "base/descriptor.h"
#include "base/scratch.h"
#include "input/unpack.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xhost/kit/units.h>

enum { HEAD_CAPACITY = 1 << 16, COPY_CAPACITY = 1 << 18, PIPE_CAPACITY = 1 << 20 };
enum { HEAD_PATIENCE = 200 };

struct input_file {
  int descriptor;
  bool is_pipe;
  uint32_t traits;
  bool is_live;
  bool is_seekable;
  bool was_cut;
  unpacker *packed;
  uint64_t length; // on disk, if known
  uint64_t position;
  _Atomic uint64_t bytes_read; // workers may read at once
  xh_probe probe;
  uint8_t head[HEAD_CAPACITY + 1];
};

static int64_t read_checked(input_file *file, uint64_t offset, void *buffer, size_t size,
                            failure *error) {
  int64_t count = descriptor_read(file->descriptor, offset, buffer, size);
  if (count < 0)
    (void)fail(error, "%s", strerror(errno));
  return count;
}

// What follows all that was read from the descriptor so far.
static int64_t read_onward(input_file *file, void *buffer, size_t size, failure *error) {
  if (!file->packed)
    return read_checked(file, FROM_CURRENT_OFFSET, buffer, size, error);
  int64_t count = unpacker_read(file->packed, buffer, size, error);
  file->was_cut = unpacker_was_cut(file->packed);
  return count;
}

// Waits for the first byte, and for each further one only so many milliseconds.
static int64_t read_arrived(input_file *file, char *buffer, size_t size, int patience,
                            failure *error) {
  struct pollfd waiting = {.fd = file->descriptor, .events = POLLIN};
  size_t total = 0;
  while (total < size && poll(&waiting, 1, total ? patience : -1) != 0) {
    ssize_t count = read(file->descriptor, buffer + total, size - total);
    if (count == 0)
      break;
    if (count < 0 && errno != EINTR && errno != EAGAIN) {
      (void)fail(error, "%s", strerror(errno));
      return -1;
    }
    total += count > 0 ? (size_t)count : 0;
  }
  return (int64_t)total;
}

static bool read_head(input_file *file, failure *error) {
  int64_t count = file->is_live
                      ? read_arrived(file, (char *)file->head, HEAD_CAPACITY, HEAD_PATIENCE, error)
                      : read_onward(file, file->head, HEAD_CAPACITY, error);
  if (count > 0 && is_packed(file->head, (size_t)count)) {
    file->is_seekable = false;
    file->traits |= XH_FORMAT_COMPRESSED;
    file->packed = unpacker_create(file->descriptor, file->head, (size_t)count, error);
    count = file->packed ? read_onward(file, file->head, HEAD_CAPACITY, error) : -1;
  }
  if (count < 0)
    return false;
  file->head[count] = '\0';
  file->probe.head_size = (uint32_t)count;
  file->probe.flags = file->is_seekable ? XH_PROBE_SEEKABLE : 0;
  return true;
}

static bool attach(input_file *file, const char *path, failure *error) {
  bool is_standard_input = strcmp(path, "-") == 0;
  file->probe = (xh_probe){.size = sizeof(xh_probe), .head = file->head, .path = path};
  file->descriptor = is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
    return fail(error, "%s", strerror(errno));
  if (S_ISDIR(status.st_mode)) {
    file->probe.flags = XH_PROBE_DIRECTORY;
    return true;
  }
  if (isatty(file->descriptor))
    return fail(error, "this is a terminal; name a trace file, or pipe one in");
  file->is_pipe = is_standard_input || !S_ISREG(status.st_mode);
  file->traits = S_ISREG(status.st_mode) ? 0 : XH_FORMAT_PIPE;
  file->is_live &= !S_ISREG(status.st_mode);
  file->is_seekable = S_ISREG(status.st_mode) && lseek(file->descriptor, 0, SEEK_CUR) == 0;
  file->length = file->is_seekable ? (uint64_t)status.st_size : 0;
  if (S_ISFIFO(status.st_mode))
    fcntl(file->descriptor, F_SETPIPE_SZ, PIPE_CAPACITY); // only faster, so it may fail
  return read_head(file, error);
}

input_file *input_file_open(const char *path, failure *error) {
  return input_file_open_as(path, AT_FULL_SPEED, error);
}

input_file *input_file_open_as(const char *path, reading_pace pace, failure *error) {
  input_file *file = calloc(1, sizeof *file);
  if (file)
    file->is_live = pace == AS_IT_ARRIVES;
  if (file ? attach(file, path, error) : fail_memory(error))
    return file;
  input_file_close(file);
  return NULL;
}

void input_file_close(input_file *file) {
  if (!file)
    return;
  unpacker_destroy(file->packed);
  if (file->descriptor >= 0)
    close(file->descriptor);
  free(file);
}

const xh_probe *input_file_probe(const input_file *file) { return &file->probe; }

bool input_file_is_pipe(const input_file *file) { return file->is_pipe; }

uint32_t input_file_traits(const input_file *file) { return file->traits; }

bool input_file_was_cut(const input_file *file) { return file->was_cut; }

void input_file_progress(const input_file *file, uint64_t *done, uint64_t *total) {
  *done = file->packed ? unpacker_packed_bytes(file->packed) : file->bytes_read;
  *total = file->length;
}

static int64_t read_stream(input_file *file, void *buffer, uint64_t size, failure *error) {
  size_t from_head = 0;
  if (file->position < file->probe.head_size) {
    from_head = file->probe.head_size - file->position;
    from_head = from_head < size ? from_head : size;
    memcpy(buffer, file->head + file->position, from_head);
  }
  int64_t count = read_onward(file, (char *)buffer + from_head, size - from_head, error);
  return count < 0 ? -1 : count + (int64_t)from_head;
}

int64_t input_file_read(input_file *file, void *buffer, uint64_t size, failure *error) {
  int64_t count = file->is_seekable ? input_file_read_at(file, file->position, buffer, size, error)
                                    : read_stream(file, buffer, size, error);
  if (count > 0)
    file->position += (uint64_t)count;
  return count;
}

int64_t input_file_read_some(input_file *file, void *buffer, uint64_t size, failure *error) {
  if (!file->is_live || file->packed || file->is_seekable)
    return input_file_read(file, buffer, size, error);
  if (file->position < file->probe.head_size)
    return input_file_read(file, buffer, xh_least(size, file->probe.head_size - file->position),
                           error);
  int64_t count = read_arrived(file, buffer, size, 0, error);
  file->position += count > 0 ? (uint64_t)count : 0;
  return count;
}

static bool copy_stream(input_file *file, int copy, uint64_t *length, failure *error) {
  char *buffer = malloc(COPY_CAPACITY);
  bool is_good =
      buffer ? scratch_append(copy, file->head, file->probe.head_size, error) : fail_memory(error);
  *length = file->probe.head_size;
  for (int64_t count = 1; is_good && count; *length += (uint64_t)count) {
    count = read_onward(file, buffer, COPY_CAPACITY, error);
    is_good = count >= 0 && scratch_append(copy, buffer, (size_t)count, error);
  }
  free(buffer);
  return is_good;
}

static bool make_seekable(input_file *file, failure *error) {
  if (file->is_seekable)
    return true;
  if (file->position > file->probe.head_size)
    return fail(error, "it must be read twice, which a pipe cannot be; save it to a file first");
  int copy = scratch_open(error);
  if (copy < 0)
    return false;
  bool is_copied = copy_stream(file, copy, &file->length, error);
  unpacker_destroy(file->packed);
  file->packed = NULL;
  close(file->descriptor);
  file->descriptor = copy;
  file->is_seekable = is_copied;
  return is_copied;
}

int64_t input_file_read_at(input_file *file, uint64_t offset, void *buffer, uint64_t size,
                           failure *error) {
  if (!make_seekable(file, error))
    return -1;
  // A log that is still being written is read as it was when it was opened.
  if (offset >= file->length)
    return 0;
  uint64_t left = file->length - offset;
  int64_t count = read_checked(file, offset, buffer, size < left ? size : left, error);
  if (count > 0)
    file->bytes_read += (uint64_t)count;
  return count;
}

int64_t input_file_length(input_file *file, failure *error) {
  return make_seekable(file, error) ? (int64_t)file->length : -1;
}

void input_file_rewind(input_file *file) {
  file->position = 0;
  file->bytes_read = 0;
}
