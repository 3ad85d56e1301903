#include "accountant/frames.h"

#include "results/lists.h"

// Private flags of a known frame.
#define IS_NAMELESS 0x40000000u // its function stands for all of a module's unnamed addresses
#define HAS_INLINED 0x80000000u // the next known frame is of the same address

typedef struct found_place {
  xh_address place;
  uint32_t end; // of its frames in the stack
  bool is_nameless;
} found_place;

static bool add_inlined(frame_finder *finder, xh_frame frame, const xh_inline_frame *inlined,
                        failure *error) {
  xh_function facts = {.size = sizeof facts,
                       .flags = XH_FUNCTION_NO_ADDRESS,
                       .module = frame.module,
                       .symbol = inlined->symbol ? inlined->symbol : "[inlined]"};
  xh_source_line start = {
      .size = sizeof start, .line = inlined->function_line, .file = inlined->file};
  finder->known.items[finder->known.count - 1].flags |= HAS_INLINED;
  frame.flags = XH_FRAME_INLINED;
  frame.line = inlined->line;
  frame.file = inlined->file;
  return (frame.function = symbols_named_function(finder->symbols, &facts, &start, error)) &&
         (XH_PUSH(finder->known, frame) || fail_memory(error));
}

// Without frames for inlined code, the line is that of the instruction, wherever it came from.
static bool add_known(frame_finder *finder, uint32_t module, uint64_t address, failure *error) {
  xh_frame frame = {.module = module};
  if (!(frame.function = symbols_function_at(finder->symbols, module, address)))
    return fail_memory(error);
  const char *symbol = symbols_function(finder->symbols, frame.function)->symbol;
  frame.flags = symbol && symbol[0] == '[' ? IS_NAMELESS : 0;
  uint64_t end;
  xh_array levels = finder->finds_inlined || finder->finds_lines
                        ? symbols_inline_stack(finder->symbols, module, address, &end)
                        : (xh_array){0};
  uint32_t level = finder->finds_inlined && levels.count ? levels.count - 1 : 0;
  if (levels.count) {
    frame.line = XH_AT(xh_inline_frame, levels, level)->line;
    frame.file = XH_AT(xh_inline_frame, levels, level)->file;
  }
  if (!XH_PUSH(finder->known, frame))
    return fail_memory(error);
  while (level--)
    if (!add_inlined(finder, frame, XH_AT(xh_inline_frame, levels, level), error))
      return false;
  return true;
}

// NULL after a failure. It is valid until the next look-up.
static inline const xh_frame *look_up(frame_finder *finder, xh_address place, failure *error) {
  if (!XH_EXTEND(finder->by_module, (size_t)place.module + 1)) {
    (void)fail_memory(error);
    return NULL;
  }
  xh_map *known = &finder->by_module.items[place.module];
  uint64_t address = named_address(place);
  uint32_t first = xh_map_find(known, address);
  if (first == XH_NONE) {
    first = (uint32_t)finder->known.count;
    if (!add_known(finder, place.module, address, error) ||
        !(xh_map_put(known, address, first) || fail_memory(error)))
      return NULL;
  }
  return &finder->known.items[first];
}

// A call that never returns may be its function's last instruction, so look inside the call. Where
// the kernel was entered there is no call, and it may be a function's first instruction.
static inline __attribute__((always_inline)) xh_address place_at(const xh_sample *sample,
                                                                 uint32_t level) {
  if (level == 0)
    return (xh_address){sample->address, sample->module, sample->flags};
  xh_address place = *XH_AT(xh_address, sample->chain, level - 1);
  uint32_t callee_flags =
      level == 1 ? sample->flags : XH_AT(xh_address, sample->chain, level - 2)->flags;
  if (place.flags & XH_ADDRESS_KERNEL || !(callee_flags & XH_ADDRESS_KERNEL))
    place.address--;
  return place;
}

static inline bool push_known(frame_finder *finder, const xh_frame *known, xh_address place,
                              failure *error) {
  frame_list *stack = &finder->stack;
  do {
    if (!XH_RESERVE(*stack, stack->count + 1))
      return fail_memory(error);
    xh_frame *pushed = &stack->items[stack->count++];
    *pushed = *known;
    pushed->address = place.address;
    pushed->flags = place.flags | (known->flags & XH_FRAME_INLINED);
  } while (known++->flags & HAS_INLINED);
  return true;
}

// `places` has room.
static inline bool push_place(frame_finder *finder, xh_address place, failure *error) {
  const xh_frame *known = look_up(finder, place, error);
  frame_list *stack = &finder->stack;
  // Calls within a file without symbols would look like deep recursion.
  if (known && known->flags & IS_NAMELESS && stack->count &&
      stack->items[stack->count - 1].function == known->function)
    stack->count--;
  if (!known || !push_known(finder, known, place, error))
    return false;
  finder->places.items[finder->places.count++] =
      (found_place){place, (uint32_t)stack->count, known->flags & IS_NAMELESS};
  return true;
}

// Neighbouring samples share most of their callers, whose frames are then in the stack already.
// The frame of a nameless place may have been overwritten by the next one's.
static void keep_shared_places(frame_finder *finder, const xh_sample *sample) {
  const found_place *places = finder->places.items;
  uint32_t shared = 0, levels = sample->frames.count ? 0 : sample->chain.count + 1;
  for (; shared < levels && shared < finder->places.count; shared++) {
    xh_address place = place_at(sample, levels - 1 - shared);
    const xh_address *last = &places[shared].place;
    if (place.address != last->address || place.module != last->module ||
        place.flags != last->flags)
      break;
  }
  while (shared && places[shared - 1].is_nameless)
    shared--;
  finder->places.count = shared;
  finder->stack.count = shared ? places[shared - 1].end : 0;
}

// Where an input has a name and an address but says nothing of lines, the module's debug data may.
static bool push_named(frame_finder *finder, xh_array frames, uint32_t level, failure *error) {
  const xh_frame *frame = XH_AT(xh_frame, frames, level);
  bool knows_inlining = frame->flags & XH_FRAME_INLINED ||
                        (level && XH_AT(xh_frame, frames, level - 1)->flags & XH_FRAME_INLINED);
  if (!(finder->finds_inlined || finder->finds_lines) || !frame->module || !frame->address ||
      frame->file || knows_inlining)
    return XH_PUSH(finder->stack, *frame) || fail_memory(error);
  size_t at = finder->stack.count;
  xh_address place = {frame->address, frame->module, frame->flags};
  const xh_frame *known = look_up(finder, place, error);
  if (!known || !push_known(finder, known, place, error))
    return false;
  finder->stack.items[at].function = frame->function;
  return true;
}

static bool push_unfinished_root(frame_finder *finder, failure *error) {
  static const xh_function root = {.size = sizeof root, .symbol = "[unfinished stack]"};
  if (!finder->unfinished_root &&
      !(finder->unfinished_root = symbols_named_function(finder->symbols, &root, NULL, error)))
    return false;
  return XH_PUSH(finder->stack, (xh_frame){.function = finder->unfinished_root}) ||
         fail_memory(error);
}

bool frames_find_stack(frame_finder *finder, const xh_sample *sample, failure *error) {
  bool is_unfinished = sample->traits & XH_SAMPLE_UNFINISHED;
  if (is_unfinished != finder->was_unfinished)
    finder->places.count = 0;
  finder->was_unfinished = is_unfinished;
  keep_shared_places(finder, sample);
  if (!XH_RESERVE(finder->places, (size_t)sample->chain.count + 1))
    return fail_memory(error);
  if (is_unfinished && finder->stack.count == 0 && !push_unfinished_root(finder, error))
    return false;
  for (uint32_t level = sample->frames.count; level--;)
    if (!push_named(finder, sample->frames, level, error))
      return false;
  for (uint32_t level =
           sample->frames.count ? 0 : sample->chain.count + 1 - (uint32_t)finder->places.count;
       level--;)
    if (!push_place(finder, place_at(sample, level), error))
      return false;
  return true;
}

void frames_deinit(frame_finder *finder) {
  for (size_t i = 0; i < finder->by_module.count; i++)
    xh_map_deinit(&finder->by_module.items[i]);
  free(finder->by_module.items);
  free(finder->known.items);
  free(finder->places.items);
  free(finder->stack.items);
}
