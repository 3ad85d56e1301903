/* Reads one thread after another into records. */
#ifndef UFTRACE_TASK_H
#define UFTRACE_TASK_H

#include "addresses.h"
#include "frames.h"
#include "switches.h"
#include "task_file.h"
#include "values.h"

typedef struct task_reader {
  recording *data;
  task current;
  const task_history *history;
  size_t next_switch;
  // Before this time nothing happens but the thread's records. 0 before the first of them.
  uint64_t quiet_until;
  bool has_begun;
  uint32_t off_cpu_function;
  task_file file;
  address_space space;
  call_frames frames;
  spec_table specs;
  decoded_values values;
} task_reader;

void task_reader_init(task_reader *reader, recording *data);
/* False after reporting why. */
bool task_begin(task_reader *reader, task next, const task_history *history);
/* Writes about a batch of records. XH_OK, XH_DONE with the thread's last, or XH_FAILED. */
int32_t task_read(task_reader *reader);
void task_reader_deinit(task_reader *reader);

#endif
