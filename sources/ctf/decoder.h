/* Takes libbabeltrace2's messages. It queues entries and exits with their addresses, and notes the
 * mappings that will give those their names. */
#ifndef CTF_DECODER_H
#define CTF_DECODER_H

#include "mappings.h"
#include "shapes.h"

typedef struct queued_record {
  uint64_t time;
  uint64_t place;
  uint64_t address; // 0 for an exit that does not say
  uint32_t thread;  // in decoder.threads
  uint16_t cpu;
  uint8_t kind;
} queued_record;

typedef struct traced_thread {
  int64_t ids[2]; // of the process and the thread
  uint32_t index; // the host's
  uint32_t process;
  char name[17];
} traced_thread;

/* A zeroed decoder with `mappings.feed` set is ready. */
typedef struct decoder {
  mapping_table mappings;
  XH_VECTOR(queued_record) queue;
  uint64_t event_count;
  xh_map shapes_by_class;
  XH_VECTOR(event_shape) shapes;
  xh_strings thread_keys;
  XH_VECTOR(traced_thread) threads;
  uint32_t last_thread;
  bool has_lost_events;
  bool has_nameless_exits;
} decoder;

/* `context` is a decoder. False after reporting why. */
bool decoder_take(void *context, const bt_message *message);
void decoder_deinit(decoder *events);

#endif
