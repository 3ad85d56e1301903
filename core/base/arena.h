/* Memory that stays where it is, and is given back all at once. A zeroed arena is empty. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <xhost/abi.h>

typedef struct arena {
  struct arena_block *newest;
} arena;

/* Each is NULL when memory runs out. */
void *arena_take(arena *from, size_t size);
void *arena_copy(arena *into, const void *bytes, size_t size);
XH_PRINTF(2, 3) char *arena_printf(arena *into, const char *format, ...);

/* Keeps the largest block for reuse. */
void arena_clear(arena *of);
void arena_deinit(arena *of);

#endif
