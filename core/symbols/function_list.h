/* The functions of one analysis: which are the same, and which id each shows. A zeroed list is
 * empty. Only function_list_at and the atomic fields may be used without the owner's lock. */
#ifndef SYMBOLS_FUNCTION_LIST_H
#define SYMBOLS_FUNCTION_LIST_H

#include "base/limits.h"
#include "symbols/module_list.h"

#include <stdatomic.h>

typedef struct function_entry {
  /* NULL until the symbol has been looked up. Plugins keep these pointers, so what they point to
   * never changes: new facts are a new copy. */
  _Atomic(const xh_function *) facts;
  _Atomic(const char *) name; /* NULL until it is asked for */
  xh_source_line line;        /* its file is NULL while that is unknown */
  int32_t wanted_id;          /* the smallest of its XRay ids, if it has one */
  bool has_xray_id;
} function_entry;

enum { FUNCTION_BLOCK_SIZE = 1 << 10 };

typedef struct function_list {
  function_entry *blocks[MAX_FUNCTIONS / FUNCTION_BLOCK_SIZE]; /* so that entries never move */
  _Atomic uint32_t count;
  xh_strings keys; /* a symbol, a NUL and an ordinal */
  XH_VECTOR(uint32_t) by_key;
  xh_map by_id;
  bool ids_clash;
  XH_VECTOR(void *) allocations;
} function_list;

void function_list_deinit(function_list *list);

/* NULL if there is no such function. */
static inline function_entry *function_list_at(function_list *list, uint32_t index) {
  if (index == 0 || index > atomic_load_explicit(&list->count, memory_order_acquire))
    return NULL;
  return &list->blocks[(index - 1) / FUNCTION_BLOCK_SIZE][(index - 1) % FUNCTION_BLOCK_SIZE];
}

/* A new function that is known by its XRay id alone. 0 after a failure. */
uint32_t function_list_add_numbered(function_list *list, int32_t id, failure *error);
/* The function with this symbol and ordinal, or without a symbol the one at this address. It takes
 * in what `facts` adds. 0 after a failure. */
uint32_t function_list_join(function_list *list, const module_list *modules,
                            const xh_function *facts, failure *error);
/* Replaces a function's facts by a copy of these. False when memory runs out. */
bool function_list_publish(function_list *list, function_entry *entry, const xh_function *facts);
/* Frees `allocation` with the list. If it is NULL, or memory runs out, the result is NULL. */
void *function_list_own(function_list *list, void *allocation);
/* Makes the ids unique, in a way that does not depend on the order in which functions were met.
 * Every function must have its facts. */
bool function_list_settle_ids(function_list *list);

#endif
