#include "base/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

// A pipe may have been left non-blocking by whoever shares it.
static bool may_retry(int descriptor, short event) {
  struct pollfd wanted = {descriptor, event, 0};
  return errno == EINTR || (errno == EAGAIN && (poll(&wanted, 1, -1) >= 0 || errno == EINTR));
}

int64_t descriptor_read(int descriptor, uint64_t offset, void *buffer, size_t size) {
  size_t done = 0;
  while (done < size) {
    char *to = (char *)buffer + done;
    ssize_t count = offset == FROM_CURRENT_OFFSET
                        ? read(descriptor, to, size - done)
                        : pread(descriptor, to, size - done, (off_t)(offset + done));
    if (count == 0)
      break;
    if (count > 0)
      done += (size_t)count;
    else if (!may_retry(descriptor, POLLIN))
      return -1;
  }
  return (int64_t)done;
}

bool descriptor_write(int descriptor, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
    if (count >= 0)
      done += (size_t)count;
    else if (!may_retry(descriptor, POLLOUT))
      return false;
  }
  return true;
}

// Each is opened so that using it still fails, except that messages are dropped.
void descriptor_fill_standard_streams(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (fcntl(stream, F_GETFD) < 0)
      (void)(stream == STDOUT_FILENO ? open("/", O_RDONLY) : open("/dev/null", O_WRONLY));
}
