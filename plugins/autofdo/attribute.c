// From counts by address to counts by source position. A routine is walked in stretches over which
// neither the count nor the inline stack changes, so the cost does not grow with the samples.
#include "routines.h"

#include <xhost/kit/units.h>

// The largest count so far of one copy of a position, in the last routine that had it.
typedef struct copy_tally {
  uint64_t count;
  const routine *routine;
} copy_tally;

typedef struct attribution {
  sampled_code *code;
  profile *result;
  count_steps steps;
  XH_VECTOR(copy_tally) copies;
  xh_map copy_numbers;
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

// Compilers find a position by its distance from the declaration; people need only the line. Clang
// looks up line 0, which it gives to merged code, like any other.
static fate fate_of_frame(dialect reader, const xh_inline_frame *frame) {
  if (!*frame->symbol)
    return LACKS_FUNCTION;
  if (!frame->line && !(is_llvm(reader) && frame->function_line))
    return LACKS_LINE;
  return frame->function_line || reader == DIALECT_PEOPLE ? IS_PLACED : LACKS_DECLARATION;
}

static fate fate_of_stack(dialect reader, xh_array stack) {
  XH_EACH (xh_inline_frame, frame, stack) {
    fate outcome = fate_of_frame(reader, frame);
    if (outcome != IS_PLACED)
      return outcome;
  }
  return stack.count ? IS_PLACED : LACKS_DEBUG_DATA;
}

static uint32_t position_of(attribution *work, uint32_t owner, const xh_inline_frame *frame) {
  dialect reader = work->code->reader;
  uint32_t offset = (frame->line - frame->function_line) & 0xffff;
  uint32_t discriminator = dialect_discriminator(reader, frame->discriminator);
  work->code->has_probe_marks |= dialect_is_probe_mark(reader, frame->discriminator);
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
    if (fate_of_frame(work->code->reader, frame) != IS_PLACED ||
        (site = position_of(work, owner, frame)) == XH_NONE)
      return XH_NONE;
  }
  return site;
}

// A position's count is the largest in each of its copies, in each routine. Clones add up, since
// each has calls of its own; the pieces of a function share its calls, and come last.
static void raise_count(attribution *work, uint32_t index, const routine *part, uint32_t copy,
                        uint64_t count) {
  position *line = &work->result->positions.items[index];
  if (!count || part->role == ROLE_PIECE) {
    line->count = count > line->count ? count : line->count;
    return;
  }
  uint32_t number = xh_map_number(&work->copy_numbers, xh_pair_key(index, copy));
  if (number == XH_NONE || !XH_EXTEND(work->copies, (size_t)number + 1)) {
    work->is_out_of_memory = true;
    return;
  }
  copy_tally *tally = &work->copies.items[number];
  uint64_t counted = tally->routine == part ? tally->count : 0;
  if (count > counted) {
    line->count = xh_add_saturating(line->count, count - counted);
    *tally = (copy_tally){count, part};
  }
}

static void add_stretch(attribution *work, const routine *part, xh_array stack, uint64_t sum,
                        uint64_t largest) {
  dialect reader = work->code->reader;
  add_to_fate(work->code, fate_of_stack(reader, stack), sum);
  if (!stack.count || !part->is_kept)
    return;
  uint32_t packed = XH_AT(xh_inline_frame, stack, 0)->discriminator;
  uint32_t factor = dialect_duplication(reader, packed);
  uint32_t index = descend(work, part, stack, xh_multiply_saturating(sum, factor));
  if (index == XH_NONE)
    return;
  position *line = &work->result->positions.items[index];
  line->has_code = true;
  line->weight = xh_add_saturating(line->weight, sum);
  raise_count(work, index, part, dialect_copy(reader, packed),
              xh_multiply_saturating(largest, factor));
}

static void walk_routine(attribution *work, const routine *part) {
  if (!routine_steps(work->code, part, &work->steps)) {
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

static void add_call(attribution *work, const xh_range *branch) {
  const routine *callee = routine_called(work->code, branch);
  if (!callee)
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
      if ((part->role == ROLE_PIECE) == takes_pieces && (part->weight || part->is_kept))
        walk_routine(&work, part);
    }
  XH_EACH (xh_range, branch, branches) {
    add_call(&work, branch);
  }
  free(work.steps.items);
  free(work.copies.items);
  xh_map_deinit(&work.copy_numbers);
  xh_map_deinit(&work.names_by_pointer);
  xh_strings_deinit(&work.files);
  return !work.is_out_of_memory;
}
