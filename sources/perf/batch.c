#include "perf/batch.h"

#include <xhost/kit/feed.h>

enum { MISPREDICTED_BIT = 0, SPECULATION_BIT = 24, WRONG_PATH = 1 };

static address_space view_in_mode(uint32_t mode, address_space user) {
  if (mode == MODE_KERNEL)
    return kernel_view();
  return mode >= MODE_HYPERVISOR ? guest_view() : user;
}

static uint32_t mode_after(uint64_t marker) {
  if (marker == KERNEL_FOLLOWS)
    return MODE_KERNEL;
  return marker == USER_FOLLOWS || marker == USER_IS_DEFERRED ? MODE_USER : MODE_HYPERVISOR;
}

typedef struct chain_reader {
  translator *addresses;
  address_space user;
  uint32_t sampled_mode;
  uint32_t mode;
  bool has_passed_top;
} chain_reader;

// A chain opens with the sampled place, though a little after it if the event is precise. It does
// not if the sample is in the kernel and only the user's part was kept.
static bool passes_top(chain_reader *reader) {
  bool is_first = !reader->has_passed_top;
  reader->has_passed_top = true;
  return is_first && (reader->mode == MODE_KERNEL) == (reader->sampled_mode == MODE_KERNEL);
}

// The list must have room for all of the chain.
static void add_chain(address_list *frames, chain_reader *reader, cursor chain) {
  xh_address *next = frames->items + frames->count;
  span last = {0}; // most callers lie in their callee's
  for (size_t at = 0; at < chain.left; at += sizeof(uint64_t)) {
    uint64_t address = load_u64(chain.next + at, chain.is_big_endian);
    if (address >= LOWEST_MARKER) {
      reader->mode = mode_after(address);
      last.length = 0;
    } else if (address - last.start < last.length && address) {
      *next++ = span_translate(&last, address);
    } else if (!passes_top(reader) && address) {
      last = *span_at(reader->addresses, view_in_mode(reader->mode, reader->user), address);
      *next++ = span_translate(&last, address);
    }
  }
  frames->count = (size_t)(next - frames->items);
}

// Leaves out what the kernel made of the user's frame pointers, but for the first `kept` addresses.
static cursor cut_user_chain(cursor chain, size_t kept) {
  for (cursor ahead = chain; ahead.left;)
    if (take_u64(&ahead) == USER_FOLLOWS) {
      take_items(&ahead, kept, sizeof(uint64_t));
      chain.left -= ahead.left;
      break;
    }
  return chain;
}

// With --call-graph lbr the branches are the calls that have not returned.
static void add_calls(sample_batch *batch, translator *addresses, cursor calls,
                      address_space user) {
  for (const uint8_t *call; (call = take_bytes(&calls, BRANCH_SIZE));) {
    uint64_t site = load_u64(call, calls.is_big_endian);
    if (site) // any address inside the call does for its return address
      batch->frames.items[batch->frames.count++] = translate(addresses, user, site + 1);
  }
}

static void add_branches(sample_batch *batch, translator *addresses, cursor list,
                         address_space view) {
  xh_branch *next = batch->branches.items + batch->branches.count;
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
  batch->branches.count = (size_t)(next - batch->branches.items);
}

static bool make_room(sample_batch *batch, const taken_sample *sample) {
  const sample_fields *fields = &sample->fields;
  size_t branch_count = fields->branches.left / BRANCH_SIZE;
  size_t frame_count = (fields->chain.left + sample->user_chain.left) / 8 + branch_count;
  return XH_RESERVE(batch->samples, batch->samples.count + 1) &&
         XH_RESERVE(batch->frames, batch->frames.count + frame_count + 1) &&
         XH_RESERVE(batch->branches, batch->branches.count + branch_count + 1) &&
         XH_RESERVE(batch->weights, batch->weights.count + sample->weights.count) &&
         XH_RESERVE(batch->jobs, batch->jobs.count + 1);
}

static void add_places(sample_batch *batch, translator *addresses, const taken_sample *sample,
                       address_space user) {
  const sample_fields *fields = &sample->fields;
  bool is_unwound = sample->copy.size;
  bool has_calls = has_call_stack_branches(sample->event) && fields->branches.left;
  chain_reader reader = {addresses, user, sample->mode, sample->mode, false};
  if (is_unwound || has_calls) {
    add_chain(&batch->frames, &reader, cut_user_chain(fields->chain, !is_unwound));
  } else {
    add_chain(&batch->frames, &reader, fields->chain);
    if (sample->user_chain.left)
      add_chain(&batch->frames, &reader, sample->user_chain);
  }
  if (!has_calls)
    add_branches(batch, addresses, fields->branches,
                 sample->mode >= MODE_HYPERVISOR ? guest_view() : user);
  else if (!is_unwound)
    add_calls(batch, addresses, fields->branches, user);
}

static uint32_t traits_of(const taken_sample *sample) {
  return (sample->event->fields & SAMPLE_CPU ? XH_SAMPLE_HAS_CPU : 0) |
         (sample->end == END_REACHED ? 0 : XH_SAMPLE_UNFINISHED) |
         (has_only_some_branches(sample->event) ? XH_SAMPLE_SOME_BRANCHES : 0);
}

bool batch_add(sample_batch *batch, machine *state, const taken_sample *sample) {
  if (!make_room(batch, sample))
    return false;
  const sample_fields *fields = &sample->fields;
  address_space user = machine_leader(state, sample->task)->space;
  size_t first_frame = batch->frames.count, first_branch = batch->branches.count;
  xh_address top = translate(&state->addresses, view_in_mode(sample->mode, user), fields->address);
  add_places(batch, &state->addresses, sample, user);
  XH_EACH (xh_weight, weight, sample->weights)
    batch->weights.items[batch->weights.count++] = *weight;
  if (sample->copy.size) {
    bool is_in_kernel = sample->mode == MODE_KERNEL || sample->mode >= MODE_HYPERVISOR;
    batch->jobs.items[batch->jobs.count++] = (unwind_job){sample->event->user_registers,
                                                          user_copy_share(sample->copy),
                                                          space_share(user),
                                                          sample->place,
                                                          batch->samples.count,
                                                          is_in_kernel};
    batch->copied_bytes += user_copy_memory(&sample->copy);
  }
  batch->samples.items[batch->samples.count++] = (xh_sample){
      .time = fields->time,
      .period = fields->period,
      .address = top.address,
      .module = top.module,
      .flags = top.flags,
      .thread = machine_host_thread(state, sample->task),
      .cpu = fields->cpu,
      .traits = traits_of(sample),
      .command = sample->command,
      .weights = xh_array_of(NULL, sample->weights.count, sizeof(xh_weight)),
      .chain = xh_array_of(NULL, batch->frames.count - first_frame, sizeof(xh_address)),
      .branches = xh_array_of(NULL, batch->branches.count - first_branch, sizeof(xh_branch))};
  return true;
}

static void point_at_arrays(sample_batch *batch) {
  const xh_address *frames = batch->frames.items;
  const xh_branch *branches = batch->branches.items;
  const xh_weight *weights = batch->weights.items;
  for (size_t i = 0; i < batch->samples.count; i++) {
    xh_sample *sample = &batch->samples.items[i];
    sample->chain.items = frames;
    sample->branches.items = branches;
    sample->weights.items = weights;
    frames += sample->chain.count;
    branches += sample->branches.count;
    weights += sample->weights.count;
  }
}

// The user's frames follow the kernel's. The chain is good until the next sample is unwound.
static bool complete_chain(sample_batch *batch, unwinder *worker, const xh_feed *feed,
                           const unwind_job *job) {
  xh_sample *sample = &batch->samples.items[job->sample];
  address_list *chain = &batch->whole_chain;
  chain->count = sample->chain.count;
  if (!XH_RESERVE(*chain, chain->count + 1))
    return xh_feed_no_memory(feed);
  memcpy(chain->items, sample->chain.items, chain->count * sizeof *chain->items);
  bool is_finished;
  if (!unwind(worker, feed, job, chain, &is_finished))
    return false;
  sample->chain = XH_VIEW(*chain);
  sample->traits |= is_finished ? 0 : XH_SAMPLE_UNFINISHED;
  return true;
}

static void give(const sample_batch *batch, const xh_feed *feed, size_t start, size_t end) {
  if (start < end)
    feed->add_samples(feed,
                      xh_array_of(batch->samples.items + start, end - start, sizeof(xh_sample)));
}

bool batch_pass_on(sample_batch *batch, unwinder *worker, const xh_feed *feed) {
  point_at_arrays(batch);
  size_t given = 0;
  for (size_t i = 0; i < batch->jobs.count; i++) {
    const unwind_job *job = &batch->jobs.items[i];
    if (!complete_chain(batch, worker, feed, job))
      return false;
    give(batch, feed, given, job->sample + 1);
    given = job->sample + 1;
  }
  give(batch, feed, given, batch->samples.count);
  return true;
}

void batch_clear(sample_batch *batch, translator *addresses) {
  for (size_t i = 0; i < batch->jobs.count; i++) {
    user_copy_release(&batch->jobs.items[i].copy);
    space_release(addresses, &batch->jobs.items[i].space);
  }
  batch->samples.count = batch->frames.count = batch->branches.count = 0;
  batch->weights.count = batch->jobs.count = batch->copied_bytes = 0;
}

void batch_deinit(sample_batch *batch, translator *addresses) {
  batch_clear(batch, addresses);
  free(batch->samples.items);
  free(batch->frames.items);
  free(batch->branches.items);
  free(batch->weights.items);
  free(batch->jobs.items);
  free(batch->whole_chain.items);
}
