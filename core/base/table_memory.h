#ifndef BASE_TABLE_MEMORY_H
#define BASE_TABLE_MEMORY_H

#include <stddef.h>

/* Zeroed memory for a table of a megabyte or so that is used at random. It lies on huge pages where
 * the system has them, which saves a page walk for most accesses. NULL when memory runs out. */
void *table_memory_create(size_t size);
void table_memory_destroy(void *table, size_t size);

#endif
