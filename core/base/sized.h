/* Takes in structs that a plugin compiled against older or newer headers. */
#ifndef BASE_SIZED_H
#define BASE_SIZED_H

#include <string.h>
#include <xhost/abi.h>

/* Fields that `from` lacks become zero, and those that only it has are dropped. */
static inline void copy_sized(void *to, size_t to_size, const void *from, size_t from_size) {
  memset(to, 0, to_size);
  memcpy(to, from, from_size < to_size ? from_size : to_size);
}

#define COPY_ITEM(to, array, index)                                                                \
  copy_sized((to), sizeof *(to), xh_item((array), (index)), (array).stride)

#endif
