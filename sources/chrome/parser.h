/* Reads the JSON a piece at a time, and picks out the events that begin and end calls. */
#ifndef CHROME_PARSER_H
#define CHROME_PARSER_H

#include "event.h"

#include <xhost/kit/feed.h>

typedef struct parser parser;

/* NULL when memory runs out. */
parser *parser_create(const xh_feed *feed);
/* Parses the next piece. `events` are its events, valid until the next call. XH_OK, XH_DONE with
 * the last of them, or XH_FAILED. */
int32_t parser_advance(parser *reader, const event **events, size_t *count);
void parser_destroy(parser *reader);

#endif
