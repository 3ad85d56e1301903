#include "salvage.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xhost/kit/scratch.h>

// Where LTTng puts a packet's size in bits: behind the magic, UUID, stream id, in newer traces an
// instance id, two times and the size of the content.
typedef struct packet_layout {
  size_t size_offset;
  size_t size_width;
} packet_layout;

typedef struct stream_file {
  char *path;
  uint64_t size;
  uint64_t whole_size; // of its whole packets
} stream_file;

typedef XH_VECTOR(stream_file) stream_list;

static bool find_layout(const char *metadata, packet_layout *layout) {
  layout->size_width = strstr(metadata, "uint64_t packet_size;") ? 8 : 4;
  layout->size_offset =
      24 + (strstr(metadata, "uint64_t stream_instance_id;") ? 8u : 0u) + 16 + layout->size_width;
  return strstr(metadata, "tracer_name = \"lttng-ust\";") &&
         strstr(metadata, "struct packet_context {");
}

static uint64_t number_at(const uint8_t *bytes, size_t width, bool is_big_endian) {
  uint64_t number = 0;
  for (size_t i = 0; i < width; i++)
    number = number << 8 | bytes[is_big_endian ? i : width - 1 - i];
  return number;
}

// 0 if no packet begins there. libbabeltrace2 aborts on some contents that exceed their packet.
static uint64_t packet_size_at(int descriptor, uint64_t offset, packet_layout layout) {
  uint8_t head[64];
  size_t size = layout.size_offset + layout.size_width;
  bool swaps_bytes;
  if (pread(descriptor, head, size, (off_t)offset) != (ssize_t)size ||
      !is_stream(head, size, &swaps_bytes))
    return 0;
  bool is_big_endian = (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) != swaps_bytes;
  const uint8_t *field = head + layout.size_offset;
  uint64_t bits = number_at(field, layout.size_width, is_big_endian);
  uint64_t content_bits = number_at(field - layout.size_width, layout.size_width, is_big_endian);
  return content_bits > bits || content_bits / 8 < size ? 0 : bits / 8;
}

static bool measure(stream_file *file, packet_layout layout) {
  int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return false;
  for (uint64_t size; (size = packet_size_at(descriptor, file->whole_size, layout)) &&
                      size <= file->size - file->whole_size;)
    file->whole_size += size;
  close(descriptor);
  return true;
}

static bool add_file(stream_list *files, const xh_feed *feed, const char *trace, const char *name,
                     packet_layout layout) {
  char *path = join_path(trace, name);
  struct stat status;
  if (path && (stat(path, &status) != 0 || !S_ISREG(status.st_mode))) {
    free(path);
    return true;
  }
  if (!path || !XH_PUSH(*files, (stream_file){.path = path, .size = (uint64_t)status.st_size})) {
    free(path);
    return xh_feed_no_memory(feed);
  }
  stream_file *file = &files->items[files->count - 1];
  if (strcmp(name, "metadata") == 0)
    file->whole_size = file->size;
  else if (!measure(file, layout))
    return xh_feed_refuse(feed, XH_NO_PLACE, "%s: %s", path, strerror(errno));
  if (file->whole_size < file->size) {
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "%s: offset %" PRIu64 ": %" PRIu64 " bytes make no whole packet", name,
                   file->whole_size, file->size - file->whole_size);
    xh_feed_stray_bytes(feed, file->size - file->whole_size, XH_NO_PLACE);
  }
  return true;
}

// Each of the next three fails with errno set.

// The path of the copy, which the caller frees.
static char *copy_whole_packets(salvage *work, const stream_file *file) {
  int copy = XH_RESERVE(work->copies, work->copies.count + 1) ? xh_scratch_open() : -1;
  if (copy < 0)
    return NULL;
  work->copies.items[work->copies.count++] = copy;
  int original = open(file->path, O_RDONLY | O_CLOEXEC);
  if (original < 0)
    return NULL;
  enum { STEP = 1 << 30 };
  uint64_t left = file->whole_size;
  for (ssize_t sent;
       left && (sent = sendfile(copy, original, NULL, left < STEP ? (size_t)left : STEP)) > 0;)
    left -= (uint64_t)sent;
  close(original);
  char *path;
  return left || asprintf(&path, "/proc/self/fd/%d", copy) < 0 ? NULL : path;
}

static char *target_of(salvage *work, const stream_file *file) {
  return file->whole_size == file->size ? realpath(file->path, NULL)
                                        : copy_whole_packets(work, file);
}

static const char *make_folder(salvage *work, const stream_list *files) {
  path_list kept = {0}, targets = {0};
  bool is_made = XH_PUSH(work->folders, (link_folder){0});
  for (size_t i = 0; is_made && i < files->count; i++)
    is_made = !files->items[i].whole_size ||
              (path_list_take(&kept, strdup(files->items[i].path)) &&
               path_list_take(&targets, target_of(work, &files->items[i])));
  link_folder *folder = is_made ? &work->folders.items[work->folders.count - 1] : NULL;
  is_made = folder && link_folder_init(folder, &kept, &targets);
  path_list_deinit(&kept);
  path_list_deinit(&targets);
  return is_made ? folder->path : NULL;
}

static const char *choose_folder(salvage *work, const xh_feed *feed, const char *trace,
                                 const stream_list *files) {
  bool is_damaged = false;
  for (size_t i = 0; i < files->count; i++)
    is_damaged |= files->items[i].whole_size < files->items[i].size;
  const char *folder = is_damaged ? make_folder(work, files) : trace;
  if (!folder)
    (void)xh_feed_fail(feed, XH_NO_PLACE, XH_SCRATCH_FAILURE, xh_scratch_folder(), strerror(errno));
  return folder;
}

const char *salvage_trace(salvage *work, const xh_feed *feed, const char *trace,
                          const char *metadata) {
  packet_layout layout;
  if (!find_layout(metadata, &layout))
    return trace;
  struct dirent **entries;
  int count = list_folder(trace, &entries);
  stream_list files = {0};
  bool is_listed = true;
  for (int i = 0; i < count && is_listed; i++)
    is_listed = add_file(&files, feed, trace, entries[i]->d_name, layout);
  free_entries(entries, count);
  const char *folder = is_listed ? choose_folder(work, feed, trace, &files) : NULL;
  for (size_t i = 0; i < files.count; i++)
    free(files.items[i].path);
  free(files.items);
  return folder;
}

void salvage_deinit(salvage *work) {
  for (size_t i = 0; i < work->folders.count; i++)
    link_folder_deinit(&work->folders.items[i]);
  free(work->folders.items);
  for (size_t i = 0; i < work->copies.count; i++)
    close(work->copies.items[i]);
  free(work->copies.items);
}
