/* One run of the program, and the folder that it fills. */
#ifndef RECORD_TAKE_H
#define RECORD_TAKE_H

#include "base/arena.h"
#include "symbols/elf_file.h"

#include <sys/stat.h>

typedef struct file_copy {
  struct stat original;
  const char *path;
} file_copy;

/* What the runs of one command share. */
struct session {
  const char *const *command; /* ends with NULL */
  const char *program;        /* the path of its first word */
  const elf_file *file;       /* NULL if that is no ELF file */
  const char *tool;           /* the path of the recorder's own program, if it has one */
  XH_VECTOR(file_copy) copies;
  arena text;
};

struct take {
  struct session *session;
  const char *folder; /* absolute, since the program may go elsewhere */
  bool has_run;
  int status; /* the program's, as of waitpid */
};

/* Gives an empty folder its label. */
bool take_begin(struct take *take, const char *recorder, failure *error);
/* A path below the folder, whose parents are made. NULL after a failure. */
XH_PRINTF(3, 4) const char *take_path(struct take *take, failure *error, const char *format, ...);
/* Each copies a file, and its debug file if that is another. */
bool take_keep_object(struct take *take, unsigned number, const elf_file *file, failure *error);
bool take_keep_names(struct take *take, const elf_file *file, failure *error);
/* Replaces each file below `folder` that also has a name elsewhere by a copy. */
bool take_own_files(struct take *take, const char *folder, failure *error);

/* Only for a folder that the recording made. */
void remove_tree(const char *folder);

#endif
