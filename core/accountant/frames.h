/* Finds the frames at a sample's addresses, and remembers them. Not for two threads at once. */
#ifndef ACCOUNTANT_FRAMES_H
#define ACCOUNTANT_FRAMES_H

#include "symbols/symbols.h"

#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>

typedef XH_VECTOR(xh_frame) frame_list;

/* Set the first three members, and zero the rest. */
typedef struct frame_finder {
  struct symbols *symbols;
  bool finds_inlined;
  bool finds_lines;

  XH_VECTOR(xh_map) by_module; /* from an address to its first frame in `known` */
  frame_list known;            /* an address's function, then what is inlined there, inwards */
  uint32_t unfinished_root;
  bool was_unfinished;
  XH_VECTOR(struct found_place) places; /* the last sample's addresses, outermost first */
  frame_list stack;                     /* the last sample's, outermost first */
} frame_finder;

/* Fills in `stack`, with at least one frame. */
bool frames_find_stack(frame_finder *finder, const xh_sample *sample, failure *error);
void frames_deinit(frame_finder *finder);

#endif
