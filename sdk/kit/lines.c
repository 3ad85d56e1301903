#include <xhost/kit/lines.h>

// Leaves the partial line at the start of a buffer that has room for `size` bytes more.
static bool make_room(xh_line_reader *reader, const char *partial, size_t size) {
  size_t needed = reader->partial_size + size;
  char *buffer = needed > reader->capacity ? xh_read_buffer(needed + needed / 2) : reader->buffer;
  if (!buffer)
    return false;
  if (reader->partial_size)
    memmove(buffer, partial, reader->partial_size);
  if (buffer != reader->buffer) {
    free(reader->buffer);
    reader->buffer = buffer;
    reader->capacity = needed + needed / 2;
  }
  return true;
}

static uint64_t line_of(const xh_line_reader *reader, const char *byte) {
  uint64_t number = reader->number + 1;
  for (const char *at = reader->buffer; at < byte; at++)
    number += *at == '\n';
  return number;
}

static bool check_text(const xh_line_reader *reader, const xh_feed *feed) {
  xh_text rest = reader->unread, first;
  const char *zero = memchr(rest.bytes, '\0', rest.size);
  if (zero)
    return xh_feed_refuse(feed, line_of(reader, zero), "a NUL byte, which text does not have");
  if (xh_take_line(&rest, &first) && memchr(first.bytes, '\r', first.size))
    return xh_feed_refuse(feed, reader->number + 1,
                          "lines end in CR alone; save the file with LF or CRLF");
  return true;
}

bool xh_read_lines(xh_line_reader *reader, const xh_feed *feed, size_t size) {
  if (reader->unread.size || reader->is_at_end)
    return true;
  for (const char *partial = reader->unread.bytes; !reader->unread.size && !reader->is_at_end;
       partial = reader->buffer, size *= 2) {
    if (!make_room(reader, partial, size))
      return xh_feed_no_memory(feed);
    char *added = reader->buffer + reader->partial_size;
    int64_t count = feed->read(feed, added, size);
    if (count < 0)
      return false;
    const char *end = added + count, *first_end = memchr(added, '\n', (size_t)count);
    if ((size_t)((first_end ? first_end : end) - reader->buffer) > XH_LONGEST_LINE)
      return xh_feed_refuse(feed, reader->number + 1, "a line is longer than the limit of %u MiB",
                            XH_LONGEST_LINE >> 20);
    const char *whole =
        first_end ? (char *)memrchr(added, '\n', (size_t)count) + 1 : reader->buffer;
    reader->is_at_end = (size_t)count < size;
    reader->is_cut = reader->is_at_end && whole != end;
    whole = reader->is_at_end ? end : whole;
    reader->unread = (xh_text){reader->buffer, (size_t)(whole - reader->buffer)};
    reader->partial_size = (size_t)(end - whole);
  }
  return check_text(reader, feed);
}

void xh_line_reader_deinit(xh_line_reader *reader) {
  free(reader->buffer);
  *reader = (xh_line_reader){0};
}

xh_text xh_head_lines(const xh_probe *probe) {
  enum { FULL_HEAD = 65536, TELLING_BYTES = 256 };
  const char *head = (const char *)probe->head;
  size_t size = probe->head_size ? strlen(head) : 0;
  if (size < probe->head_size && size < TELLING_BYTES)
    size = 0;
  const char *newline =
      size && (size >= FULL_HEAD || size < probe->head_size) ? memrchr(head, '\n', size) : NULL;
  return (xh_text){head, newline ? (size_t)(newline - head) : size};
}
