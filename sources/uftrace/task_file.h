/* The records of one thread, from TID.dat. Every function reports its own failure. */
#ifndef UFTRACE_TASK_FILE_H
#define UFTRACE_TASK_FILE_H

#include "folder.h"

enum { RECORD_SIZE = 16, RECORD_MAGIC = 5, DEPTH_RANGE = 1024 };
enum { TYPE_ENTRY, TYPE_EXIT, TYPE_LOST, TYPE_EVENT };

// A record, the most that can follow it, and the next record.
enum { LOOK_AHEAD = 2 * RECORD_SIZE + 0x10008 };

typedef struct task_record {
  uint64_t time;
  uint64_t address; // or an event's id, or how many records were lost
  uint32_t depth;
  uint8_t type;
  bool has_payload;
  bool is_valid;
} task_record;

typedef struct task_file {
  const folder *files;
  FILE *stream; // NULL once the buffer holds the end
  bool exists;
  char name[24];
  uint8_t *buffer;
  const uint8_t *next; // up to `end`: what is read but not taken
  const uint8_t *end;
  uint64_t end_offset;
} task_file;

static inline task_record task_record_at(const folder *files, const uint8_t *bytes) {
  uint64_t word = folder_number(files, bytes + 8, 8);
  return (task_record){.time = folder_number(files, bytes, 8),
                       .address = word >> 16,
                       .depth = word >> 6 & (DEPTH_RANGE - 1),
                       .type = word & 3,
                       .has_payload = word >> 2 & 1,
                       .is_valid = (word >> 3 & 7) == RECORD_MAGIC};
}

static inline size_t task_file_available(const task_file *file) {
  return (size_t)(file->end - file->next);
}

/* A thread without a file has no records. `file` is zeroed or was used before. */
bool task_file_open(task_file *file, const folder *files, int32_t thread_id);
/* Makes LOOK_AHEAD bytes available, or all that are left. */
bool task_file_fill(task_file *file);
/* Whether the file ends `distance` bytes on, or goes on with a record that may follow `time`. */
bool task_file_goes_on_at(const task_file *file, size_t distance, uint64_t time);
/* Skips to the next record that may follow `time`, and counts the bytes as stray. */
bool task_file_skip_damage(task_file *file, uint64_t time);
void task_file_deinit(task_file *file);

#endif
