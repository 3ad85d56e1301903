/* The command line of llvm-bolt-heatmap. The heatmap plugin writes its files. */
#ifndef COMPAT_BOLT_HEATMAP_H
#define COMPAT_BOLT_HEATMAP_H

#include "compat/compat.h"

extern const translator bolt_heatmap_translator;

#endif
