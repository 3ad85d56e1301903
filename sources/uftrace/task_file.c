#include "task_file.h"

#include <stdlib.h>

enum { BUFFER_SIZE = 4 * LOOK_AHEAD, ALIGNMENT = 8 };

// With three bits of magic alone, one word in eight would pass for a record.
static const uint64_t longest_pause = 30ull * 24 * 3600 * 1000000000;
static const uint64_t longest_step_back = 1000000000;

static void close_stream(task_file *file) {
  if (file->stream)
    fclose(file->stream);
  file->stream = NULL;
}

bool task_file_open(task_file *file, const folder *files, int32_t thread_id) {
  close_stream(file);
  if (!file->buffer && !(file->buffer = malloc(BUFFER_SIZE)))
    return xh_feed_no_memory(files->feed);
  file->files = files;
  file->next = file->end = file->buffer;
  file->end_offset = 0;
  snprintf(file->name, sizeof file->name, "%d.dat", (int)thread_id);
  if (!folder_open(files, file->name, &file->stream))
    return false;
  file->exists = file->stream;
  return task_file_fill(file);
}

bool task_file_fill(task_file *file) {
  size_t kept = task_file_available(file);
  if (kept >= LOOK_AHEAD || !file->stream)
    return true;
  memmove(file->buffer, file->next, kept);
  size_t size = fread(file->buffer + kept, 1, BUFFER_SIZE - kept, file->stream);
  file->next = file->buffer;
  file->end = file->buffer + kept + size;
  file->end_offset += size;
  if (ferror(file->stream))
    return folder_fail(file->files, file->name);
  if (feof(file->stream))
    close_stream(file);
  return true;
}

bool task_file_goes_on_at(const task_file *file, size_t distance, uint64_t time) {
  if (distance + RECORD_SIZE > task_file_available(file))
    return !file->stream && distance <= task_file_available(file);
  task_record record = task_record_at(file->files, file->next + distance);
  if (record.type == TYPE_LOST)
    return record.is_valid && record.time == 0 && record.depth == 0 && !record.has_payload;
  return record.is_valid &&
         (!time || (record.time >= time ? record.time - time < longest_pause
                                        : time - record.time < longest_step_back));
}

bool task_file_skip_damage(task_file *file, uint64_t time) {
  uint64_t start = file->end_offset - task_file_available(file);
  do {
    bool is_at_end = task_file_available(file) < ALIGNMENT + RECORD_SIZE;
    file->next = is_at_end ? file->end : file->next + ALIGNMENT;
    if (!task_file_fill(file))
      return false;
  } while (!task_file_goes_on_at(file, 0, time));
  folder_note_stray_bytes(file->files, file->name, start,
                          file->end_offset - task_file_available(file) - start);
  return true;
}

void task_file_deinit(task_file *file) {
  close_stream(file);
  free(file->buffer);
}
