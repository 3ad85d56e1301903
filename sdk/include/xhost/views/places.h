/* Counts samples by the places in the code that their stacks run through. The shared call tree
 * knows only functions; this keeps addresses and source lines apart. Subscribe to XH_WANT_SAMPLES
 * and XH_WANT_FRAMES. Functions that return bool are false when memory runs out. */
#ifndef XHOST_VIEWS_PLACES_H
#define XHOST_VIEWS_PLACES_H

#include <xhost/events.h>
#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>

XH_BEGIN_KIT

/* One frame, after those that were inlined into it. */
typedef struct xh_place {
  uint32_t first_frame; /* in xh_places.frames */
  uint32_t frame_count;
} xh_place;

typedef struct xh_place_path {
  uint64_t count;  /* the samples that ended here */
  uint64_t weight; /* theirs, in the first metric */
  uint32_t place;
  uint32_t parent; /* an index below its own, or XH_NONE */
  uint32_t thread; /* XH_NONE without `keeps_threads` */
  uint32_t reserved;
} xh_place_path;

/* A zeroed table is empty. All is numbered as it is first seen, so alike for every --jobs. */
typedef struct xh_places {
  bool keeps_threads;
  uint64_t levels; /* unless 0, only so many of the outermost frames count */
  XH_VECTOR(xh_frame) frames;
  XH_VECTOR(xh_place) all;
  XH_VECTOR(xh_place_path) paths;

  /* The rest is private. */
  xh_map by_hash;
  xh_map roots;
  xh_map children;
} xh_places;

/* Sets `path` to where the sample was counted, or to XH_NONE if it has no frames. */
bool xh_places_add(xh_places *places, const xh_sample *sample, uint32_t *path);
bool xh_places_add_batch(xh_places *places, const xh_batch *batch);
void xh_places_deinit(xh_places *places);

/* The frame that holds a place's code. */
static inline const xh_frame *xh_place_frame(const xh_places *places, uint32_t place) {
  xh_place run = places->all.items[place];
  return &places->frames.items[run.first_frame + run.frame_count - 1];
}

/* One level of inlining at a place. Its text belongs to the host. */
typedef struct xh_place_line {
  const char *name;       /* to show */
  const char *symbol;     /* NULL if unknown */
  const char *file;       /* NULL if unknown */
  uint32_t line;          /* 0 if unknown */
  uint32_t function_line; /* where the function begins; 0 if unknown */
  uint32_t function;      /* the frame that the call tree counts it in */
  uint32_t reserved;
} xh_place_line;

typedef XH_VECTOR(xh_place_line) xh_place_lines;

/* [finish] Appends at least one level, innermost first: as the input gave them, or else from the
 * debug data at the place's address. */
bool xh_find_place_lines(const xh_host *host, const xh_places *places, uint32_t place,
                         xh_place_lines *lines);

XH_END_KIT
#endif
