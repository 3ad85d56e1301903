/* The recorded machine's processes and threads, as they are at one moment. It is told of mappings,
 * forks and new names in time order. */
#ifndef PERF_MACHINE_H
#define PERF_MACHINE_H

#include "perf/spaces.h"

/* A thread. The first of a process, whose id the process has, holds what they all share. */
struct task {
  const char *name;
  address_space space;
  uint32_t leader;
  uint32_t process_id;
  uint32_t thread_id;
  uint32_t host_thread; /* valid unless it has a new name, which the host has yet to learn */
  bool has_new_name;
};

/* Zero it, and initialise `addresses.files`. */
typedef struct machine {
  XH_VECTOR(struct task) tasks;
  xh_map by_ids;
  uint32_t last_mapping_process; /* stands in where samples do not name theirs */
  translator addresses;
} machine;

/* Takes an MMAP, MMAP2, KSYMBOL, COMM or FORK record; if it is too short, only its cursor is
 * changed. False after reporting why. */
bool machine_apply(machine *state, perf_record *record);

/* The task's index, old or new. XH_NONE when memory runs out. */
uint32_t machine_find_task(machine *state, uint32_t process_id, uint32_t thread_id);

/* Valid until a task is added. */
static inline struct task *machine_task(const machine *state, uint32_t index) {
  return &state->tasks.items[index];
}

static inline struct task *machine_leader(const machine *state, uint32_t index) {
  return machine_task(state, machine_task(state, index)->leader);
}

/* The host's index for a task that has a sample. */
uint32_t machine_host_thread(machine *state, uint32_t index);

void machine_deinit(machine *state);

#endif
