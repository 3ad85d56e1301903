#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = _Alignof(max_align_t), FIRST_CAPACITY = 4096 };

struct arena_block {
  struct arena_block *older;
  size_t used;
  size_t capacity;
  _Alignas(ALIGNMENT) char bytes[];
};

void *arena_take(arena *from, size_t size) {
  if (size > PTRDIFF_MAX / 4)
    return NULL;
  size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  struct arena_block *block = from->newest;
  if (!block || block->capacity - block->used < size) {
    size_t capacity = (block ? block->capacity * 2 : FIRST_CAPACITY) + size;
    if (!(block = malloc(sizeof *block + capacity)))
      return NULL;
    *block = (struct arena_block){from->newest, 0, capacity};
    from->newest = block;
  }
  block->used += size;
  return block->bytes + block->used - size;
}

void *arena_copy(arena *into, const void *bytes, size_t size) {
  void *copy = arena_take(into, size);
  return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *arena_printf(arena *into, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text;
  int size = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (size < 0)
    return NULL;
  char *copy = arena_copy(into, text, (size_t)size + 1);
  free(text);
  return copy;
}

static void free_blocks(struct arena_block *block) {
  for (struct arena_block *older; block; block = older) {
    older = block->older;
    free(block);
  }
}

void arena_clear(arena *of) {
  if (!of->newest)
    return;
  free_blocks(of->newest->older);
  of->newest->older = NULL;
  of->newest->used = 0;
}

void arena_deinit(arena *of) {
  free_blocks(of->newest);
  of->newest = NULL;
}
