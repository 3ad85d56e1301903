/* Decodes the arguments or the result that follow a record. */
#ifndef UFTRACE_VALUES_H
#define UFTRACE_VALUES_H

#include "specs.h"

typedef struct decoded_values {
  XH_VECTOR(uint64_t) numbers; // the integers, characters and pointers among them
  xh_buffer text;              // all of them, much as `uftrace replay` shows them
  XH_VECTOR(xh_value) typed;   // all of them, with their names
  XH_VECTOR(char) strings;     // that `typed` points to
} decoded_values;

/* How many of the bytes they take up, padding included, which may be more than there are. */
size_t values_size(const value_layout *layout, const folder *files, const uint8_t *bytes,
                   size_t available);
/* `bytes` holds `size` of them, as values_size says. False when memory runs out. */
bool values_decode(decoded_values *values, const value_layout *layout, const folder *files,
                   const uint8_t *bytes, size_t size);
void values_deinit(decoded_values *values);

#endif
