#include "base/table_memory.h"

#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static size_t whole_pages(size_t size) { return (size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE; }

void *table_memory_create(size_t size) {
  size = whole_pages(size);
  char *mapped =
      mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED)
    return NULL;
  size_t before = whole_pages((uintptr_t)mapped) - (uintptr_t)mapped;
  if (before)
    munmap(mapped, before);
  munmap(mapped + before + size, HUGE_PAGE - before);
  madvise(mapped + before, size, MADV_HUGEPAGE); // only faster, so it may fail
  return mapped + before;
}

void table_memory_destroy(void *table, size_t size) {
  if (table)
    munmap(table, whole_pages(size));
}
