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

// Looking beyond the probe's bytes makes the host copy the whole pipe, but takes nothing from it.
static int64_t peek(const xh_feed *feed, uint64_t offset, uint8_t header[RECORD_HEADER_SIZE]) {
  enum { FULL_HEAD = 65536 };
  const xh_probe *probe = feed->probe;
  if (offset + RECORD_HEADER_SIZE > probe->head_size)
    return probe->head_size < FULL_HEAD ? 0
                                        : feed->read_at(feed, offset, header, RECORD_HEADER_SIZE);
  memcpy(header, probe->head + offset, RECORD_HEADER_SIZE);
  return RECORD_HEADER_SIZE;
}

// perf's own records, but for those that bring the kernel's or are longer than they say.
static bool is_of_preamble(uint32_t type) {
  enum { PERF_TYPE_LIMIT = 128 };
  return type >= RECORD_ATTRIBUTE && type < PERF_TYPE_LIMIT && type != RECORD_TRACING_DATA &&
         type != RECORD_AUX_TRACE && type != RECORD_FINISHED_ROUND &&
         type != RECORD_FINISHED_INIT && type != RECORD_COMPRESSED && type != RECORD_COMPRESSED2;
}

// The records that describe a pipe's events come before all others. Gives their end, or -1.
static int64_t find_preamble_end(const byte_source *source) {
  const xh_feed *feed = source->feed;
  for (uint64_t end = PIPE_HEADER_SIZE;;) {
    uint8_t bytes[RECORD_HEADER_SIZE];
    int64_t count = peek(feed, end, bytes);
    if (count < 0)
      return -1;
    cursor header = {bytes, (size_t)count, source->is_big_endian, false};
    uint32_t type = take_u32(&header);
    take_u16(&header);
    uint16_t size = take_u16(&header);
    if (size < RECORD_HEADER_SIZE || !is_of_preamble(type))
      return (int64_t)end;
    count = peek(feed, end + size - RECORD_HEADER_SIZE, bytes);
    if (count < RECORD_HEADER_SIZE)
      return count < 0 ? -1 : (int64_t)end;
    end += size;
  }
}

static int32_t start_pipe(perf_header *header, recording_part *part) {
  uint8_t skipped[PIPE_HEADER_SIZE];
  part->source.is_sequential = true;
  int64_t end = find_preamble_end(&part->source);
  if (end < 0 || byte_source_read_at(&part->source, 0, skipped, sizeof skipped) < 0)
    return XH_FAILED;
  record_stream preamble = {&part->source, .offset = sizeof skipped, .limit = (uint64_t)end};
  perf_record record;
  int32_t status = XH_OK;
  while (status == XH_OK && (status = record_stream_next(&preamble, &record)) == XH_OK)
    status = header_take_record(header, &record) ? XH_OK : XH_FAILED;
  record_stream_deinit(&preamble);
  part->stream.offset = (uint64_t)end;
  part->stream.limit = UINT64_MAX;
  return status == XH_DONE ? XH_OK : XH_FAILED;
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
    return start_pipe(&input->header, part);
  if (!header_read(&input->header, &part->source))
    return XH_FAILED;
  part->stream.offset = input->header.data_start;
  part->stream.limit = input->header.data_end;
  return is_directory ? add_thread_files(input, source) : XH_OK;
}
