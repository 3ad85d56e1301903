#include "samples/frames.h"

// No symbol covers it, so it stands for all of a module's addresses that cannot be looked up.
#define NOWHERE UINT64_MAX

// Set in a remembered function that stands for such addresses.
#define IS_NAMELESS 0x80000000u

static uint32_t look_up(frame_finder *finder, xh_address place) {
  uint64_t address =
      !place.module || place.flags & XH_ADDRESS_FILE_OFFSET ? NOWHERE : place.address;
  if (!XH_EXTEND(finder->by_module, (size_t)place.module + 1))
    return 0;
  xh_map *known = &finder->by_module.items[place.module];
  uint32_t function = xh_map_find(known, address);
  if (function != XH_NONE)
    return function;
  if (!(function = symbols_function_at(finder->names, place.module, address)))
    return 0;
  const char *symbol = symbols_function(finder->names, function)->symbol;
  function |= symbol && symbol[0] == '[' ? IS_NAMELESS : 0;
  return xh_map_put(known, address, function) ? function : 0;
}

uint32_t frames_function_at(frame_finder *finder, xh_address place) {
  return look_up(finder, place) & ~IS_NAMELESS;
}

// A call that never returns may be its function's last instruction, so look inside the call. Where
// the kernel was entered there is no call, and it may be a function's first instruction.
static xh_address frame_at(const xh_sample *sample, uint32_t level) {
  if (level == 0)
    return (xh_address){sample->address, sample->module, sample->flags};
  xh_address frame = *XH_AT(xh_address, sample->chain, level - 1);
  uint32_t callee_flags =
      level == 1 ? sample->flags : XH_AT(xh_address, sample->chain, level - 2)->flags;
  if (frame.flags & XH_ADDRESS_KERNEL || !(callee_flags & XH_ADDRESS_KERNEL))
    frame.address--;
  return frame;
}

bool frames_find_stack(frame_finder *finder, const xh_sample *sample) {
  if (!XH_RESERVE(finder->stack, (size_t)sample->chain.count + 1))
    return false;
  finder->stack.count = 0;
  uint32_t caller = 0;
  for (uint32_t level = sample->chain.count + 1; level--;) {
    uint32_t function = look_up(finder, frame_at(sample, level));
    if (!function)
      return false;
    // Calls within a file without symbols would look like deep recursion.
    if (function != caller || !(function & IS_NAMELESS))
      finder->stack.items[finder->stack.count++] = function & ~IS_NAMELESS;
    caller = function;
  }
  return true;
}

void frames_deinit(frame_finder *finder) {
  for (size_t i = 0; i < finder->by_module.count; i++)
    xh_map_deinit(&finder->by_module.items[i]);
  free(finder->by_module.items);
  free(finder->stack.items);
}
