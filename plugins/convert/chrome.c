// Chrome's trace format as viewers want it: numbers, times from 0, arguments and events.
#include "details.h"

#include <xhost/formats/chrome.h>

static void chrome_begin(void *state, const conversion *job) {
  xh_chrome *chrome = state;
  xh_chrome_init(chrome, job->host, job->out);
  chrome->origin = xh_trace_of(job->host)->first_time;
}

// A JSON string cannot hold every byte, so those that are no text come in hex as well.
static void put_data(xh_chrome *chrome, const uint8_t *bytes, size_t size) {
  xh_put_json_bytes(xh_chrome_argument(chrome, "data"), bytes, size);
  if (is_utf8(bytes, size))
    return;
  xh_output *out = xh_chrome_argument(chrome, "hex");
  xh_put_char(out, '"');
  put_hex(out, bytes, size);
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

static bool put_record(xh_chrome *chrome, const conversion *job, const xh_record *record,
                       const xh_detail *detail) {
  event_name_room room;
  xh_array values = typed_values(detail);
  if (is_event(record) ? !xh_chrome_instant_with(chrome, event_name(job, record, detail, room),
                                                 record->thread, record->time, values)
                       : !xh_chrome_record_with(chrome, record, values))
    return false;
  if (!detail)
    return true;
  if (detail->arguments.count)
    put_arguments(chrome, detail->arguments);
  if (record->kind == XH_RECORD_TYPED_EVENT)
    xh_put_unsigned(xh_chrome_argument(chrome, "type"), detail->event_type);
  if (detail->data_size)
    put_data(chrome, detail->data, detail->data_size);
  return true;
}

static bool chrome_write(void *state, const conversion *job, const xh_batch *batch) {
  XH_EACH (xh_record, record, batch->items) {
    if (is_known(record) && !put_record(state, job, record, xh_detail_of(batch, record)))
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

const writer chrome_writer = {.name = "chrome",
                              .state_size = sizeof(xh_chrome),
                              .wants = XH_WANT_BALANCED | XH_WANT_FIRST_TIME,
                              .partial_ends = ENDS_MARKED,
                              .begin = chrome_begin,
                              .write = chrome_write,
                              .end = chrome_end,
                              .deinit = chrome_deinit};
