#include "switches.h"

#include <dirent.h>
#include <fnmatch.h>
#include <linux/perf_event.h>

// Each record ends in the ids of its process and thread, and its time.
enum { RECORD_HEAD_SIZE = 8, TRAILER_SIZE = 16, NAME_OFFSET = 16, LONGEST_RECORD = 0xffff };

static task_history *history_of(const recording *data, task_history *histories, const uint8_t *id) {
  uint32_t index = xh_map_find(&data->tasks_by_id, folder_number(&data->files, id, 4));
  return index == XH_NONE ? NULL : &histories[index];
}

static bool take_record(const recording *data, task_history *histories, const uint8_t *record,
                        size_t size) {
  if (size < RECORD_HEAD_SIZE + TRAILER_SIZE)
    return true;
  uint64_t type = folder_number(&data->files, record, 4);
  uint64_t time = folder_number(&data->files, record + size - 8, 8);
  task_history *history = history_of(data, histories, record + RECORD_HEAD_SIZE + 4);
  if (history && type == PERF_RECORD_SWITCH) {
    bool is_out = folder_number(&data->files, record + 4, 2) & PERF_RECORD_MISC_SWITCH_OUT;
    return XH_PUSH(history->switches, (context_switch){time, is_out}) ||
           xh_feed_no_memory(data->files.feed);
  }
  if (history && type == PERF_RECORD_COMM && size > NAME_OFFSET + TRAILER_SIZE &&
      time >= history->name_time) {
    history->name_time = time;
    snprintf(history->name, sizeof history->name, "%.16s", (const char *)record + NAME_OFFSET);
  }
  return true;
}

static bool read_records(const recording *data, task_history *histories, const char *name,
                         FILE *file) {
  uint8_t record[LONGEST_RECORD];
  off_t offset = 0;
  for (size_t size; fread(record, RECORD_HEAD_SIZE, 1, file) == 1; offset += (off_t)size) {
    size = (size_t)folder_number(&data->files, record + 6, 2);
    if (size < RECORD_HEAD_SIZE || fread(record + RECORD_HEAD_SIZE, 1, size - RECORD_HEAD_SIZE,
                                         file) != size - RECORD_HEAD_SIZE)
      break;
    if (!take_record(data, histories, record, size))
      return false;
  }
  if (ferror(file) || fseeko(file, 0, SEEK_END) != 0)
    return folder_fail(&data->files, name);
  if (ftello(file) > offset)
    folder_note_stray_bytes(&data->files, name, (uint64_t)offset,
                            (uint64_t)(ftello(file) - offset));
  return true;
}

static bool read_file(const recording *data, task_history *histories, const char *name) {
  FILE *file;
  if (!folder_open(&data->files, name, &file))
    return false;
  bool is_read = !file || read_records(data, histories, name, file);
  if (file)
    fclose(file);
  return is_read;
}

static int is_perf_file(const struct dirent *entry) {
  return fnmatch("perf-cpu*.dat", entry->d_name, 0) == 0;
}

static int compare_switches(const void *left_switch, const void *right_switch) {
  const context_switch *left = left_switch;
  const context_switch *right = right_switch;
  return left->time != right->time ? XH_COMPARE(left->time, right->time)
                                   : XH_COMPARE(right->is_out, left->is_out);
}

bool switches_read(const recording *data, task_history *histories) {
  struct dirent **entries;
  int count = scandir(data->files.feed->probe->path, &entries, is_perf_file, alphasort);
  if (count < 0)
    return folder_fail(&data->files, "cannot list the folder");
  bool is_read = true;
  for (int i = 0; i < count; i++) {
    is_read = is_read && read_file(data, histories, entries[i]->d_name);
    free(entries[i]);
  }
  free(entries);
  for (size_t i = 0; i < data->tasks.count; i++)
    XH_SORT(histories[i].switches, compare_switches);
  return is_read;
}
