// From counts by address to counts by source position. A routine is walked in stretches over which
// neither the count nor the inline stack changes, so the cost does not grow with the samples.
#include "routines.h"

#include <xhost/kit/units.h>

// From this address on, the count is higher by `change`, modulo 2^64.
typedef struct count_step {
  uint64_t address;
  uint64_t change;
} count_step;

typedef struct attribution {
  sampled_code *code;
  profile *result;
  XH_VECTOR(count_step) steps;
  xh_map names_by_pointer;
  xh_strings files;
  bool is_out_of_memory;
} attribution;

static xh_array stack_at(const attribution *work, uint64_t address, uint64_t *end) {
  const xh_host *host = work->code->host;
  return xh_symbols(host)->inline_stack(host, work->code->module, address, end);
}

static uint32_t checked(attribution *work, uint32_t index) {
  work->is_out_of_memory |= index == XH_NONE;
  return index;
}

static uint32_t name_of(attribution *work, const char *symbol) {
  uint32_t name = xh_map_find(&work->names_by_pointer, (uintptr_t)symbol);
  if (name != XH_NONE)
    return name;
  size_t length = dialect_name_length(work->code->reader, symbol);
  name = xh_strings_number(&work->result->names, symbol, length);
  return checked(work,
                 xh_map_put(&work->names_by_pointer, (uintptr_t)symbol, name) ? name : XH_NONE);
}

// Compilers find a position by its distance from the declaration; people need only the line.
static bool is_placed(attribution *work, const xh_inline_frame *frame) {
  bool lacks_declaration = !frame->function_line && work->code->reader != DIALECT_PEOPLE;
  work->code->lacks_declarations |= frame->line && lacks_declaration;
  return frame->line && !lacks_declaration && *frame->symbol;
}

static bool is_wholly_placed(attribution *work, xh_array stack) {
  XH_EACH (xh_inline_frame, frame, stack) {
    if (!is_placed(work, frame))
      return false;
  }
  return stack.count;
}

static uint32_t position_of(attribution *work, uint32_t owner, const xh_inline_frame *frame) {
  dialect reader = work->code->reader;
  uint32_t offset = (frame->line - frame->function_line) & 0xffff;
  uint32_t discriminator = dialect_discriminator(reader, frame->discriminator);
  if (reader == DIALECT_PEOPLE) {
    offset = frame->line;
    discriminator =
        checked(work, xh_strings_number(&work->files, frame->file, strlen(frame->file)));
  }
  uint32_t index = checked(work, profile_position(work->result, owner, offset, discriminator));
  if (index != XH_NONE) {
    work->result->positions.items[index].file = frame->file;
    work->result->positions.items[index].line = frame->line;
  }
  return index;
}

// Goes from the function down the stack, adding `weight` to each total on the way. The innermost
// position, or XH_NONE if some level has no line.
static uint32_t descend(attribution *work, const routine *part, xh_array stack, uint64_t weight) {
  uint32_t site = XH_NONE;
  for (uint32_t level = stack.count; level--;) {
    const xh_inline_frame *frame = XH_AT(xh_inline_frame, stack, level);
    if (!*frame->symbol)
      return XH_NONE;
    uint32_t name = site == XH_NONE ? part->name : name_of(work, frame->symbol);
    uint32_t owner = checked(work, profile_instance(work->result, site, name));
    if (work->is_out_of_memory)
      return XH_NONE;
    uint64_t *total = &work->result->instances.items[owner].total;
    *total = xh_add_saturating(*total, weight);
    if (!is_placed(work, frame) || (site = position_of(work, owner, frame)) == XH_NONE)
      return XH_NONE;
  }
  return site;
}

// A position's count is the largest in each routine. Clones add up, since each has calls of its
// own; the pieces of a function share its calls, and come last.
static void raise_count(position *line, const routine *part, uint64_t count) {
  if (part->is_piece) {
    line->count = count > line->count ? count : line->count;
    return;
  }
  if (line->last_routine != part->first_symbol)
    line->own_count = 0;
  line->last_routine = part->first_symbol;
  if (count > line->own_count) {
    line->count = xh_add_saturating(line->count, count - line->own_count);
    line->own_count = count;
  }
}

static void add_stretch(attribution *work, const routine *part, xh_array stack, uint64_t sum,
                        uint64_t largest) {
  if (is_wholly_placed(work, stack))
    work->code->placed_weight = xh_add_saturating(work->code->placed_weight, sum);
  if (!stack.count || !part->is_kept)
    return;
  uint32_t factor =
      dialect_duplication(work->code->reader, XH_AT(xh_inline_frame, stack, 0)->discriminator);
  uint32_t index = descend(work, part, stack, xh_multiply_saturating(sum, factor));
  if (index == XH_NONE)
    return;
  position *line = &work->result->positions.items[index];
  line->has_code = true;
  line->weight = xh_add_saturating(line->weight, sum);
  raise_count(line, part, xh_multiply_saturating(largest, factor));
}

static int by_address(const void *left, const void *right) {
  return XH_COMPARE(((const count_step *)left)->address, ((const count_step *)right)->address);
}

// The last step lies at the routine's end.
static bool list_steps(attribution *work, const routine *part) {
  work->steps.count = 0;
  for (uint32_t i = 0; i < part->range_count; i++) {
    const xh_range *range = XH_AT(xh_range, work->code->ranges, part->first_range + i);
    uint64_t end = range->end < part->end ? range->end + 1 : part->end;
    if (!XH_PUSH(work->steps, (count_step){range->start, range->count}) ||
        !XH_PUSH(work->steps, (count_step){end, -range->count}))
      return false;
  }
  if (!XH_PUSH(work->steps, (count_step){part->end, 0}))
    return false;
  XH_SORT(work->steps, by_address);
  return true;
}

static void walk_routine(attribution *work, const routine *part) {
  if (!list_steps(work, part)) {
    work->is_out_of_memory = true;
    return;
  }
  const count_step *step = work->steps.items;
  uint64_t count = 0;
  for (uint64_t at = part->start, end; at < part->end && !work->is_out_of_memory;) {
    xh_array stack = stack_at(work, at, &end);
    uint64_t sum = 0, largest = 0;
    do {
      for (; step->address <= at; step++)
        count += step->change;
      uint64_t next = end > at && end < step->address ? end : step->address;
      sum = xh_add_saturating(sum, xh_multiply_saturating(count, next - at));
      largest = count > largest ? count : largest;
      at = next;
    } while (at < end && at < part->end);
    add_stretch(work, part, stack, sum, largest);
  }
}

// A branch to a function's first address is a call, or a tail call.
static void add_call(attribution *work, const xh_range *branch) {
  const routine *callee = routine_at(work->code, branch->end);
  if (!callee || callee->start != branch->end || !callee->is_kept || callee->is_piece)
    return;
  profile *result = work->result;
  uint32_t function = xh_map_find(&result->instance_numbers, xh_pair_key(XH_NONE, callee->name));
  if (function != XH_NONE)
    result->instances.items[function].head =
        xh_add_saturating(result->instances.items[function].head, branch->count);
  const routine *caller = routine_at(work->code, branch->start);
  if (!caller || !caller->is_kept)
    return;
  uint64_t end;
  uint32_t site = descend(work, caller, stack_at(work, branch->start, &end), 0);
  if (site != XH_NONE && !profile_add_target(result, site, callee->name, branch->count))
    work->is_out_of_memory = true;
}

bool attribute_to_source(sampled_code *code, xh_array branches, profile *result) {
  attribution work = {.code = code, .result = result};
  for (int takes_pieces = 0; takes_pieces < 2; takes_pieces++)
    for (size_t i = 0; i < code->routines.count; i++) {
      const routine *part = &code->routines.items[i];
      if (part->is_piece == takes_pieces && (part->weight || part->is_kept))
        walk_routine(&work, part);
    }
  XH_EACH (xh_range, branch, branches) {
    add_call(&work, branch);
  }
  free(work.steps.items);
  xh_map_deinit(&work.names_by_pointer);
  xh_strings_deinit(&work.files);
  return !work.is_out_of_memory;
}
