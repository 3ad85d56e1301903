#include "base/read_files.h"

#include <pthread.h>
#include <sys/stat.h>
#include <xhost/kit/strings.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static xh_strings identities;
static bool has_lost_one;

static bool identify(const char *path, uint64_t identity[2]) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return false;
  identity[0] = status.st_dev;
  identity[1] = status.st_ino;
  return true;
}

void read_files_note(const char *path) {
  uint64_t identity[2];
  if (!identify(path, identity))
    return;
  pthread_mutex_lock(&lock);
  has_lost_one |= xh_strings_number(&identities, identity, sizeof identity) == XH_NONE;
  pthread_mutex_unlock(&lock);
}

bool read_files_include(const char *path) {
  uint64_t identity[2];
  if (!identify(path, identity))
    return false;
  pthread_mutex_lock(&lock);
  bool is_read = has_lost_one || xh_strings_find(&identities, identity, sizeof identity) != XH_NONE;
  pthread_mutex_unlock(&lock);
  return is_read;
}

void read_files_forget(void) {
  xh_strings_deinit(&identities);
  has_lost_one = false;
}
