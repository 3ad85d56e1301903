#include "perf/machine.h"

#include <xhost/kit/feed.h>
#include <xhost/kit/units.h>

static const xh_feed *feed_of(const machine *state) { return state->addresses.files.ordered_feed; }

static bool out_of_memory(const machine *state) { return xh_feed_no_memory(feed_of(state)); }

// `leader` is XH_NONE for a leader itself. XH_NONE when memory runs out.
static uint32_t add_task(machine *state, uint32_t process_id, uint32_t thread_id, uint32_t leader) {
  if (!XH_RESERVE(state->tasks, state->tasks.count + 1))
    return XH_NONE;
  uint32_t index = xh_map_number(&state->by_ids, xh_pair_key(process_id, thread_id));
  if (index == state->tasks.count)
    state->tasks.items[state->tasks.count++] = (struct task){
        .name = process_id ? NULL : feed_of(state)->keep_text(feed_of(state), "swapper"),
        .leader = leader == XH_NONE ? index : leader,
        .process_id = process_id,
        .thread_id = thread_id,
        .has_new_name = true};
  return index;
}

uint32_t machine_find_task(machine *state, uint32_t process_id, uint32_t thread_id) {
  uint32_t index = xh_map_find(&state->by_ids, xh_pair_key(process_id, thread_id));
  if (index != XH_NONE)
    return index;
  uint32_t leader = add_task(state, process_id, process_id, XH_NONE);
  return leader == XH_NONE ? XH_NONE : add_task(state, process_id, thread_id, leader);
}

static void rename_task(struct task *its, const char *name) {
  its->name = name;
  its->has_new_name = true;
}

static bool apply_name(machine *state, perf_record *record) {
  uint32_t process_id = take_u32(&record->body), thread_id = take_u32(&record->body);
  xh_text name = text_at(record->body);
  if (record->body.is_overrun)
    return true;
  uint32_t index = machine_find_task(state, process_id, thread_id);
  char *ended = strndup(name.bytes, name.size);
  const char *kept = ended ? feed_of(state)->keep_text(feed_of(state), ended) : NULL;
  free(ended);
  if (index == XH_NONE || !kept)
    return out_of_memory(state);
  rename_task(&state->tasks.items[index], kept);
  if (record->misc & MISC_COMM_IS_EXEC)
    space_release(&state->addresses, &machine_leader(state, index)->space);
  return true;
}

static bool apply_fork(machine *state, perf_record *record) {
  cursor *body = &record->body;
  uint32_t process_id = take_u32(body), parent_process_id = take_u32(body);
  uint32_t thread_id = take_u32(body), parent_thread_id = take_u32(body);
  if (body->is_overrun)
    return true;
  uint32_t parent = machine_find_task(state, parent_process_id, parent_thread_id);
  uint32_t child = machine_find_task(state, process_id, thread_id);
  if (parent == XH_NONE || child == XH_NONE)
    return out_of_memory(state);
  rename_task(&state->tasks.items[child], state->tasks.items[parent].name);
  // perf invents a fork for each process that was there before it, and then lists its mappings.
  if (process_id != parent_process_id && !(record->misc & MISC_FORK_IS_INVENTED)) {
    address_space *space = &machine_leader(state, child)->space;
    space_release(&state->addresses, space);
    *space = space_share(machine_leader(state, parent)->space);
  }
  return true;
}

static build_id take_file_identity(perf_record *record) {
  enum { IDENTITY_AND_PROTECTION = 32, ID_OFFSET = 4 };
  const uint8_t *bytes =
      record->type == RECORD_MMAP2 ? take_bytes(&record->body, IDENTITY_AND_PROTECTION) : NULL;
  return bytes && record->misc & MISC_MMAP_HAS_BUILD_ID ? build_id_of(bytes + ID_OFFSET, bytes[0])
                                                        : (build_id){{0}};
}

static bool add_mapping(machine *state, announcement *told) {
  translator *addresses = &state->addresses;
  bool is_placed = files_place(shared_files_lock(&addresses->files, feed_of(state)), told);
  shared_files_unlock(&addresses->files);
  if (!is_placed)
    return out_of_memory(state);
  mapping added = {told->start, told->end, told->offset, told->file, told->is_data};
  if (told->is_kernel)
    return !added.start || space_map(addresses, &addresses->kernel, added);
  uint32_t index = machine_find_task(state, told->process_id, told->process_id);
  if (index == XH_NONE)
    return out_of_memory(state);
  state->last_mapping_process = told->process_id;
  return space_map(addresses, &state->tasks.items[index].space, added);
}

static bool apply_mapping(machine *state, perf_record *record) {
  cursor *body = &record->body;
  uint32_t mode = record->misc & MISC_MODE;
  announcement told = {.process_id = take_u32(body), .is_data = record->misc & MISC_MMAP_IS_DATA};
  told.is_kernel = mode == MODE_KERNEL || told.process_id == UINT32_MAX;
  take_u32(body); // the thread
  told.start = take_u64(body);
  told.end = xh_add_saturating(told.start, take_u64(body));
  told.offset = take_u64(body);
  told.id = take_file_identity(record);
  told.name = text_at(*body);
  return body->is_overrun || mode >= MODE_HYPERVISOR || add_mapping(state, &told);
}

static bool apply_kernel_function(machine *state, cursor *body) {
  enum { IS_REMOVED = 1 };
  announcement told = {.is_kernel = true, .is_function = true, .start = take_u64(body)};
  told.end = xh_add_saturating(told.start, take_u32(body));
  take_u16(body); // its kind
  uint16_t flags = take_u16(body);
  told.name = text_at(*body);
  return body->is_overrun || flags & IS_REMOVED || add_mapping(state, &told);
}

bool machine_apply(machine *state, perf_record *record) {
  switch (record->type) {
  case RECORD_COMM:
    return apply_name(state, record);
  case RECORD_FORK:
    return apply_fork(state, record);
  case RECORD_KERNEL_FUNCTION:
    return apply_kernel_function(state, &record->body);
  default:
    return apply_mapping(state, record);
  }
}

uint32_t machine_host_thread(machine *state, uint32_t index) {
  struct task *its = machine_task(state, index);
  if (!its->has_new_name)
    return its->host_thread;
  const xh_feed *feed = feed_of(state);
  const char *process_name = machine_leader(state, index)->name;
  its->has_new_name = false;
  its->host_thread = feed->thread(feed, (int32_t)its->process_id, (int32_t)its->thread_id);
  if (its->name)
    feed->name_thread(feed, its->host_thread, its->name);
  if (process_name)
    feed->name_process(feed, (int32_t)its->process_id, process_name);
  return its->host_thread;
}

void machine_deinit(machine *state) {
  for (size_t i = 0; i < state->tasks.count; i++)
    space_release(&state->addresses, &state->tasks.items[i].space);
  free(state->tasks.items);
  xh_map_deinit(&state->by_ids);
  translator_deinit(&state->addresses);
}
