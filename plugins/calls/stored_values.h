// Keeps the values of calls until they are written: those of running calls in memory, and those of
// finished calls in a spool. A function that returns a bool is false after reporting why.
#ifndef CALLS_STORED_VALUES_H
#define CALLS_STORED_VALUES_H

#include <xhost/kit/spool.h>
#include <xhost/xhost.h>

// The arguments of one thread's running calls, innermost last. A zeroed list is empty.
typedef XH_VECTOR(struct held_arguments) argument_stack;

// Zero it, and set `words.host`.
typedef struct value_store {
  xh_spool words;
  XH_VECTOR(xh_value) joined;
  XH_VECTOR(uint64_t) block;
} value_store;

bool hold_arguments(const value_store *store, argument_stack *stack, uint32_t depth,
                    xh_array values);
bool has_arguments(const argument_stack *stack, uint32_t depth);
// Forgets those of the call at this depth, if it has any.
void drop_arguments(argument_stack *stack, uint32_t depth);
void argument_stack_deinit(argument_stack *stack);

// Stores the arguments of the call at this depth, and then its results, as `*ticket`.
bool store_values(value_store *store, const argument_stack *stack, uint32_t depth, xh_array results,
                  uint32_t *ticket);
// A ticket of XH_NONE gives none. They are valid until the next call.
bool load_values(value_store *store, uint32_t ticket, xh_array *values);
void value_store_deinit(value_store *store);

#endif
