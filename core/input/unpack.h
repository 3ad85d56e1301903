/* Undoes gzip or zstd on a stream. */
#ifndef INPUT_UNPACK_H
#define INPUT_UNPACK_H

#include "base/failure.h"

typedef struct unpacker unpacker;

bool is_packed(const uint8_t *head, size_t size);

/* `head` holds the bytes that were already read from the descriptor. */
unpacker *unpacker_create(int descriptor, const uint8_t *head, size_t size, failure *error);
/* How many bytes were read: fewer than `size` only at the end. Or -1. */
int64_t unpacker_read(unpacker *stream, void *buffer, size_t size, failure *error);
/* Whether the data ended in the middle of a gzip member or zstd frame. */
bool unpacker_was_cut(const unpacker *stream);
uint64_t unpacker_packed_bytes(const unpacker *stream);
void unpacker_destroy(unpacker *stream);

#endif
