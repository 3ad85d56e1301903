/* The command lines of AutoFDO's tools. */
#ifndef COMPAT_AUTOFDO_H
#define COMPAT_AUTOFDO_H

#include "compat/compat.h"

extern const translator create_llvm_prof_translator;
extern const translator create_gcov_translator;

#endif
