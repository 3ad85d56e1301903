/* The messages of Perfetto's format, as protobuf-c unpacks them. */
#ifndef PERFETTO_MESSAGES_H
#define PERFETTO_MESSAGES_H

#include <perfetto.pb-c.h>
#include <xhost/formats/message_pool.h>

static inline xh_text bytes_of(ProtobufCBinaryData data) {
  return (xh_text){(const char *)data.data, data.len};
}

static inline xh_text text_of(const char *text) { return (xh_text){text, strlen(text)}; }

#endif
