/* Memory for what protobuf-c makes of one packet, which is freed all at once. */
#ifndef PERFETTO_MESSAGES_H
#define PERFETTO_MESSAGES_H

#include <perfetto.pb-c.h>
#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>

/* A zeroed pool is empty. */
typedef struct message_pool {
  XH_VECTOR(char *) blocks;
  size_t used; // of the last block
  size_t size;
  size_t total;
  bool is_exhausted;
} message_pool;

/* Valid until the pool is cleared. NULL if the bytes are no such message, or the pool is exhausted.
 */
void *pool_unpack(message_pool *pool, const ProtobufCMessageDescriptor *type, xh_text bytes);
void pool_clear(message_pool *pool);
void pool_deinit(message_pool *pool);

static inline xh_text bytes_of(ProtobufCBinaryData data) {
  return (xh_text){(const char *)data.data, data.len};
}

static inline xh_text text_of(const char *text) { return (xh_text){text, strlen(text)}; }

#endif
