#ifndef SYMBOLS_LARGE_MEMORY_H
#define SYMBOLS_LARGE_MEMORY_H

#include <stdint.h>
#include <sys/mman.h>

/* For fresh memory that is about to be filled. Faults on small pages would take as long as the
 * parsing of a symbol table. */
static inline void prefer_huge_pages(void *memory, size_t size) {
  enum { HUGE_PAGE = 2 << 20 };
  size_t before = -(uintptr_t)memory % HUGE_PAGE;
  if (size >= before + HUGE_PAGE)
    madvise((char *)memory + before, (size - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

#endif
