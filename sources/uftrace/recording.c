#include "recording.h"

#include <inttypes.h>

uint32_t recording_module(recording *data, const char *path, const char *build_id) {
  const char *key[] = {xh_strings_keep(&data->texts, path),
                       build_id ? xh_strings_keep(&data->texts, build_id) : NULL};
  if (!key[0] || (build_id && !key[1]))
    return XH_NONE;
  uint32_t index = xh_strings_number(&data->module_keys, key, sizeof key);
  bool is_new = index == data->modules.count;
  return !is_new || XH_PUSH(data->modules, (module){.path = key[0], .build_id = key[1]}) ? index
                                                                                         : XH_NONE;
}

// The fields of a line of task.txt. Those that it lacks are 0 or NULL.
typedef struct task_line {
  uint64_t time;
  uint64_t base;
  int32_t process;
  int32_t parent;
  int32_t thread;
  const char *session_id;
  const char *path;
} task_line;

static task_line split_task_line(char *line) {
  task_line fields = {0};
  char *quote = strchr(line, '"');
  if (quote) {
    *quote = '\0';
    fields.path = quote + 1;
    if ((quote = strrchr(quote + 1, '"')))
      *quote = '\0';
  }
  for (char *word, *value; (word = strsep(&line, " "));)
    if ((value = after_prefix(word, "timestamp="))) {
      fields.time = strtoull(value, &value, 10) * 1000000000u;
      fields.time += *value == '.' ? strtoull(value + 1, NULL, 10) : 0;
    } else if ((value = after_prefix(word, "pid="))) {
      fields.process = (int32_t)strtol(value, NULL, 10);
    } else if ((value = after_prefix(word, "ppid="))) {
      fields.parent = (int32_t)strtol(value, NULL, 10);
    } else if ((value = after_prefix(word, "tid="))) {
      fields.thread = (int32_t)strtol(value, NULL, 10);
    } else if ((value = after_prefix(word, "base="))) {
      fields.base = strtoull(value, NULL, 16);
    } else if ((value = after_prefix(word, "sid="))) {
      fields.session_id = value;
    }
  return fields;
}

// Each of these two is XH_NONE when memory runs out.
static uint32_t add_process(recording *data, int32_t id) {
  uint32_t index = xh_map_number(&data->processes_by_id, (uint32_t)id);
  bool is_new = index == data->processes.count;
  return !is_new || XH_PUSH(data->processes, (process){.id = id, .parent = XH_NONE}) ? index
                                                                                     : XH_NONE;
}

// Gives the index of the task's process.
static uint32_t add_task(recording *data, int32_t id, int32_t process_id) {
  uint32_t index = xh_map_number(&data->tasks_by_id, (uint32_t)id);
  if (index != data->tasks.count)
    return index == XH_NONE ? XH_NONE : data->tasks.items[index].process;
  uint32_t owner = add_process(data, process_id);
  return owner != XH_NONE && XH_PUSH(data->tasks, (task){id, owner, false}) ? owner : XH_NONE;
}

// Its line is written as the thread enters its first function.
static bool add_thread(recording *data, task_line fields) {
  if (add_task(data, fields.thread, fields.process) == XH_NONE)
    return false;
  data->tasks.items[xh_map_find(&data->tasks_by_id, (uint32_t)fields.thread)].has_called = true;
  return true;
}

static bool add_session(recording *data, task_line fields) {
  uint32_t owner = add_task(data, fields.process, fields.process);
  session added = {.time = fields.time,
                   .id = xh_strings_keep(&data->texts, fields.session_id),
                   .program = xh_strings_keep(&data->texts, fields.path)};
  return owner != XH_NONE && added.id && added.program &&
         XH_PUSH(data->processes.items[owner].sessions, added);
}

static bool add_fork(recording *data, task_line fields) {
  uint32_t parent = xh_map_find(&data->processes_by_id, (uint32_t)fields.parent);
  uint32_t child = add_task(data, fields.process, fields.process);
  if (child == XH_NONE)
    return false;
  // A parent that exits at once leaves its child to init. The first process is the best guess.
  if (parent == XH_NONE)
    parent = 0;
  if (parent < child) {
    data->processes.items[child].parent = parent;
    data->processes.items[child].fork_time = fields.time;
  }
  return true;
}

static bool add_library(recording *data, task_line fields) {
  uint32_t owner = add_task(data, fields.thread, fields.thread);
  late_library added = {fields.time, fields.base, xh_strings_keep(&data->texts, fields.session_id),
                        recording_module(data, fields.path, NULL)};
  return owner != XH_NONE && added.session_id && added.module != XH_NONE &&
         XH_PUSH(data->processes.items[owner].libraries, added);
}

static line_verdict verdict_of(bool has_memory) { return has_memory ? LINE_TAKEN : LINE_NO_MEMORY; }

static line_verdict take_task_line(void *context, char *line) {
  recording *data = context;
  task_line fields = split_task_line(line); // which leaves the first word in `line`
  bool has_image = fields.session_id && fields.path;
  if (strcmp(line, "SESS") == 0)
    return fields.process && has_image ? verdict_of(add_session(data, fields)) : LINE_MALFORMED;
  if (strcmp(line, "DLOP") == 0)
    return fields.thread && has_image ? verdict_of(add_library(data, fields)) : LINE_MALFORMED;
  if (strcmp(line, "FORK") == 0)
    return fields.process ? verdict_of(add_fork(data, fields)) : LINE_MALFORMED;
  if (strcmp(line, "TASK") == 0 && fields.process && fields.thread)
    return verdict_of(add_thread(data, fields));
  return fields.time && strcmp(line, "TASK") != 0 ? LINE_TAKEN : LINE_MALFORMED;
}

static int compare_tasks(const void *left_task, const void *right_task) {
  const task *left = left_task;
  const task *right = right_task;
  return left->process != right->process ? XH_COMPARE(left->process, right->process)
                                         : XH_COMPARE(left->id, right->id);
}

// Of sessions or of libraries.
static int compare_times(const void *left, const void *right) {
  return XH_COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

bool recording_read_tasks(recording *data) {
  FILE *file;
  if (!folder_open(&data->files, "task.txt", &file) ||
      (file && !folder_read_lines(&data->files, "task.txt", file, take_task_line, data)))
    return false;
  if (!data->tasks.count)
    return xh_feed_refuse(data->files.feed, XH_NO_PLACE,
                          "task.txt is %s, so no thread was recorded; was the program built with "
                          "-pg or -finstrument-functions?",
                          file ? "empty" : "missing");
  for (size_t i = 0; i < data->processes.count; i++) {
    XH_SORT(data->processes.items[i].sessions, compare_times);
    XH_SORT(data->processes.items[i].libraries, compare_times);
  }
  XH_SORT(data->tasks, compare_tasks);
  for (uint32_t i = 0; i < data->tasks.count; i++)
    if (!xh_map_put(&data->tasks_by_id, (uint32_t)data->tasks.items[i].id, i))
      return xh_feed_no_memory(data->files.feed);
  return true;
}

void recording_deinit(recording *data) {
  for (size_t i = 0; i < data->processes.count; i++) {
    process *owner = &data->processes.items[i];
    for (size_t j = 0; j < owner->sessions.count; j++)
      free(owner->sessions.items[j].mappings.items);
    free(owner->sessions.items);
    free(owner->libraries.items);
  }
  for (size_t i = 0; i < data->modules.count; i++)
    module_deinit(&data->modules.items[i]);
  free(data->processes.items);
  free(data->tasks.items);
  free(data->modules.items);
  xh_map_deinit(&data->processes_by_id);
  xh_map_deinit(&data->tasks_by_id);
  xh_strings_deinit(&data->module_keys);
  xh_strings_deinit(&data->texts);
}
