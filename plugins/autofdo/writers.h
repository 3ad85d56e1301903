/* The output formats. Each takes an arranged profile, and is false when memory runs out. */
#ifndef AUTOFDO_WRITERS_H
#define AUTOFDO_WRITERS_H

#include "routines.h"

/* The layout of version 1 under create_gcov's default number. Only llvm-profdata reads it. */
enum { GCOV_LEGACY_VERSION = 0x3430372a };

bool write_llvm(xh_output *out, const profile *all);
/* `symbols` are all functions of the binary, or none. */
bool write_extbinary(xh_output *out, const profile *all, const xh_strings *symbols);
bool write_gcc(xh_output *out, const profile *all, uint32_t version);
/* `top` is the number of lines to show, or 0 for all. */
bool write_annotated(xh_output *out, const profile *all, const sampled_code *code, uint64_t top);

#endif
