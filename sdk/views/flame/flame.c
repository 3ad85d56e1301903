#include <xhost/kit/units.h>
#include <xhost/kit/walk.h>
#include <xhost/views/flame.h>

// Nothing narrower than one part in this many is kept, however much room there is.
enum { FINEST_PARTS = 100000 };

bool xh_flame_init(xh_flame *flame, xh_flame_names *names, xh_array nodes) {
  *flame = (xh_flame){.names = names, .nodes = nodes};
  if (!XH_EXTEND(flame->widths, nodes.count))
    return false;
  for (size_t i = nodes.count; i--;) {
    const xh_node *node = XH_AT(xh_node, nodes, i);
    uint64_t *width = &flame->widths.items[i];
    xh_add_to(width, node->self);
    xh_add_to(node->parent == XH_NONE ? &flame->total : &flame->widths.items[node->parent], *width);
    if (node->parent == XH_NONE && node->thread != XH_NONE) {
      if (!XH_EXTEND(flame->thread_widths, (size_t)node->thread + 1))
        return false;
      xh_add_to(&flame->thread_widths.items[node->thread], *width);
    }
  }
  return true;
}

void xh_flame_deinit(xh_flame *flame) {
  free(flame->widths.items);
  free(flame->thread_widths.items);
  free(flame->frames.items);
  *flame = (xh_flame){0};
}

// What a frame stands for. Names are numbered only once a cut is accepted, so that a page holds
// none that it does not show.
typedef struct subject {
  uint32_t kind;
  uint32_t index;
} subject;

typedef struct cut {
  xh_flame *flame;
  uint64_t least;
  uint32_t only_thread;
  uint32_t last_thread;
  XH_VECTOR(subject) subjects;
} cut;

static bool add_frame(cut *self, subject what, xh_flame_frame frame) {
  return XH_PUSH(self->subjects, what) && XH_PUSH(self->flame->frames, frame);
}

static bool add_remainder(cut *self, uint32_t depth, uint64_t width) {
  size_t last = self->subjects.count - 1;
  xh_flame_frame *frame = &self->flame->frames.items[last];
  if (self->subjects.items[last].kind == XH_FLAME_REMAINDER && frame->depth == depth) {
    xh_add_to(&frame->width, width);
    frame->count++;
    return true;
  }
  return width == 0 || add_frame(self, (subject){XH_FLAME_REMAINDER, 0},
                                 (xh_flame_frame){.width = width, .count = 1, .depth = depth});
}

static bool visit(cut *self, xh_walk *walk, const xh_node *node) {
  const xh_flame *flame = self->flame;
  uint64_t width = flame->widths.items[walk->index];
  bool has_thread_frame = self->only_thread == XH_NONE && node->thread != XH_NONE;
  uint32_t depth = node->depth + 1 + has_thread_frame;
  if (has_thread_frame && node->thread != self->last_thread) {
    xh_flame_frame frame = {.width = flame->thread_widths.items[node->thread], .depth = 1};
    if (frame.width < self->least)
      depth = 1;
    else if (add_frame(self, (subject){XH_FLAME_THREAD, node->thread}, frame))
      self->last_thread = node->thread;
    else
      return false;
  }
  if (width < self->least || depth >= XH_FLAME_DEPTH) {
    xh_walk_skip(walk);
    return add_remainder(self, depth, width);
  }
  return add_frame(
      self, (subject){XH_FLAME_FUNCTION, node->function},
      (xh_flame_frame){.width = width, .self = node->self, .count = node->count, .depth = depth});
}

// Gives up as soon as there are more than `limit` frames.
static bool try_cut(cut *self, uint64_t total, size_t limit) {
  xh_flame *flame = self->flame;
  flame->frames.count = self->subjects.count = 0;
  self->last_thread = XH_NONE;
  bool ok = add_frame(self, (subject){XH_FLAME_ALL, 0}, (xh_flame_frame){.width = total});
  if (ok && self->least > total)
    return add_remainder(self, 1, total);
  xh_walk walk;
  xh_walk_init(&walk, flame->names->host, flame->nodes, XH_WALK_BY_SUM);
  for (const xh_node *node; ok && flame->frames.count <= limit && (node = xh_walk_next(&walk));) {
    if (self->only_thread == XH_NONE || node->thread == self->only_thread)
      ok = visit(self, &walk, node);
    else
      xh_walk_skip(&walk);
  }
  return xh_walk_deinit(&walk) && ok;
}

bool xh_flame_cut(xh_flame *flame, uint32_t thread, size_t limit) {
  uint64_t total = thread == XH_NONE                     ? flame->total
                   : thread < flame->thread_widths.count ? flame->thread_widths.items[thread]
                                                         : 0;
  cut self = {.flame = flame, .least = total / FINEST_PARTS + 1, .only_thread = thread};
  bool ok;
  while ((ok = try_cut(&self, total, limit)) && flame->frames.count > limit &&
         self.least < UINT64_MAX)
    self.least = self.least > UINT64_MAX / 3 ? UINT64_MAX : self.least * 3;
  for (size_t i = 0; ok && i < flame->frames.count; i++) {
    subject what = self.subjects.items[i];
    flame->frames.items[i].name = xh_flame_number(flame->names, what.kind, what.index);
    ok = flame->frames.items[i].name != XH_NONE;
  }
  free(self.subjects.items);
  return ok;
}

void xh_put_numbers(xh_output *out, const uint64_t *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (i)
      xh_put_char(out, ',');
    xh_put_unsigned(out, numbers[i]);
  }
}

void xh_put_flame_frames(xh_output *out, const xh_flame *flame) {
  xh_put_char(out, '[');
  for (size_t i = 0; i < flame->frames.count; i++) {
    const xh_flame_frame *frame = &flame->frames.items[i];
    const uint64_t figures[] = {frame->name, frame->depth, frame->width, frame->self, frame->count};
    if (i)
      xh_put_char(out, ',');
    xh_put_numbers(out, figures, sizeof figures / sizeof *figures);
  }
  xh_put_char(out, ']');
}
