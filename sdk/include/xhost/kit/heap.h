/* Binary heaps, in arrays that the caller owns. The item that comes first is at index 0. */
#ifndef XHOST_KIT_HEAP_H
#define XHOST_KIT_HEAP_H

#include <stddef.h>

/* Defines NAME_sink and NAME_raise, which put `moved` where it belongs, from the free place `at`
 * down or up. `comes_first` takes pointers to two items. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define XH_DEFINE_HEAP(name, type, comes_first)                                                    \
  __attribute__((unused)) static inline void name##_sink(type *heap, size_t count, size_t at,      \
                                                         type moved) {                             \
    for (size_t child; (child = 2 * at + 1) < count; at = child) {                                 \
      child += child + 1 < count && comes_first(&heap[child + 1], &heap[child]);                   \
      if (!comes_first(&heap[child], &moved))                                                      \
        break;                                                                                     \
      heap[at] = heap[child];                                                                      \
    }                                                                                              \
    heap[at] = moved;                                                                              \
  }                                                                                                \
  __attribute__((unused)) static inline void name##_raise(type *heap, size_t at, type moved) {     \
    for (; at && comes_first(&moved, &heap[(at - 1) / 2]); at = (at - 1) / 2)                      \
      heap[at] = heap[(at - 1) / 2];                                                               \
    heap[at] = moved;                                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

#endif
