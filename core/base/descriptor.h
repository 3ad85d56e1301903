/* Whole reads and writes on file descriptors. After a failure, errno says why. */
#ifndef BASE_DESCRIPTOR_H
#define BASE_DESCRIPTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FROM_CURRENT_OFFSET UINT64_MAX

/* How many bytes were read: fewer than `size` only at the end. Or -1. */
int64_t descriptor_read(int descriptor, uint64_t offset, void *buffer, size_t size);
bool descriptor_write(int descriptor, const void *bytes, size_t size);

/* Occupies the standard streams that are closed, or the next files opened would become them. */
void descriptor_fill_standard_streams(void);

#endif
