/* A call tree cut down to the frames of a flame graph, and the JSON that draft/web/flame.js draws.
 * All functions are [finish]; those that return bool are false when memory runs out. */
#ifndef XHOST_DRAFT_FLAME_H
#define XHOST_DRAFT_FLAME_H

#include <xhost/kit/map.h>
#include <xhost/kit/vector.h>
#include <xhost/kit/write.h>
#include <xhost/results.h>
#include <xhost/trace.h>

XH_BEGIN_KIT

/* Rows below this are part of a remainder. */
#define XH_FLAME_DEPTH 1000u

/* What a frame stands for. */
#define XH_FLAME_ALL 0u
#define XH_FLAME_REMAINDER 1u /* call paths that are too narrow or too deep to draw */
#define XH_FLAME_THREAD 2u
#define XH_FLAME_FUNCTION 3u

/* Numbers what a page names, so that each name is written once. */
typedef struct xh_flame_names {
  const xh_host *host;
  bool has_several_processes;
  xh_map numbers;
  XH_VECTOR(struct xh_flame_name) list;
} xh_flame_names;

typedef struct xh_flame_name {
  uint32_t kind;      /* XH_FLAME_* */
  uint32_t subject;   /* the function or thread */
  char *label;        /* short; escape it for the format */
  const char *colour; /* a class of draft/web/flame.css */
} xh_flame_name;

void xh_flame_names_init(xh_flame_names *names, const xh_host *host);
/* An index in names->list; XH_NONE when memory runs out. */
uint32_t xh_flame_number(xh_flame_names *names, uint32_t kind, uint32_t subject);
/* [[label, full name, colour], ...] */
bool xh_put_flame_names(xh_output *out, const xh_flame_names *names);
void xh_flame_names_deinit(xh_flame_names *names);

/* {"frequency": ..., "sampled": ...} */
void xh_put_flame_unit(xh_output *out, const xh_host *host);

typedef struct xh_flame_frame {
  uint64_t width;
  uint64_t self;
  uint64_t count; /* of calls; in a remainder, of the paths that begin in it */
  uint32_t name;  /* from xh_flame_number */
  uint32_t depth;
} xh_flame_frame;

typedef struct xh_flame {
  xh_flame_names *names;
  xh_array nodes;
  /* By node: the self time of it and all below it. Unlike xh_node.sum, this leaves room for the
   * callees even where a clock went backwards. */
  XH_VECTOR(uint64_t) widths;
  XH_VECTOR(uint64_t) thread_widths; /* by thread; empty for the merged tree */
  uint64_t total;
  XH_VECTOR(xh_flame_frame) frames; /* parents first, from one frame that stands for all */
} xh_flame;

/* `nodes` is a tree from the results service. Call xh_flame_deinit even if this fails. */
bool xh_flame_init(xh_flame *flame, xh_flame_names *names, xh_array nodes);
/* Fills `frames` with at most `limit` frames, which is 2 or more, of one thread or of all
 * (XH_NONE). All of the thread trees together have a frame for each thread. */
bool xh_flame_cut(xh_flame *flame, uint32_t thread, size_t limit);
/* Numbers with commas between them. */
void xh_put_numbers(xh_output *out, const uint64_t *numbers, size_t count);
/* A flat list with the name, depth, width, self and count of each frame. */
void xh_put_flame_frames(xh_output *out, const xh_flame *flame);
void xh_flame_deinit(xh_flame *flame);

XH_END_KIT
#endif
