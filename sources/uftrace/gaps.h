/* Tells a thread's file that was lost from one that was never written. */
#ifndef UFTRACE_GAPS_H
#define UFTRACE_GAPS_H

#include "recording.h"

/* For a thread that is known to have made a call, but has no file. */
void gaps_note_missing_file(recording *data, const char *name);

#endif
