/* Decodes the arguments or the result that follow a record. */
#ifndef UFTRACE_VALUES_H
#define UFTRACE_VALUES_H

#include "specs.h"

typedef struct decoded_values {
  XH_VECTOR(uint64_t) numbers; // the integers, characters and pointers among them
  xh_buffer text;              // all of them, much as `uftrace replay` shows them
} decoded_values;

/* How many of the bytes they take up, padding included, which may be more than there are. */
size_t values_size(const value_layout *layout, const folder *files, const uint8_t *bytes,
                   size_t available);
/* `bytes` holds values_size of them. False when memory runs out. */
bool values_decode(decoded_values *values, const value_layout *layout, const folder *files,
                   const uint8_t *bytes);

#endif
