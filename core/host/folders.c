#include "host/folders.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool make_folders(const char *path, size_t *first_made, failure *error) {
  char *partial = strdup(path);
  if (!partial)
    return fail_memory(error);
  bool is_made = true;
  for (char *end = partial; is_made && *end;) {
    end = strchrnul(end + 1, '/');
    char separator = *end;
    *end = '\0';
    if (mkdir(partial, 0777) == 0)
      *first_made = *first_made ? *first_made : (size_t)(end - partial);
    else if (errno != EEXIST)
      is_made = fail(error, "cannot make the folder %s: %s", partial, strerror(errno));
    *end = separator;
  }
  free(partial);
  return is_made;
}

void remove_empty_folders(const char *path, size_t first_made) {
  char *partial = first_made ? strdup(path) : NULL;
  for (size_t end = partial ? strlen(partial) : 0; partial && end >= first_made; end--) {
    if (partial[end] && partial[end] != '/')
      continue;
    partial[end] = '\0';
    rmdir(partial);
  }
  free(partial);
}
