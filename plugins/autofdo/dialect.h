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

/* How much of a symbol is the name that the compiler knows when it reads the profile. */
size_t dialect_name_length(dialect reader, const char *symbol);
/* Whether the symbol is of code that was split off a function, so that no call begins there. */
bool is_split_piece(const char *symbol);

uint32_t dialect_discriminator(dialect reader, uint32_t raw);
/* How many times the source ran for each time that the code did, as in an unrolled loop. */
uint32_t dialect_duplication(dialect reader, uint32_t raw);

#endif
