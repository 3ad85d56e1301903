/* What pages call inputs and threads. Functions that take the host are [finish]. */
#ifndef XHOST_DRAFT_TITLES_H
#define XHOST_DRAFT_TITLES_H

#include <stdbool.h>
#include <xhost/kit/write.h>
#include <xhost/trace.h>

XH_BEGIN_KIT

/* The last part of a path. A page that is passed around should not tell of its maker's folders. */
xh_text xh_file_name(const char *path);
/* What to call a page: the file name of an input, and how many more there are. Not escaped. */
void xh_put_inputs_title(xh_output *out, const xh_host *host);
/* "thread 5 (worker)" or "thread 5 (worker) of process 4". Not escaped. */
void xh_put_thread_title(xh_output *out, const xh_thread *thread, bool with_process);
bool xh_has_several_processes(const xh_host *host);

XH_END_KIT
#endif
