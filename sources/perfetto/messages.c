#include "messages.h"

// An empty message takes two bytes in the file and some hundred in memory.
enum { BLOCK_SIZE = 1 << 16, MOST_BYTES = 1 << 28, ALIGNMENT = _Alignof(max_align_t) };

static void *take(void *context, size_t size) {
  message_pool *pool = context;
  size = (size + ALIGNMENT) / ALIGNMENT * ALIGNMENT;
  if (size > pool->size - pool->used) {
    size_t block_size = size > BLOCK_SIZE ? size : BLOCK_SIZE;
    char *block = block_size <= MOST_BYTES - pool->total ? malloc(block_size) : NULL;
    if (!block || !XH_PUSH(pool->blocks, block)) {
      free(block);
      pool->is_exhausted = true;
      return NULL;
    }
    pool->total += pool->size = block_size;
    pool->used = 0;
  }
  pool->used += size;
  return pool->blocks.items[pool->blocks.count - 1] + pool->used - size;
}

static void keep(void *context, void *memory) { (void)context, (void)memory; }

void *pool_unpack(message_pool *pool, const ProtobufCMessageDescriptor *type, xh_text bytes) {
  ProtobufCAllocator allocator = {take, keep, pool};
  return protobuf_c_message_unpack(type, &allocator, bytes.size, (const uint8_t *)bytes.bytes);
}

void pool_clear(message_pool *pool) {
  if (pool->total > BLOCK_SIZE)
    pool_deinit(pool);
  pool->used = 0;
}

void pool_deinit(message_pool *pool) {
  for (size_t i = 0; i < pool->blocks.count; i++)
    free(pool->blocks.items[i]);
  free(pool->blocks.items);
  *pool = (message_pool){0};
}
