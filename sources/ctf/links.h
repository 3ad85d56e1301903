/* A temporary folder of symbolic links that is removed however the run ends. */
#ifndef CTF_LINKS_H
#define CTF_LINKS_H

#include "folders.h"

#include <sys/types.h>

typedef struct link_folder {
  char *path;
  path_list links;
  pid_t janitor; // 0 if there is none
  int lifeline;  // the janitor waits for this pipe to close
} link_folder;

/* Makes a link to each of `targets`, with the base name of the same item of `files`. False with
 * errno set. Start with a zeroed struct, and deinit it either way. */
bool link_folder_init(link_folder *folder, const path_list *files, const path_list *targets);
void link_folder_deinit(link_folder *folder);

#endif
