/* Who reads and who writes which file, so that a run never overwrites its own input and no two
 * outputs share a destination. A zeroed list is empty. */
#ifndef HOST_CLAIMS_H
#define HOST_CLAIMS_H

#include "base/arena.h"
#include "base/failure.h"

#include <sys/types.h>
#include <xhost/kit/vector.h>

typedef struct claim {
  bool exists;
  bool is_folder;
  dev_t device;
  ino_t inode;
  const char *real_path; /* NULL for a standard stream */
  const char *writer;    /* NULL for an input */
} claim;

typedef struct claim_list {
  XH_VECTOR(claim) claims;
  bool reads_standard_input;
  arena text;
} claim_list;

/* All inputs are claimed before any output. "-" is the standard stream. */
bool claim_input(claim_list *list, const char *path, failure *error);
bool claim_output(claim_list *list, const char *path, const char *writer, failure *error);
void claims_deinit(claim_list *list);

bool is_readable_once(const char *path);

/* The absolute path, without links, of a file that need not exist yet. Free it. NULL sets errno. */
char *real_path_of(const char *path);

#endif
