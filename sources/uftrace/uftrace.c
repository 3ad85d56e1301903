/* A uftrace.data folder. Its threads are read one after another, parents before their children. */
#include "task.h"

typedef struct uftrace_source {
  recording data;
  task_history *histories; // one for each task; NULL before the first read
  size_t next_task;
  bool is_in_task;
  task_reader reader;
} uftrace_source;

static bool file_begins_with(const char *path, const char *name, const char *expected) {
  char head[16] = "";
  FILE *file = open_in_folder(path, name);
  if (!file)
    return false;
  bool is_read = fread(head, strlen(expected), 1, file) == 1;
  fclose(file);
  return is_read && strcmp(head, expected) == 0;
}

static int32_t uftrace_probe(const xh_probe *probe) {
  if (!(probe->flags & XH_PROBE_DIRECTORY))
    return strcmp((const char *)probe->head, HEADER_MAGIC) == 0 ? XH_PROBE_MAYBE : XH_PROBE_NO;
  if (file_begins_with(probe->path, "info", HEADER_MAGIC))
    return XH_PROBE_SURE;
  return file_begins_with(probe->path, "task.txt", "SESS ") ? XH_PROBE_MAYBE : XH_PROBE_NO;
}

static int32_t uftrace_open(void *state, const xh_feed *feed, xh_format *format) {
  uftrace_source *source = state;
  if (!(feed->probe->flags & XH_PROBE_DIRECTORY))
    return xh_feed_fail(feed, XH_NO_PLACE,
                        "this is one file of a uftrace recording; give the folder that holds it");
  format->contents = XH_INPUT_RECORDS;
  format->frequency = 1000000000;
  format->place_unit = XH_PLACE_EVENT;
  return recording_read_info(&source->data, feed) ? XH_OK : XH_FAILED;
}

static bool prepare(uftrace_source *source, const xh_feed *feed) {
  task_reader_init(&source->reader, &source->data);
  if (!recording_read_tasks(&source->data))
    return false;
  source->histories = calloc(source->data.tasks.count, sizeof *source->histories);
  return source->histories ? switches_read(&source->data, source->histories)
                           : xh_feed_no_memory(feed);
}

static int32_t uftrace_read(void *state, const xh_feed *feed) {
  uftrace_source *source = state;
  if (!source->histories && !prepare(source, feed))
    return XH_FAILED;
  if (!source->is_in_task) {
    size_t index = source->next_task++;
    if (!task_begin(&source->reader, source->data.tasks.items[index], &source->histories[index]))
      return XH_FAILED;
  }
  int32_t status = task_read(&source->reader);
  xh_flush_records(&source->reader.frames.out);
  source->is_in_task = status == XH_OK;
  if (status != XH_DONE)
    return status;
  if (source->next_task < source->data.tasks.count)
    return XH_OK;
  if (!source->reader.frames.out.total)
    return xh_feed_fail(feed, XH_NO_PLACE,
                        "the recording has no calls; was the program built with -pg or "
                        "-finstrument-functions, and did uftrace's filters let any through?");
  return XH_DONE;
}

static void uftrace_close(void *state) {
  uftrace_source *source = state;
  for (size_t i = 0; source->histories && i < source->data.tasks.count; i++)
    free(source->histories[i].switches.items);
  free(source->histories);
  task_reader_deinit(&source->reader);
  recording_deinit(&source->data);
}

static const xh_source descriptor = {
    .head = XH_SOURCE_HEAD("uftrace", uftrace_source, "folders from uftrace record"),
    .probe = uftrace_probe,
    .open = uftrace_open,
    .read = uftrace_read,
    .close = uftrace_close,
};

XH_EXPORT(descriptor)
