/* What the text files of a recording say: its settings, its processes and threads, and where each
 * module lay in their memory. Every function reports its own failure. */
#ifndef UFTRACE_RECORDING_H
#define UFTRACE_RECORDING_H

#include "modules.h"

enum { HEADER_SIZE = 40 };
#define HEADER_MAGIC "Ftrace!"

typedef struct mapping {
  uint64_t start;
  uint64_t end;
  uint32_t module;
} mapping;

// A program image. A process gets a new one from exec, and shares its parent's after fork.
typedef struct session {
  uint64_t time;
  const char *id;
  const char *program;
  bool is_loaded;
  XH_VECTOR(mapping) mappings;
} session;

// A library from dlopen.
typedef struct late_library {
  uint64_t time;
  uint64_t base;
  const char *session_id;
  uint32_t module;
} late_library;

typedef struct process {
  int32_t id;
  uint32_t parent; // XH_NONE if it was not recorded
  uint64_t fork_time;
  XH_VECTOR(session) sessions;
  XH_VECTOR(late_library) libraries;
} process;

typedef struct task {
  int32_t id;
  uint32_t process;
  bool has_called; // uftrace saw it enter a function
} task;

// From the file `info`. Each is NULL if absent.
typedef struct settings {
  const char *program;
  const char *command;
  const char *argument_specs;
  const char *result_specs;
  const char *known_arguments;
  const char *known_results;
  const char *pattern_type;
} settings;

typedef struct recording {
  folder files;
  uint32_t stack_limit;
  bool has_estimated_exits;
  bool lacks_a_file; // of a thread, so far
  settings info;
  XH_VECTOR(process) processes; // parents first
  XH_VECTOR(task) tasks;        // by process
  xh_map processes_by_id;
  xh_map tasks_by_id;
  XH_VECTOR(module) modules;
  xh_strings module_keys;
  xh_strings texts;
} recording;

/* Read `info` and `task.txt`, in that order. */
bool recording_read_info(recording *data, const xh_feed *feed);
bool recording_read_tasks(recording *data);
/* The module's index in `modules`, which may move. XH_NONE when memory runs out. */
uint32_t recording_module(recording *data, const char *path, const char *build_id);
void recording_deinit(recording *data);

#endif
