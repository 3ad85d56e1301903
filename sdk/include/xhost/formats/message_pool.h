/* Memory for the messages that protobuf-c unpacks, which are all given up at once. A plugin that
 * uses it links with libprotobuf-c. */
#ifndef XHOST_FORMATS_MESSAGE_POOL_H
#define XHOST_FORMATS_MESSAGE_POOL_H

#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>

XH_BEGIN_KIT

struct ProtobufCMessageDescriptor;

/* A zeroed pool is empty, and has no limit. */
typedef struct xh_message_pool {
  size_t most_bytes; /* an empty message takes two bytes in a file and some hundred in memory */
  bool is_exhausted;

  /* The rest is private. */
  XH_VECTOR(char *) blocks;
  size_t used; /* of the last block */
  size_t size;
  size_t total;
} xh_message_pool;

/* Valid until the pool is cleared. NULL if the bytes are no such message, or the pool is exhausted.
 */
void *xh_pool_unpack(xh_message_pool *pool, const struct ProtobufCMessageDescriptor *type,
                     xh_text bytes);
void xh_pool_clear(xh_message_pool *pool);
void xh_pool_deinit(xh_message_pool *pool);

XH_END_KIT
#endif
