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
  pending_values values;
  bool has_jumped; // its last record was a tail exit, of this tally and at this time
  uint32_t jumper;
  uint64_t jump_time;
} followed_thread;

void xh_tail_profiles_init(profiles *self, const xh_host *host) {
  *self = (profiles){.host = host,
                     .parts = {.host = host, .item_size = sizeof(part)},
                     .arguments = {.host = host,
                                   .observations = {.host = host, .item_size = sizeof(observation)},
                                   .texts = {.host = host, .item_size = 1}}};
}

static bool fail_memory(const profiles *self) {
  (void)xh_out_of_memory(self->host);
  return false;
}

static bool is_chosen(profiles *self, uint32_t function) {
  return self->wanted ? xh_is_wanted(self->wanted, function) : function == self->function;
}

// XH_NONE when memory runs out.
static uint32_t path_below(profiles *self, uint32_t parent, uint32_t function) {
  uint32_t number = xh_map_number(&self->path_numbers, xh_pair_key(parent, function));
  if (number != self->paths.count)
    return number;
  xh_tail_path path = {parent, function,
                       parent == XH_NONE ? 0 : self->paths.items[parent].depth + 1,
                       xh_function_of(self->host, function)->flags & XH_FUNCTION_OFF_CPU};
  self->has_off_cpu |= path.is_off_cpu;
  return XH_PUSH(self->paths, path) ? number : XH_NONE;
}

// `above` is a tally, or for a root its thread. XH_NONE when memory runs out.
static uint32_t tally_for(profiles *self, bool is_root, uint32_t above, uint32_t function) {
  xh_map *numbers = is_root ? &self->root_numbers : &self->tally_numbers;
  uint64_t key = xh_pair_key(above, function);
  uint32_t number = xh_map_find(numbers, key);
  if (number != XH_NONE)
    return number;
  uint32_t parent = is_root ? XH_NONE : self->tallies.items[above].path;
  tally made = {.path = path_below(self, parent, function),
                .is_wanted = function && is_chosen(self, function)};
  number = (uint32_t)self->tallies.count;
  bool has_room =
      made.path != XH_NONE && XH_PUSH(self->tallies, made) && xh_map_put(numbers, key, number);
  return has_room ? number : XH_NONE;
}

// NULL when memory runs out, now or in tally_for.
static tally *touch(profiles *self, followed_thread *thread, uint32_t number) {
  tally *its = number == XH_NONE ? NULL : &self->tallies.items[number];
  if (!its || (!its->is_touched && !XH_PUSH(thread->touched, number)))
    return NULL;
  its->is_touched = true;
  return its;
}

// The accountant gives the time after a tail exit to the caller. But a jump into code that is not
// traced leaves just such a gap, so here it is a path of its own, below the function that jumped.
static bool end_jump(profiles *self, followed_thread *thread, uint64_t time) {
  thread->has_jumped = false;
  if (time <= thread->jump_time)
    return true;
  tally *gap = touch(self, thread, tally_for(self, false, thread->jumper, 0));
  if (!gap)
    return fail_memory(self);
  xh_add_to(&gap->self, time - thread->jump_time);
  xh_add_to(&xh_stack_top(&thread->stack)->callees, time - thread->jump_time);
  return true;
}

static bool note_values(profiles *self, followed_thread *thread, const xh_detail *detail) {
  return !detail || xh_tail_note_values(&self->arguments, &thread->values, detail->values);
}

static bool enter(profiles *self, followed_thread *thread, const xh_batch *batch,
                  const xh_record *entry) {
  bool is_root = thread->stack.count == 0;
  uint32_t above = is_root ? entry->thread : (uint32_t)xh_stack_top(&thread->stack)->tag;
  uint32_t number = tally_for(self, is_root, above, entry->function);
  const tally *its = touch(self, thread, number);
  if (!its || !xh_stack_enter(&thread->stack, entry, number))
    return fail_memory(self);
  self->nested_count += its->is_wanted && !is_root;
  return !is_root || note_values(self, thread, xh_detail_of(batch, entry));
}

static bool keep_profile(profiles *self, followed_thread *thread) {
  uint64_t on_cpu = 0;
  for (size_t i = 0; i < thread->touched.count; i++) {
    const tally *its = &self->tallies.items[thread->touched.items[i]];
    part *room = xh_spool_append(&self->parts);
    if (!room)
      return false;
    *room = (part){its->self, its->path, i + 1 == thread->touched.count};
    xh_add_to(&on_cpu, self->paths.items[its->path].is_off_cpu ? 0 : its->self);
  }
  return xh_tail_keep_values(&self->arguments, &thread->values, on_cpu);
}

static void forget_profile(profiles *self, followed_thread *thread) {
  for (size_t i = 0; i < thread->touched.count; i++) {
    tally *its = &self->tallies.items[thread->touched.items[i]];
    its->self = 0;
    its->is_touched = false;
  }
  thread->touched.count = thread->values.kept.count = 0;
  thread->values.position = 0;
  thread->values.seen = 0;
  thread->has_jumped = false;
}

static bool leave(profiles *self, followed_thread *thread, const xh_batch *batch,
                  const xh_record *exit) {
  thread->jumper = (uint32_t)xh_stack_top(&thread->stack)->tag;
  thread->jump_time = exit->time;
  thread->has_jumped = exit->kind == XH_RECORD_TAIL_EXIT;
  xh_call call = xh_stack_leave(&thread->stack, exit);
  xh_add_to(&self->tallies.items[thread->jumper].self, call.self);
  if (thread->stack.count)
    return true;
  if (call.flags & XH_CALL_PARTIAL) {
    self->partial_count++;
  } else {
    self->call_count++;
    self->jumping_count += thread->has_jumped;
    self->unwound_count += (call.flags & XH_CALL_UNWOUND) != 0;
    if (!note_values(self, thread, xh_detail_of(batch, exit)) || !keep_profile(self, thread))
      return false;
  }
  forget_profile(self, thread);
  return true;
}

int32_t xh_tail_profiles_take(profiles *self, const xh_batch *batch) {
  XH_EACH (xh_record, record, batch->items) {
    if (!XH_EXTEND(self->threads, (size_t)record->thread + 1))
      return xh_out_of_memory(self->host);
    followed_thread *thread = &self->threads.items[record->thread];
    bool is_followed = xh_is_entry(record)
                           ? thread->stack.count || is_chosen(self, record->function)
                           : thread->stack.count && xh_is_exit(record);
    if (!is_followed)
      continue;
    if (thread->has_jumped && !end_jump(self, thread, record->time))
      return XH_FAILED;
    if (!(xh_is_entry(record) ? enter(self, thread, batch, record)
                              : leave(self, thread, batch, record)))
      return XH_FAILED;
  }
  return XH_OK;
}

void xh_tail_profiles_deinit(profiles *self) {
  for (size_t i = 0; i < self->threads.count; i++) {
    free(self->threads.items[i].stack.items);
    free(self->threads.items[i].touched.items);
    free(self->threads.items[i].values.kept.items);
  }
  free(self->threads.items);
  free(self->tallies.items);
  free(self->paths.items);
  xh_map_deinit(&self->path_numbers);
  xh_map_deinit(&self->tally_numbers);
  xh_map_deinit(&self->root_numbers);
  xh_spool_deinit(&self->parts);
  xh_tail_arguments_deinit(&self->arguments);
}
