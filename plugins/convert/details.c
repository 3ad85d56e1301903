#include "details.h"

#define OTHERS_KEEP_THEM "-f yaml, chrome and perfetto keep them"

bool is_utf8(const uint8_t *bytes, size_t size) {
  uint32_t character;
  for (size_t at = 0, length; at < size; at += length) {
    length = xh_utf8_next((const char *)bytes + at, size - at, &character);
    if (!length)
      return false;
  }
  return true;
}

bool is_text(const uint8_t *bytes, size_t size) {
  return is_utf8(bytes, size) && !memchr(bytes, 0, size);
}

const char *event_name(const conversion *job, const xh_record *event, const xh_detail *detail,
                       event_name_room room) {
  if (event->kind == XH_RECORD_TYPED_EVENT)
    return "typed event";
  if (job->header.traits & XH_FORMAT_XRAY || !detail || !detail->data_size ||
      detail->data_size >= sizeof(event_name_room) || !is_text(detail->data, detail->data_size))
    return "custom event";
  room[detail->data_size] = '\0';
  return memcpy(room, detail->data, detail->data_size);
}

void put_hex(xh_output *out, const uint8_t *bytes, size_t size) {
  static const char digits[] = "0123456789abcdef";
  for (size_t at = 0; at < size; at++)
    xh_put_bytes(out, (char[]){digits[bytes[at] >> 4], digits[bytes[at] & 15]}, 2);
}

void warn_of_lost_events(const conversion *job, const char *format, uint64_t count) {
  if (count)
    xh_report(job->host, XH_WARNING,
              "%s %s dropped, since %s has no place for events; " OTHERS_KEEP_THEM,
              xh_count_label(count).text, count == 1 ? "event was" : "events were", format);
}

void warn_of_lost_values(const conversion *job, const char *format, const char *what,
                         uint64_t count) {
  if (count && !job->is_like_llvm)
    xh_report(job->host, XH_WARNING,
              "%s has no place for %s, which were dropped from %s %s; " OTHERS_KEEP_THEM, format,
              what, xh_count_label(count).text, count == 1 ? "record" : "records");
}
