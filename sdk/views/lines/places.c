#include <string.h>
#include <xhost/kit/units.h>
#include <xhost/symbols.h>
#include <xhost/views/places.h>

// A stretch of a sample's frames, innermost first.
typedef struct frame_run {
  xh_array frames;
  uint32_t first;
  uint32_t count;
} frame_run;

static const xh_frame *frame_at(frame_run run, uint32_t index) {
  return XH_AT(xh_frame, run.frames, run.first + index);
}

static bool is_same_run(const xh_places *places, xh_place known, frame_run run) {
  if (known.frame_count != run.count)
    return false;
  for (uint32_t i = 0; i < run.count; i++) {
    const xh_frame *left = &places->frames.items[known.first_frame + i], *right = frame_at(run, i);
    if (left->address != right->address || left->function != right->function ||
        left->module != right->module || left->line != right->line ||
        (left->file != right->file &&
         (!left->file || !right->file || strcmp(left->file, right->file) != 0)))
      return false;
  }
  return true;
}

static uint64_t hash_of(frame_run run) {
  const uint64_t odd = 0x9e3779b97f4a7c15u;
  uint64_t hash = 0;
  for (uint32_t i = 0; i < run.count; i++) {
    const xh_frame *frame = frame_at(run, i);
    hash = ((hash + frame->address) * odd + xh_pair_key(frame->line, frame->function)) * odd;
  }
  return hash;
}

// Places whose hashes collide take the following keys. XH_NONE when memory runs out.
static uint32_t number_place(xh_places *places, frame_run run) {
  uint64_t key = hash_of(run);
  for (uint32_t known; (known = xh_map_find(&places->by_hash, key)) != XH_NONE; key++)
    if (is_same_run(places, places->all.items[known], run))
      return known;
  uint32_t number = (uint32_t)places->all.count;
  if (!XH_PUSH(places->all, (xh_place){(uint32_t)places->frames.count, run.count}))
    return XH_NONE;
  for (uint32_t i = 0; i < run.count; i++)
    if (!XH_PUSH(places->frames, *frame_at(run, i)))
      return XH_NONE;
  return xh_map_put(&places->by_hash, key, number) ? number : XH_NONE;
}

static uint32_t descend(xh_places *places, xh_place_path step) {
  bool is_root = step.parent == XH_NONE;
  xh_map *known = is_root ? &places->roots : &places->children;
  uint64_t key = xh_pair_key(is_root ? step.thread : step.parent, step.place);
  uint32_t path = xh_map_find(known, key);
  if (path != XH_NONE)
    return path;
  path = (uint32_t)places->paths.count;
  return XH_PUSH(places->paths, step) && xh_map_put(known, key, path) ? path : XH_NONE;
}

// A filter may have taken the frame that it was inlined into, so the addresses must agree too.
static bool is_inlined_into(const xh_frame *inner, const xh_frame *outer) {
  return inner->flags & XH_FRAME_INLINED && inner->address == outer->address &&
         inner->module == outer->module;
}

bool xh_places_add(xh_places *places, const xh_sample *sample, uint32_t *path) {
  uint32_t count = sample->frames.count;
  uint32_t innermost =
      places->levels && places->levels < count ? count - (uint32_t)places->levels : 0;
  xh_place_path step = {.thread = places->keeps_threads ? sample->thread : XH_NONE};
  *path = XH_NONE;
  for (frame_run run = {sample->frames, count, 0}; run.first > innermost;) {
    run.first--;
    for (run.count = 1;
         run.first > innermost &&
         is_inlined_into(XH_AT(xh_frame, run.frames, run.first - 1), frame_at(run, 0));
         run.count++)
      run.first--;
    step.parent = *path;
    if ((step.place = number_place(places, run)) == XH_NONE ||
        (*path = descend(places, step)) == XH_NONE)
      return false;
  }
  if (*path != XH_NONE) {
    xh_add_to(&places->paths.items[*path].count, sample->count);
    xh_add_to(&places->paths.items[*path].weight, sample->weight);
  }
  return true;
}

bool xh_places_add_batch(xh_places *places, const xh_batch *batch) {
  uint32_t path;
  XH_EACH (xh_sample, sample, batch->items) {
    if (!xh_places_add(places, sample, &path))
      return false;
  }
  return true;
}

void xh_places_deinit(xh_places *places) {
  free(places->frames.items);
  free(places->all.items);
  free(places->paths.items);
  xh_map_deinit(&places->by_hash);
  xh_map_deinit(&places->roots);
  xh_map_deinit(&places->children);
  *places = (xh_places){0};
}

static xh_place_line line_of_frame(const xh_host *host, const xh_frame *frame) {
  xh_place_line line = {.name = xh_name_of(host, frame->function),
                        .symbol = xh_function_of(host, frame->function)->symbol,
                        .file = frame->file,
                        .line = frame->line,
                        .function = frame->function};
  xh_source_line start = {.size = sizeof start};
  if (frame->file && xh_symbols(host)->source_line(host, frame->function, &start) == XH_OK &&
      strcmp(start.file, frame->file) == 0)
    line.function_line = start.line;
  return line;
}

// The outermost level keeps the frame's name, so that it agrees with every other report.
static bool add_inline_stack(const xh_host *host, const xh_frame *frame, xh_array levels,
                             xh_place_lines *lines) {
  for (uint32_t i = 0; i < levels.count; i++) {
    const xh_inline_frame *level = XH_AT(xh_inline_frame, levels, i);
    xh_place_line line = line_of_frame(host, frame);
    if (i + 1 < levels.count) {
      line.symbol = level->symbol ? level->symbol : "[inlined]";
      line.name = xh_symbols(host)->demangle(host, line.symbol);
    }
    line.file = level->file;
    line.line = level->line;
    line.function_line = level->function_line;
    if (!XH_PUSH(*lines, line))
      return false;
  }
  return true;
}

bool xh_find_place_lines(const xh_host *host, const xh_places *places, uint32_t place,
                         xh_place_lines *lines) {
  xh_place run = places->all.items[place];
  const xh_frame *frames = &places->frames.items[run.first_frame];
  bool is_bare = run.frame_count == 1 && !frames->file && frames->module && frames->address &&
                 !(frames->flags & (XH_ADDRESS_FILE_OFFSET | XH_FRAME_INLINED));
  uint64_t end;
  xh_array levels =
      is_bare ? xh_symbols(host)->inline_stack(host, frames->module, frames->address, &end)
              : xh_array_of(NULL, 0, sizeof(xh_inline_frame));
  if (levels.count && xh_function_of(host, frames->function)->flags & XH_FUNCTION_GROUP)
    levels.count = 1; // --by has said what the frames are
  if (levels.count)
    return add_inline_stack(host, frames, levels, lines);
  for (uint32_t i = 0; i < run.frame_count; i++)
    if (!XH_PUSH(*lines, line_of_frame(host, &frames[i])))
      return false;
  return true;
}
