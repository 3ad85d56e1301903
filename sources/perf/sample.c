#include "perf/sample.h"

#include <xhost/kit/feed.h>

enum { MISPREDICTED_BIT = 0, SPECULATION_BIT = 24, WRONG_PATH = 1 };

// A call chain has these among its addresses, to say whose the next ones are.
#define LOWEST_MARKER ((uint64_t)-4095)
#define KERNEL_FOLLOWS ((uint64_t)-128)
#define USER_FOLLOWS ((uint64_t)-512)

static address_space view_in_mode(uint32_t mode, address_space user) {
  if (mode == MODE_KERNEL)
    return kernel_view();
  return mode >= MODE_HYPERVISOR ? guest_view() : user;
}

static uint32_t mode_after(uint64_t marker) {
  if (marker == KERNEL_FOLLOWS)
    return MODE_KERNEL;
  return marker == USER_FOLLOWS ? MODE_USER : MODE_HYPERVISOR;
}

static void add_chain(sample_batch *batch, translator *addresses, cursor chain, uint32_t mode,
                      address_space user) {
  bool has_passed_top = false;
  uint32_t sampled_mode = mode;
  while (chain.left) {
    uint64_t address = take_u64(&chain);
    if (address >= LOWEST_MARKER) {
      mode = mode_after(address);
      continue;
    }
    // A chain opens with the sampled place, though a little after it if the event is precise. It
    // does not if the sample is in the kernel and only the user's part was kept.
    bool is_top = !has_passed_top && (mode == MODE_KERNEL) == (sampled_mode == MODE_KERNEL);
    has_passed_top = true;
    if (address && !is_top)
      batch->frames[batch->frame_count++] = translate(addresses, view_in_mode(mode, user), address);
  }
}

// With --call-graph lbr the branches are the calls that have not returned. They take the place of
// what the kernel made of the frame pointers, after the user's first address.
static cursor without_user_callers(cursor chain) {
  for (cursor ahead = chain; ahead.left;)
    if (take_u64(&ahead) == USER_FOLLOWS) {
      take_u64(&ahead);
      chain.left -= ahead.left;
      break;
    }
  return chain;
}

static void add_calls(sample_batch *batch, translator *addresses, cursor calls,
                      address_space user) {
  for (const uint8_t *call; (call = take_bytes(&calls, BRANCH_SIZE));) {
    uint64_t site = load_u64(call, calls.is_big_endian);
    if (site) // any address inside the call does for its return address
      batch->frames[batch->frame_count++] = translate(addresses, user, site + 1);
  }
}

static void add_branches(sample_batch *batch, translator *addresses, cursor list,
                         address_space view) {
  xh_branch *next = batch->branches + batch->branch_count;
  bool is_big_endian = list.is_big_endian;
  for (size_t at = 0; at < list.left; at += BRANCH_SIZE) {
    uint64_t source = load_u64(list.next + at, is_big_endian);
    uint64_t target = load_u64(list.next + at + 8, is_big_endian);
    uint64_t flags = load_u64(list.next + at + 16, is_big_endian);
    if (!(source | target) || bit_field(flags, SPECULATION_BIT, 2, is_big_endian) == WRONG_PATH)
      continue;
    xh_address from = translate(addresses, view, source), to = translate(addresses, view, target);
    bool is_mispredicted = bit_field(flags, MISPREDICTED_BIT, 1, is_big_endian);
    *next++ = (xh_branch){.from = from.address,
                          .to = to.address,
                          .from_module = from.module,
                          .to_module = to.module,
                          .from_flags = (uint16_t)from.flags,
                          .to_flags = (uint16_t)to.flags,
                          .flags = is_mispredicted ? XH_BRANCH_MISPREDICTED : 0};
  }
  batch->branch_count = (size_t)(next - batch->branches);
}

bool sample_batch_add(sample_batch *batch, machine *state, event_table *events,
                      const perf_event *event, perf_record *record) {
  sample_fields raw;
  raw.process_id = raw.thread_id = state->last_mapping_process;
  take_sample_fields(event, &record->body, &raw);
  if (record->body.is_overrun)
    return true;
  size_t first_weight = batch->weights.count;
  if (!weigh_sample(&batch->counters, events, event, &raw, &batch->weights))
    return xh_feed_no_memory(events->feed);
  if (batch->weights.count == first_weight) {
    batch->weightless_count++;
    return true;
  }
  uint32_t mode = record->misc & MISC_MODE;
  address_space user;
  const task *its = machine_find_thread(state, raw.process_id, raw.thread_id, &user);
  if (!its)
    return false;
  translator *addresses = &state->addresses;
  size_t first_frame = batch->frame_count, first_branch = batch->branch_count;
  xh_address top = translate(addresses, view_in_mode(mode, user), raw.address);
  bool has_calls = event->branch_filter & BRANCHES_ARE_CALL_STACK && raw.branches.left;
  add_chain(batch, addresses, has_calls ? without_user_callers(raw.chain) : raw.chain, mode, user);
  if (has_calls)
    add_calls(batch, addresses, raw.branches, user);
  else
    add_branches(batch, addresses, raw.branches, mode >= MODE_HYPERVISOR ? guest_view() : user);
  batch->samples[batch->sample_count++] = (xh_sample){
      .time = raw.time,
      .period = raw.period,
      .address = top.address,
      .module = top.module,
      .flags = top.flags,
      .thread = its->host_thread,
      .cpu = raw.cpu,
      .traits = event->fields & SAMPLE_CPU ? XH_SAMPLE_HAS_CPU : 0,
      .command = its->name,
      .weights = xh_array_of(NULL, batch->weights.count - first_weight, sizeof(xh_weight)),
      .chain = xh_array_of(batch->frames + first_frame, batch->frame_count - first_frame,
                           sizeof(xh_address)),
      .branches = xh_array_of(batch->branches + first_branch, batch->branch_count - first_branch,
                              sizeof(xh_branch))};
  return true;
}

void sample_batch_flush(sample_batch *batch, const xh_feed *feed) {
  const xh_weight *weights = batch->weights.items;
  for (size_t i = 0; i < batch->sample_count; i++) {
    batch->samples[i].weights.items = weights;
    weights += batch->samples[i].weights.count;
  }
  if (batch->weightless_count)
    feed->add_counts(feed, 0, batch->weightless_count);
  if (batch->sample_count)
    feed->add_samples(feed, xh_array_of(batch->samples, batch->sample_count, sizeof(xh_sample)));
  batch->sample_count = batch->frame_count = batch->branch_count = 0;
  batch->weights.count = batch->weightless_count = 0;
}

void sample_batch_destroy(sample_batch *batch) {
  if (!batch)
    return;
  free(batch->weights.items);
  counters_deinit(&batch->counters);
  free(batch);
}
