/* The rules that every other header follows.
 *
 * Growth. A struct that is passed alone opens with its size. A struct that is passed in an xh_array
 * takes its size from the array's stride. Both only grow at the end, and zero in a new field always
 * means the old behaviour. Before reading or writing a field that is newer than ABI 1.0, test for
 * it with XH_HAS, or against the stride. Skip kinds and flags that you do not know, and leave
 * `reserved` fields zero. xh_array, xh_head, xh_time and xh_wide lie inside other structs, and so
 * never grow.
 *
 * Ownership. Whoever allocates frees. Unless a comment says otherwise, what the host passes to a
 * callback is valid during that call, what a service returns is valid until `destroy` returns, and
 * what a plugin passes to the host is copied before the call returns. No pointer is NULL unless a
 * comment allows it, but an empty array's `items` may be.
 *
 * Threads. Each callback and service function has one of these tags:
 *   [main]     on the host's main thread, while no event callback runs
 *   [ordered]  on any host thread, in input order, never two at once for one plugin instance
 *   [any]      from any callback, also from several at once
 *   [finish]   only from `finish`; on a field, it has its final value only then
 * A plugin's own threads count as the callback that started them, and must end before it returns.
 *
 * Text. Names come from traces and binaries. They end in NUL but may hold any other byte, so write
 * them through <xhost/kit/escape.h>.
 */
#ifndef XHOST_ABI_H
#define XHOST_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define XH_BEGIN_C extern "C" {
#define XH_END_C }
#else
#define XH_BEGIN_C
#define XH_END_C
#endif

/* The kit is linked into each plugin. Its structs never reach the host, so they may be padded. */
#define XH_BEGIN_KIT                                                                               \
  XH_BEGIN_C                                                                                       \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wpadded\"")
#define XH_END_KIT _Pragma("GCC diagnostic pop") XH_END_C

#define XH_PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))

XH_BEGIN_C

#define XH_ABI_MAJOR 1u

/* What callbacks return. */
#define XH_OK 0
#define XH_DONE 1         /* from an event callback: no more are needed; from `read`: no more */
#define XH_REGRESSED 3    /* from `finish`: keep the output, and end the run with status 3 */
#define XH_FAILED (-1)    /* after reporting why: stop this plugin, and end with status 1 */
#define XH_BAD_USAGE (-2) /* likewise with status 2; from `start`, nothing at all is run */

/* No thread, no parent, no next sibling. Functions and modules count from 1 and use 0 instead. */
#define XH_NONE UINT32_MAX

/* Whether the struct behind `pointer`, as its maker compiled it, has `field`. */
#define XH_HAS(type, pointer, field)                                                               \
  ((pointer)->size >= offsetof(type, field) + sizeof((pointer)->field))

/* `count` items that lie `stride` bytes apart. Read them with XH_EACH or XH_AT. */
typedef struct xh_array {
  const void *items;
  uint32_t count;
  uint32_t stride;
} xh_array;

static inline const void *xh_item(xh_array array, size_t index) {
  return index == 0 ? array.items : (const char *)array.items + index * array.stride;
}

#define XH_AT(type, array, index) ((const type *)xh_item((array), (index)))

/* XH_EACH(xh_call, call, batch->items) { total += call->self; }
 * It evaluates `array` once. `break` and `continue` work as in any loop. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is being declared. */
#define XH_EACH(type, item, array)                                                                 \
  for (xh_array item##_all = (array); item##_all.count; item##_all.count = 0)                      \
    for (const type *item = XH_AT(type, item##_all, 0),                                            \
                    *item##_end = XH_AT(type, item##_all, item##_all.count);                       \
         (item) != item##_end; (item) = XH_AT(type, xh_array_of(item, 2, item##_all.stride), 1))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline xh_array xh_array_of(const void *items, size_t count, size_t stride) {
  xh_array array = {items, (uint32_t)count, (uint32_t)stride};
  return array;
}

/* An initialiser that describes a whole C array. */
#define XH_ARRAY(c_array)                                                                          \
  { (c_array), sizeof(c_array) / sizeof((c_array)[0]), sizeof((c_array)[0]) }

/* One plugin instance's way to the host. Valid until `destroy` returns. Pass on this very pointer,
 * never one to a copy. */
typedef struct xh_host xh_host;
struct xh_host {
  uint32_t size;
  uint32_t reserved;
  /* [any] The table for a service id such as "xhost.symbols/1", or NULL. Every host has all the
   * services of ABI 1.0; each header has a function that fetches its own. It compares strings, so
   * keep the table for use on each event. */
  const void *(*service)(const xh_host *host, const char *id);
};

/* The start of every descriptor. Fill it in with XH_PLUGIN_HEAD or XH_SOURCE_HEAD. */
typedef struct xh_head {
  uint32_t size; /* of the whole descriptor */
  uint32_t abi_major;
  uint32_t role; /* XH_ROLE_* */
  /* For each instance the host allocates this many zeroed bytes, passes them to every callback,
   * and frees them at the end. Keep everything there: one file may run twice in one process. */
  uint32_t state_size;
  const char *name;    /* lower case, digits, '-' and '_' */
  const char *summary; /* one line */
} xh_head;

#define XH_ROLE_ANALYSIS 0u /* the descriptor is an xh_plugin */
#define XH_ROLE_SOURCE 1u   /* the descriptor is an xh_source */

/* [main] The one symbol that a plugin exports. The descriptor, and all that it points to, must stay
 * valid for the life of the process. */
__attribute__((visibility("default"))) const xh_head *xhost_plugin_v1(void);

/* Defines xhost_plugin_v1 for a static xh_plugin or xh_source. */
#define XH_EXPORT(descriptor)                                                                      \
  const xh_head *xhost_plugin_v1(void) { return &(descriptor).head; }

XH_END_C
#endif
