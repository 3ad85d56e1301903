/* Finds the functions of a sample's addresses, and remembers them. Not for two threads at once. */
#ifndef SAMPLES_FRAMES_H
#define SAMPLES_FRAMES_H

#include "symbols/symbols.h"

#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>

/* Zero it, and set `names`. */
typedef struct frame_finder {
  symbols *names;
  XH_VECTOR(xh_map) by_module; /* from address to function */
  XH_VECTOR(uint32_t) stack;   /* the last sample's functions, outermost first */
} frame_finder;

/* 0 when memory runs out. */
uint32_t frames_function_at(frame_finder *finder, xh_address place);
/* Fills in `stack`. False when memory runs out. */
bool frames_find_stack(frame_finder *finder, const xh_sample *sample);
void frames_deinit(frame_finder *finder);

#endif
