/* With --estimate-return, uftrace records only entries, and puts each exit halfway to the next. */
#ifndef UFTRACE_ESTIMATES_H
#define UFTRACE_ESTIMATES_H

#include "task.h"

/* The time of the record that was just taken from the file. A thread cannot return while it is
 * switched out, so an exit goes behind that, as uftrace's own commands have it. */
uint64_t corrected_time(const task_reader *reader, task_record record);

#endif
