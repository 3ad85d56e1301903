#include <protobuf-c/protobuf-c.h>
#include <xhost/formats/message_pool.h>

enum { BLOCK_SIZE = 1 << 16, ALIGNMENT = _Alignof(max_align_t) };

static void *take(void *context, size_t size) {
  xh_message_pool *pool = context;
  size = (size + ALIGNMENT) / ALIGNMENT * ALIGNMENT;
  if (size > pool->size - pool->used) {
    size_t block_size = size > BLOCK_SIZE ? size : BLOCK_SIZE;
    bool is_allowed = !pool->most_bytes || block_size <= pool->most_bytes - pool->total;
    char *block = is_allowed ? malloc(block_size) : NULL;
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

void *xh_pool_unpack(xh_message_pool *pool, const ProtobufCMessageDescriptor *type, xh_text bytes) {
  ProtobufCAllocator allocator = {take, keep, pool};
  return protobuf_c_message_unpack(type, &allocator, bytes.size, (const uint8_t *)bytes.bytes);
}

void xh_pool_clear(xh_message_pool *pool) {
  if (pool->total > BLOCK_SIZE)
    xh_pool_deinit(pool);
  pool->used = 0;
}

void xh_pool_deinit(xh_message_pool *pool) {
  for (size_t i = 0; i < pool->blocks.count; i++)
    free(pool->blocks.items[i]);
  free(pool->blocks.items);
  *pool = (xh_message_pool){.most_bytes = pool->most_bytes};
}
