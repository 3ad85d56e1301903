/* The recorded machine's processes and threads, as they are at one moment. It is told of mappings,
 * forks and new names in time order. */
#ifndef PERF_MACHINE_H
#define PERF_MACHINE_H

#include "perf/spaces.h"

/* A thread. The first of a process, whose id the process has, holds what they all share. */
typedef struct task {
  const char *name;
  address_space space;
  uint32_t leader;
  uint32_t
      host_thread; /* valid unless it has a new name, which the host learns at its next sample */
  bool has_new_name;
} task;

/* Zero it, and initialise `addresses.files`. */
typedef struct machine {
  XH_VECTOR(task) tasks;
  xh_map by_ids;
  uint32_t last_mapping_process; /* stands in where samples do not name theirs */
  translator addresses;
} machine;

/* Takes an MMAP, MMAP2, KSYMBOL, COMM or FORK record; if it is too short, only its cursor is
 * changed. False after reporting why. */
bool machine_apply(machine *state, perf_record *record);

/* A sample's thread, valid until the machine is next used, and what it sees. NULL after reporting
 * why. */
const task *machine_find_thread(machine *state, uint32_t process_id, uint32_t thread_id,
                                address_space *view);

void machine_deinit(machine *state);

#endif
