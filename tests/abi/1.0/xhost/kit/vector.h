/* Growing arrays. A zeroed vector is empty; free its `items` when done. */
#ifndef XHOST_KIT_VECTOR_H
#define XHOST_KIT_VECTOR_H

#include <stdbool.h>
#include <stdlib.h>
#include <xhost/abi.h>

XH_BEGIN_KIT

#define XH_VECTOR(type)                                                                            \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count;                                                                                  \
    size_t capacity;                                                                               \
  }

/* Each of these is false when memory runs out, and the vector is then as it was. They may move the
 * items, and they evaluate their arguments more than once. */

/* Makes room for `needed` items in all. */
#define XH_RESERVE(vector, needed)                                                                 \
  ((needed) <= (vector).capacity ||                                                                \
   xh_vector_reserve(&(vector).items, &(vector).capacity, (needed), sizeof *(vector).items))

/* Appends zeroed items until there are at least `needed`. */
#define XH_EXTEND(vector, needed)                                                                  \
  ((needed) <= (vector).count ||                                                                   \
   xh_vector_extend(&(vector).items, &(vector).count, &(vector).capacity, (needed),                \
                    sizeof *(vector).items))

#define XH_PUSH(vector, ...)                                                                       \
  (XH_RESERVE(vector, (vector).count + 1) &&                                                       \
   ((vector).items[(vector).count] = (__VA_ARGS__), ++(vector).count, true))

/* The vector as an xh_array, until it next grows. */
#define XH_VIEW(vector) xh_array_of((vector).items, (vector).count, sizeof *(vector).items)

#define XH_SORT(vector, compare)                                                                   \
  ((vector).count ? qsort((vector).items, (vector).count, sizeof *(vector).items, compare)         \
                  : (void)0)

/* -1, 0 or 1, for the functions that XH_SORT takes. */
#define XH_COMPARE(left, right) (((left) > (right)) - ((left) < (right)))

bool xh_vector_reserve(void *items_pointer, size_t *capacity, size_t needed, size_t item_size);
bool xh_vector_extend(void *items_pointer, size_t *count, size_t *capacity, size_t needed,
                      size_t item_size);

XH_END_KIT
#endif
