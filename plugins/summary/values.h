/* The encoding of stats.value_counts; see schema.sql. */
#ifndef SUMMARY_VALUES_H
#define SUMMARY_VALUES_H

#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>
#include <xhost/results.h>

typedef XH_VECTOR(xh_value_count) value_list;

/* `values` is of xh_value_count, ascending. */
void values_encode(xh_output *out, xh_array values);

/* `values` must have room for one entry per byte. False if the bytes are no such list. */
bool values_decode(const uint8_t *bytes, size_t size, value_list *values);

#endif
