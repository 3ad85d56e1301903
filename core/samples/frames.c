#include "samples/frames.h"

// No symbol covers it, so it stands for all of a module's addresses that cannot be looked up.
#define NOWHERE UINT64_MAX

uint32_t frames_function_at(frame_finder *finder, xh_address place) {
  uint64_t address =
      !place.module || place.flags & XH_ADDRESS_FILE_OFFSET ? NOWHERE : place.address;
  if (!XH_EXTEND(finder->by_module, (size_t)place.module + 1))
    return 0;
  xh_map *known = &finder->by_module.items[place.module];
  uint32_t function = xh_map_find(known, address);
  if (function != XH_NONE)
    return function;
  function = symbols_function_at(finder->names, place.module, address);
  return function && xh_map_put(known, address, function) ? function : 0;
}

bool frames_find_stack(frame_finder *finder, const xh_sample *sample) {
  size_t depth = (size_t)sample->chain.count + 1;
  if (!XH_RESERVE(finder->stack, depth))
    return false;
  finder->stack.count = depth;
  xh_address callee = {sample->address, sample->module, sample->flags};
  if (!(finder->stack.items[--depth] = frames_function_at(finder, callee)))
    return false;
  XH_EACH (xh_address, frame, sample->chain) {
    // A call that never returns may be its function's last instruction, so look inside the call.
    // Where the kernel was entered there is no call, and it may be a function's first instruction.
    xh_address caller = *frame;
    caller.address -= !(callee.flags & ~caller.flags & XH_ADDRESS_KERNEL);
    if (!(finder->stack.items[--depth] = frames_function_at(finder, caller)))
      return false;
    callee = caller;
  }
  return true;
}

void frames_deinit(frame_finder *finder) {
  for (size_t i = 0; i < finder->by_module.count; i++)
    xh_map_deinit(&finder->by_module.items[i]);
  free(finder->by_module.items);
  free(finder->stack.items);
}
