#include "profiles.h"
#include <xhost/kit/stack.h>

// A path on one thread, with its self time in the call that is running there.
typedef struct tally {
  uint64_t self;
  uint32_t path;
  bool is_touched;
  bool is_wanted;
} tally;

typedef struct followed_thread {
  xh_stack stack;              // from the chosen function on; a frame's tag is its tally
  XH_VECTOR(uint32_t) touched; // tallies
} followed_thread;

void profiles_init(profiles *self, const xh_host *host, const xh_string *name) {
  *self = (profiles){
      .host = host,
      .wanted = {.host = host, .option = "function", .names = xh_array_of(name, 1, sizeof *name)},
      .parts = {.host = host, .item_size = sizeof(part)}};
}

// XH_NONE when memory runs out.
static uint32_t path_below(profiles *self, uint32_t parent, uint32_t function) {
  uint32_t number = xh_map_number(&self->path_numbers, xh_pair_key(parent, function));
  if (number != self->paths.count)
    return number;
  call_path path = {parent, function, parent == XH_NONE ? 0 : self->paths.items[parent].depth + 1,
                    xh_function_of(self->host, function)->flags & XH_FUNCTION_OFF_CPU};
  self->has_off_cpu |= path.is_off_cpu;
  return XH_PUSH(self->paths, path) ? number : XH_NONE;
}

// XH_NONE when memory runs out.
static uint32_t tally_for(profiles *self, const xh_stack *stack, const xh_record *entry) {
  uint32_t above = stack->count ? (uint32_t)xh_stack_top(stack)->tag : entry->thread;
  xh_map *numbers = stack->count ? &self->tally_numbers : &self->root_numbers;
  uint64_t key = xh_pair_key(above, entry->function);
  uint32_t number = xh_map_find(numbers, key);
  if (number != XH_NONE)
    return number;
  uint32_t parent = stack->count ? self->tallies.items[above].path : XH_NONE;
  tally made = {.path = path_below(self, parent, entry->function),
                .is_wanted = xh_is_wanted(&self->wanted, entry->function)};
  number = (uint32_t)self->tallies.count;
  bool has_room =
      made.path != XH_NONE && XH_PUSH(self->tallies, made) && xh_map_put(numbers, key, number);
  return has_room ? number : XH_NONE;
}

static bool enter(profiles *self, followed_thread *thread, const xh_record *entry) {
  uint32_t number = tally_for(self, &thread->stack, entry);
  if (number == XH_NONE)
    return false;
  tally *its = &self->tallies.items[number];
  self->nested_count += its->is_wanted && thread->stack.count;
  if (!its->is_touched && !XH_PUSH(thread->touched, number))
    return false;
  its->is_touched = true;
  return xh_stack_enter(&thread->stack, entry, number);
}

static bool end_profile(profiles *self, followed_thread *thread, bool is_whole) {
  ++*(is_whole ? &self->call_count : &self->partial_count);
  for (size_t i = 0; i < thread->touched.count; i++) {
    tally *its = &self->tallies.items[thread->touched.items[i]];
    if (is_whole) {
      part *room = xh_spool_append(&self->parts);
      if (!room)
        return false;
      *room = (part){its->self, its->path, i + 1 == thread->touched.count};
    }
    its->self = 0;
    its->is_touched = false;
  }
  thread->touched.count = 0;
  return true;
}

static bool leave(profiles *self, followed_thread *thread, const xh_record *exit) {
  tally *its = &self->tallies.items[xh_stack_top(&thread->stack)->tag];
  xh_call call = xh_stack_leave(&thread->stack, exit);
  its->self = xh_add_saturating(its->self, call.self);
  return thread->stack.count || end_profile(self, thread, !(call.flags & XH_CALL_PARTIAL));
}

int32_t profiles_take(profiles *self, xh_array records) {
  XH_EACH (xh_record, record, records) {
    if (!XH_EXTEND(self->threads, (size_t)record->thread + 1))
      return xh_out_of_memory(self->host);
    followed_thread *thread = &self->threads.items[record->thread];
    if (xh_is_entry(record)) {
      bool is_followed = thread->stack.count || xh_is_wanted(&self->wanted, record->function);
      if (is_followed && !enter(self, thread, record))
        return xh_out_of_memory(self->host);
    } else if (xh_is_exit(record) && thread->stack.count && !leave(self, thread, record)) {
      return XH_FAILED;
    }
  }
  return XH_OK;
}

void profiles_deinit(profiles *self) {
  for (size_t i = 0; i < self->threads.count; i++) {
    free(self->threads.items[i].stack.items);
    free(self->threads.items[i].touched.items);
  }
  free(self->threads.items);
  free(self->tallies.items);
  free(self->paths.items);
  xh_map_deinit(&self->path_numbers);
  xh_map_deinit(&self->tally_numbers);
  xh_map_deinit(&self->root_numbers);
  xh_spool_deinit(&self->parts);
  xh_wanted_deinit(&self->wanted);
}
