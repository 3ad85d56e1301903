/* Writers that keep untrusted text from becoming syntax. All write valid UTF-8: a byte that is not
 * UTF-8, or a control character that the format cannot hold, is spelled as the four characters
 * \xNN. */
#ifndef XHOST_KIT_ESCAPE_H
#define XHOST_KIT_ESCAPE_H

#include <stdbool.h>
#include <xhost/kit/write.h>

XH_BEGIN_KIT

typedef void (*xh_escaper)(xh_output *out, const char *text);

/* For a terminal or a plain text file, on one line. */
void xh_put_plain(xh_output *out, const char *text);
/* A JSON string, with its quotes. */
void xh_put_json(xh_output *out, const char *text);
void xh_put_json_bytes(xh_output *out, const void *bytes, size_t size);
/* A JSON string that is also safe inside an HTML or SVG script element. */
void xh_put_script_json(xh_output *out, const char *text);
/* A CSV field, with its quotes. An apostrophe goes before what a spreadsheet would evaluate. */
void xh_put_csv(xh_output *out, const char *text);
/* Text or an attribute's value in XML, SVG or HTML, without quotes. */
void xh_put_xml(xh_output *out, const char *text);

/* For writing further escapers. */

/* The length of the UTF-8 character at the start of `size` bytes, or 0 if there is none. */
size_t xh_utf8_next(const char *bytes, size_t size, uint32_t *character);
/* Also true of what ends a line or turns the text's direction, and of what XML forbids. */
bool xh_is_control(uint32_t character);
/* Returns what to write for a character, or NULL if nothing special. */
typedef const char *(*xh_replacer)(uint32_t character);
/* Writes what `replace` says. Other control characters and bad bytes become `backslash`, then xNN.
 */
void xh_put_replacing(xh_output *out, const char *text, xh_replacer replace, const char *backslash);

XH_END_KIT
#endif
