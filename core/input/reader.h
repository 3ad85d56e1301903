/* Drives the source of one input. Failures name the input. */
#ifndef INPUT_READER_H
#define INPUT_READER_H

#include "input/feed.h"

/* Does nothing if the input is open. */
bool reader_open(input_set *set, uint32_t input, failure *error);
/* Ordered: the source's `read`. It marks the last piece. */
bool reader_fill(struct reader *reader, struct piece *piece, failure *error);
/* Whether an input that is not open may be read ahead of its turn. */
bool reader_may_read_ahead(const input_set *set, uint32_t input);
/* On any thread: opens it and reads it onto a tape, from which it is then filled. */
void reader_read_ahead(input_set *set, uint32_t input, const atomic_bool *is_called_off);
/* On the same worker, in any order: the source's `decode`. It also counts what the piece has. */
bool reader_decode(struct reader *reader, struct piece *piece, failure *error);
/* After the last piece of a whole input. */
bool reader_review(struct reader *reader, xh_review review, failure *error);
/* Reads the whole input for its earliest time, UINT64_MAX if it has none, and leaves it ready to be
 * opened again. */
bool reader_find_first_time(input_set *set, uint32_t input, uint64_t *time, failure *error);
void reader_close(input_set *set, uint32_t input);

#endif
