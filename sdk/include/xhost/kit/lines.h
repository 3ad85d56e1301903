/* Reads a source's text a line at a time, as people save it: with LF or CRLF, with byte order
 * marks, and with or without an end to the last line.
 *
 *   if (!xh_read_lines(&reader, feed, XH_LINES_AT_ONCE))
 *     return XH_FAILED;
 *   for (xh_text line; xh_next_line(&reader, &line);)
 *     ...
 *   return reader.is_at_end ? XH_DONE : XH_OK;
 */
#ifndef XHOST_KIT_LINES_H
#define XHOST_KIT_LINES_H

#include <xhost/kit/feed.h>
#include <xhost/kit/strings.h>

XH_BEGIN_KIT

#define XH_LINES_AT_ONCE (128u << 10) /* bytes that suit one `read` */
#define XH_LONGEST_LINE (64u << 20)

/* A zeroed reader is at the start. */
typedef struct xh_line_reader {
  xh_text unread;  /* whole lines, valid until xh_read_lines reads more */
  uint64_t number; /* of the line that was taken last, from 1 */
  bool is_at_end;  /* nothing follows `unread` */
  bool is_cut;     /* and its last line has no end */

  /* The rest is private. */
  char *buffer;
  size_t capacity;
  size_t partial_size; /* of the line that begins behind `unread` */
} xh_line_reader;

/* Unless lines are still unread, reads about `size` bytes of them. False after reporting why: also
 * for a line that is too long, and for what is no text. */
bool xh_read_lines(xh_line_reader *reader, const xh_feed *feed, size_t size);
void xh_line_reader_deinit(xh_line_reader *reader);

static inline bool xh_is_blank(char character) {
  return character == ' ' || character == '\t' || character == '\r';
}

static inline xh_text xh_without_indent(xh_text text) {
  while (text.size && xh_is_blank(*text.bytes))
    text.bytes++, text.size--;
  return text;
}

static inline xh_text xh_without_last_blanks(xh_text text) {
  while (text.size && xh_is_blank(text.bytes[text.size - 1]))
    text.size--;
  return text;
}

/* Takes the first line off `text`, and drops the blanks at its end. False if there is none. */
static inline bool xh_take_line(xh_text *text, xh_text *line) {
  if (text->size == 0)
    return false;
  const char *newline = (const char *)memchr(text->bytes, '\n', text->size);
  size_t size = newline ? (size_t)(newline - text->bytes) : text->size;
  size_t mark = *text->bytes == '\xef' ? xh_byte_order_mark(text->bytes, size) : 0;
  line->bytes = text->bytes + mark;
  line->size = size - mark;
  *line = xh_without_last_blanks(*line);
  text->bytes += size + (newline != NULL);
  text->size -= size + (newline != NULL);
  return true;
}

static inline bool xh_next_line(xh_line_reader *reader, xh_text *line) {
  reader->number += reader->unread.size > 0;
  return xh_take_line(&reader->unread, line);
}

/* The lines in a probe's head, without one that is cut off unless it is the only one. Empty if the
 * head is no text. */
xh_text xh_head_lines(const xh_probe *probe);

/* The start of a line, to quote in a message with "%.*s". */
static inline int xh_quoted_size(xh_text line) { return line.size < 60 ? (int)line.size : 60; }

XH_END_KIT
#endif
