#include "perf/parts.h"

#include "base/descriptor.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include <xhost/kit/feed.h>

static char *member_path(const char *directory, const char *name) {
  char *path;
  return asprintf(&path, "%s/%s", directory, name) < 0 ? NULL : path;
}

static bool is_recording_directory(const char *directory, bool *is_big_endian) {
  char *path = member_path(directory, "data");
  int file = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
  free(path);
  if (file < 0)
    return false;
  uint8_t magic[MAGIC_SIZE];
  bool is_read = descriptor_read(file, 0, magic, sizeof magic) == sizeof magic;
  close(file);
  return is_read && has_perf_magic(magic, is_big_endian);
}

static bool is_recording(const xh_probe *probe, bool *is_big_endian) {
  if (probe->flags & XH_PROBE_DIRECTORY)
    return is_recording_directory(probe->path, is_big_endian);
  return probe->head_size >= MAGIC_SIZE && has_perf_magic(probe->head, is_big_endian);
}

int32_t probe_perf_data(const xh_probe *probe) {
  bool is_big_endian;
  return is_recording(probe, &is_big_endian) ? XH_PROBE_SURE : XH_PROBE_NO;
}

// `member` is NULL for the input itself. NULL after reporting why.
static recording_part *add_part(intake *input, byte_source source, const char *member) {
  const xh_feed *feed = source.feed;
  source.member_path = member ? member_path(feed->probe->path, member) : NULL;
  if ((member && !source.member_path) ||
      !XH_PUSH(input->parts, (recording_part){.source = source})) {
    free(source.member_path);
    (void)xh_feed_out_of_memory(feed);
    return NULL;
  }
  return &input->parts.items[input->parts.count - 1];
}

static int is_thread_file(const struct dirent *entry) {
  const char *name = entry->d_name;
  return strncmp(name, "data.", 5) == 0 && name[5] && !name[5 + strspn(name + 5, "0123456789")];
}

static bool add_thread_file(intake *input, byte_source source, const char *name) {
  recording_part *part = add_part(input, source, name);
  int64_t length = part ? byte_source_length(&part->source) : -1;
  if (length >= 0)
    part->stream.limit = (uint64_t)length;
  return length >= 0;
}

// Each thread of `perf record --threads` writes bare records to a file of its own.
static int32_t add_thread_files(intake *input, byte_source source) {
  struct dirent **entries;
  int count = scandir(source.feed->probe->path, &entries, is_thread_file, alphasort);
  if (count < 0)
    return xh_feed_fail(source.feed, XH_NO_PLACE, "cannot list it: %s", strerror(errno));
  bool is_good = true;
  for (int i = 0; i < count; i++) {
    is_good = is_good && add_thread_file(input, source, entries[i]->d_name);
    free(entries[i]);
  }
  free(entries);
  return is_good ? XH_OK : XH_FAILED;
}

static int32_t start_pipe(recording_part *part) {
  uint8_t header[PIPE_HEADER_SIZE];
  part->source.is_sequential = true;
  part->stream.offset = sizeof header;
  part->stream.limit = UINT64_MAX;
  return byte_source_read_at(&part->source, 0, header, sizeof header) < 0 ? XH_FAILED : XH_OK;
}

int32_t find_parts(intake *input, const xh_feed *feed) {
  const xh_probe *probe = feed->probe;
  bool is_directory = probe->flags & XH_PROBE_DIRECTORY;
  byte_source source = {.feed = feed};
  if (!is_recording(probe, &source.is_big_endian))
    return xh_feed_fail(feed, XH_NO_PLACE, "it changed while it was being read");
  recording_part *part = add_part(input, source, is_directory ? "data" : NULL);
  if (!part)
    return XH_FAILED;
  if (probe->head_size >= PIPE_HEADER_SIZE &&
      load_u64(probe->head + 8, source.is_big_endian) == PIPE_HEADER_SIZE)
    return start_pipe(part);
  if (!header_read(&input->header, &part->source))
    return XH_FAILED;
  part->stream.offset = input->header.data_start;
  part->stream.limit = input->header.data_end;
  return is_directory ? add_thread_files(input, source) : XH_OK;
}
