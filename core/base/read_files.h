/* The files that a run opened by itself, such as the programs that a recording names, so that no
 * output replaces one. Any thread may call. */
#ifndef BASE_READ_FILES_H
#define BASE_READ_FILES_H

#include <stdbool.h>

void read_files_note(const char *path);
/* Also true if memory ran out while one was noted, since nothing is then known to be safe. */
bool read_files_include(const char *path);
void read_files_forget(void);

#endif
