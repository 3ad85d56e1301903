// Chrome's trace format as viewers want it: numbers, times from 0, arguments and events.
#include "convert.h"

#include <xhost/formats/chrome.h>

static void chrome_begin(void *state, const conversion *job) {
  xh_chrome *chrome = state;
  xh_chrome_init(chrome, job->host, job->out);
  chrome->origin = xh_trace_of(job->host)->first_time;
}

static bool is_utf8(const uint8_t *bytes, size_t size) {
  uint32_t character;
  for (size_t at = 0, length; at < size; at += length) {
    length = xh_utf8_next((const char *)bytes + at, size - at, &character);
    if (!length)
      return false;
  }
  return true;
}

// A JSON string cannot hold every byte, so those that are no text come in hex as well.
static void put_data(xh_chrome *chrome, const uint8_t *bytes, size_t size) {
  static const char digits[] = "0123456789abcdef";
  xh_put_json_bytes(xh_chrome_argument(chrome, "data"), bytes, size);
  if (is_utf8(bytes, size))
    return;
  xh_output *out = xh_chrome_argument(chrome, "hex");
  xh_put_char(out, '"');
  for (size_t at = 0; at < size; at++)
    xh_put_bytes(out, (char[]){digits[bytes[at] >> 4], digits[bytes[at] & 15]}, 2);
  xh_put_char(out, '"');
}

static void put_arguments(xh_chrome *chrome, xh_array arguments) {
  xh_output *out = xh_chrome_argument(chrome, "arguments");
  for (uint32_t i = 0; i < arguments.count; i++) {
    xh_put_char(out, i ? ',' : '[');
    xh_put_unsigned(out, *XH_AT(uint64_t, arguments, i));
  }
  xh_put_char(out, ']');
}

static bool put_record(xh_chrome *chrome, const xh_record *record, const xh_detail *detail) {
  bool is_typed = record->kind == XH_RECORD_TYPED_EVENT;
  const char *event = is_typed ? "typed event" : "custom event";
  if (is_event(record) ? !xh_chrome_instant(chrome, event, record->thread, record->time)
                       : !xh_chrome_record(chrome, record))
    return false;
  if (!detail)
    return true;
  if (detail->arguments.count)
    put_arguments(chrome, detail->arguments);
  if (is_typed)
    xh_put_unsigned(xh_chrome_argument(chrome, "type"), detail->event_type);
  if (detail->data_size)
    put_data(chrome, detail->data, detail->data_size);
  return true;
}

static bool chrome_write(void *state, const conversion *job, const xh_batch *batch) {
  (void)job;
  XH_EACH (xh_record, record, batch->items) {
    if (is_known(record) && !put_record(state, record, xh_detail_of(batch, record)))
      return false;
  }
  return true;
}

static bool chrome_end(void *state, const conversion *job) {
  (void)job;
  xh_chrome_finish(state);
  return true;
}

static void chrome_deinit(void *state) { xh_chrome_deinit(state); }

const writer chrome_writer = {sizeof(xh_chrome), XH_WANT_BALANCED | XH_WANT_FIRST_TIME,
                              chrome_begin,      chrome_write,
                              chrome_end,        chrome_deinit};
