/* An example source. It reads a log such as a small device might keep: the 8 bytes "STEPLOG1", and
 * then 32 bytes for each step that begins or ends. */
#include <endian.h>
#include <string.h>
#include <xhost/kit/records.h>
#include <xhost/kit/strings.h>

#define MAGIC "STEPLOG1"

typedef struct step {
  uint64_t microseconds; /* little-endian */
  uint8_t task;
  char sign;     /* '+' or '-' */
  char name[22]; /* padded with NUL */
} step;

typedef struct step_log {
  uint64_t offset;
  xh_strings names;
  XH_VECTOR(uint32_t) functions; /* by the number of the name */
  uint32_t threads[256];         /* by task: 1 + the host's index */
  step batch[XH_BATCH_SIZE];
} step_log;

static int32_t steps_probe(const xh_probe *probe) {
  return strncmp((const char *)probe->head, MAGIC, strlen(MAGIC)) == 0 ? XH_PROBE_SURE
                                                                       : XH_PROBE_NO;
}

static int32_t steps_open(void *state, const xh_feed *feed, xh_format *format) {
  step_log *log = state;
  format->contents = XH_INPUT_RECORDS;
  format->frequency = 1000000;
  log->offset = strlen(MAGIC);
  return feed->read(feed, log->batch, log->offset) < 0 ? XH_FAILED : XH_OK;
}

/* 0 after a failure. */
static uint32_t function_of(step_log *log, const xh_feed *feed, const step *next) {
  uint32_t number =
      xh_strings_number(&log->names, next->name, strnlen(next->name, sizeof next->name));
  if (number == XH_NONE || !XH_EXTEND(log->functions, (size_t)number + 1))
    return xh_feed_no_memory(feed);
  if (!log->functions.items[number]) {
    xh_function named = {.size = sizeof named, .symbol = log->names.texts.items[number].bytes};
    log->functions.items[number] = feed->named_function(feed, &named, NULL);
  }
  return log->functions.items[number];
}

static int32_t steps_read(void *state, const xh_feed *feed) {
  step_log *log = state;
  xh_record_writer out = {.feed = feed};
  int64_t size = feed->read(feed, log->batch, sizeof log->batch);
  if (size < 0)
    return XH_FAILED;
  for (size_t i = 0; i < (size_t)size / sizeof(step); i++, log->offset += sizeof(step)) {
    const step *next = &log->batch[i];
    if (next->sign != '+' && next->sign != '-')
      return xh_feed_fail(feed, log->offset, "a step's sign is neither + nor -");
    if (!log->threads[next->task])
      log->threads[next->task] = 1 + feed->thread(feed, 0, next->task);
    xh_record record = {.time = le64toh(next->microseconds),
                        .place = log->offset,
                        .function = function_of(log, feed, next),
                        .thread = log->threads[next->task] - 1,
                        .kind = (uint8_t)(next->sign == '+' ? XH_RECORD_ENTRY : XH_RECORD_EXIT)};
    if (!xh_write_record(&out, record))
      return XH_FAILED;
  }
  xh_flush_records(&out);
  xh_feed_stray_bytes(feed, (size_t)size % sizeof(step), log->offset);
  return (size_t)size < sizeof log->batch ? XH_DONE : XH_OK;
}

static void steps_close(void *state) {
  step_log *log = state;
  xh_strings_deinit(&log->names);
  free(log->functions.items);
}

static const xh_source descriptor = {
    .head = XH_SOURCE_HEAD("steps", step_log, "Reads a log of steps"),
    .probe = steps_probe,
    .open = steps_open,
    .read = steps_read,
    .close = steps_close,
};

XH_EXPORT(descriptor)
