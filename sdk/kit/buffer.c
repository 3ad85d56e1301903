#include <stdlib.h>
#include <xhost/kit/write.h>

static void grow(xh_output *out, uint32_t bytes) {
  xh_buffer *buffer = (xh_buffer *)out;
  size_t used = (size_t)(out->cursor - buffer->start);
  size_t capacity = (size_t)(out->end - buffer->start) * 2 + bytes;
  char *old = buffer->start == buffer->first_storage ? NULL : buffer->start;
  char *grown = realloc(old, capacity);
  if (!grown) {
    out->flags |= XH_OUTPUT_BROKEN;
    out->cursor = buffer->start;
    return;
  }
  if (!old)
    memcpy(grown, buffer->first_storage, used);
  buffer->start = grown;
  out->cursor = grown + used;
  out->end = grown + capacity;
}

xh_output *xh_buffer_init(xh_buffer *buffer) {
  buffer->start = buffer->first_storage;
  buffer->output = (xh_output){.size = sizeof(xh_output),
                               .cursor = buffer->start,
                               .end = buffer->start + sizeof buffer->first_storage,
                               .make_room = grow};
  return &buffer->output;
}

xh_text xh_buffer_text(xh_buffer *buffer) {
  *xh_room(&buffer->output, 1) = '\0';
  return (xh_text){buffer->start, (size_t)(buffer->output.cursor - buffer->start)};
}

void xh_buffer_clear(xh_buffer *buffer) { buffer->output.cursor = buffer->start; }

void xh_buffer_deinit(xh_buffer *buffer) {
  if (buffer->start != buffer->first_storage)
    free(buffer->start);
  buffer->start = NULL;
}
