#include "estimates.h"

// 0 if there is none: then the exit is at the thread's end, and no estimate.
static uint64_t time_of_next_entry(const task_file *file) {
  for (size_t at = 0; at + RECORD_SIZE <= task_file_available(file); at += RECORD_SIZE) {
    task_record record = task_record_at(file->files, file->next + at);
    if (!record.is_valid || record.type != TYPE_EXIT)
      return record.is_valid ? record.time : 0;
  }
  return 0;
}

// The rest of the way to the next entry is halved again after each switch.
static uint64_t behind_switches(const task_reader *reader, uint64_t time) {
  const context_switch *switches = reader->history->switches.items;
  size_t count = reader->history->switches.count;
  uint64_t next_entry = 0;
  for (size_t i = reader->next_switch; i + 1 < count && switches[i].time <= time; i++) {
    if (!switches[i].is_out || switches[i + 1].is_out)
      continue;
    uint64_t resumed = switches[i + 1].time;
    next_entry = next_entry ? next_entry : time_of_next_entry(&reader->file);
    if (resumed > next_entry)
      break;
    time = resumed + (next_entry - resumed) / 2;
  }
  return time;
}

uint64_t corrected_time(const task_reader *reader, task_record record) {
  if (record.type != TYPE_EXIT)
    return record.time;
  // Callers that end together are a nanosecond apart, and follow the first.
  return record.time <= reader->frames.last_time ? reader->frames.last_time
                                                 : behind_switches(reader, record.time);
}
