/* The one error type. A function that can fail takes a `failure *`, and returns false, NULL or 0.
 */
#ifndef BASE_FAILURE_H
#define BASE_FAILURE_H

#include <stdbool.h>
#include <xhost/abi.h>

/* A zeroed one has not failed. It holds its text itself, so it can always be reported. */
typedef struct failure {
  bool has_failed;
  bool is_usage; /* the command line or config file is wrong, not the data */
  char text[6000];
} failure;

/* The first failure stays; later ones are usually its echoes. */
XH_PRINTF(3, 4) void failure_set(failure *error, bool is_usage, const char *format, ...);
/* Puts context, and ": ", in front of the text. */
XH_PRINTF(2, 3) void failure_prefix(failure *error, const char *format, ...);

/* Each is false, for `return fail(...)`. */
#define fail(error, ...) (failure_set((error), false, __VA_ARGS__), false)
#define fail_usage(error, ...) (failure_set((error), true, __VA_ARGS__), false)
#define fail_memory(error) fail((error), "out of memory")
#define fail_within(error, ...) (failure_prefix((error), __VA_ARGS__), false)

#endif
