/* How each reader of a profile spells a function's name and a place in its source. */
#ifndef AUTOFDO_DIALECT_H
#define AUTOFDO_DIALECT_H

#include <stdbool.h>
#include <xhost/symbols.h>

typedef enum dialect {
  DIALECT_LLVM,
  DIALECT_LLVM_FLOW_SENSITIVE, /* built with -mllvm -enable-fs-discriminator */
  DIALECT_GCC,                 /* up to version 15 */
  DIALECT_GCC_16,
  DIALECT_PEOPLE,
} dialect;

typedef enum code_role {
  ROLE_WHOLE,        /* the function itself, or a clone with calls of its own */
  ROLE_CONTINUATION, /* a coroutine's clone that carries on an earlier call */
  ROLE_PIECE,        /* split off the function, whose calls it shares */
} code_role;

static inline bool is_llvm(dialect reader) {
  return reader == DIALECT_LLVM || reader == DIALECT_LLVM_FLOW_SENSITIVE;
}

/* How much of a symbol is the name that the compiler knows when it reads the profile. */
size_t dialect_name_length(dialect reader, const char *symbol);
/* What the symbol's code is to the function of that name. */
code_role dialect_role(dialect reader, const char *symbol);

uint32_t dialect_discriminator(dialect reader, uint32_t raw);
/* How many times the source ran for each time that the code did, as in an unrolled loop. */
uint32_t dialect_duplication(dialect reader, uint32_t raw);
/* Tells apart the copies of one position whose counts add up. */
uint32_t dialect_copy(dialect reader, uint32_t raw);
/* Whether it is how a build with pseudo probes marks a call. */
bool dialect_is_probe_mark(dialect reader, uint32_t raw);

#endif
