#include "perf/sample.h"

enum { READ_TIMES = 0x3, READ_ID = 0x4, READ_GROUP = 0x8, READ_LOST = 0x10 };
enum { BRANCHES_ARE_CALL_STACK = 1 << 11, BRANCHES_HAVE_INDEX = 1 << 17 };
enum { BRANCH_SIZE = 24, MISPREDICTED_BIT = 0, SPECULATION_BIT = 24, WRONG_PATH = 1 };

// A call chain has these among its addresses, to say whose the next ones are.
#define LOWEST_MARKER ((uint64_t)-4095)
#define KERNEL_FOLLOWS ((uint64_t)-128)
#define USER_FOLLOWS ((uint64_t)-512)

typedef struct raw_sample {
  uint64_t address;
  uint64_t time;
  uint64_t period;
  uint32_t process_id;
  uint32_t thread_id;
  cursor chain;
  cursor branches;
} raw_sample;

static void skip_counters(cursor *from, uint64_t format) {
  uint64_t count = format & READ_GROUP ? take_u64(from) : 1;
  take_bytes(from, size_of_fields(format & READ_TIMES));
  take_items(from, count, 8 + size_of_fields(format & (READ_ID | READ_LOST)));
}

static inline cursor take_list(cursor *from, uint64_t count, size_t item_size) {
  const uint8_t *items = take_items(from, count, item_size);
  return (cursor){items, items ? (size_t)count * item_size : 0, from->is_big_endian, false};
}

static inline uint64_t take_field(cursor *from, uint64_t is_present) {
  return is_present ? take_u64(from) : 0;
}

static void parse(const perf_event *event, cursor *from, raw_sample *raw) {
  uint64_t fields = event->fields;
  take_field(from, fields & SAMPLE_IDENTIFIER);
  raw->address = take_field(from, fields & SAMPLE_IP);
  if (fields & SAMPLE_TID) {
    raw->process_id = take_u32(from);
    raw->thread_id = take_u32(from);
  }
  raw->time = take_field(from, fields & SAMPLE_TIME);
  take_field(from, fields & SAMPLE_ADDRESS);
  take_field(from, fields & SAMPLE_ID);
  take_field(from, fields & SAMPLE_STREAM_ID);
  take_field(from, fields & SAMPLE_CPU);
  raw->period = fields & SAMPLE_PERIOD ? take_u64(from) : event->fixed_period;
  if (fields & SAMPLE_READ)
    skip_counters(from, event->read_format);
  raw->chain = take_list(from, take_field(from, fields & SAMPLE_CHAIN), 8);
  if (fields & SAMPLE_RAW)
    take_bytes(from, take_u32(from));
  uint64_t branch_count = take_field(from, fields & SAMPLE_BRANCHES);
  take_field(from, fields & SAMPLE_BRANCHES && event->branch_filter & BRANCHES_HAVE_INDEX);
  raw->branches = take_list(from, branch_count, BRANCH_SIZE);
}

static space_view view_in_mode(uint32_t mode, space_view user) {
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
                      space_view user) {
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

static void add_calls(sample_batch *batch, translator *addresses, cursor calls, space_view user) {
  for (const uint8_t *call; (call = take_bytes(&calls, BRANCH_SIZE));) {
    uint64_t site = load_u64(call, calls.is_big_endian);
    if (site) // any address inside the call does for its return address
      batch->frames[batch->frame_count++] = translate(addresses, user, site + 1);
  }
}

static void add_branches(sample_batch *batch, translator *addresses, cursor list, space_view view) {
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

bool sample_batch_add(sample_batch *batch, machine *state, const perf_event *event,
                      perf_record *record) {
  raw_sample raw;
  raw.process_id = raw.thread_id = state->last_mapping_process;
  parse(event, &record->body, &raw);
  if (record->body.is_overrun)
    return true;
  uint32_t thread, mode = record->misc & MISC_MODE;
  space_view user;
  if (!machine_find_thread(state, raw.process_id, raw.thread_id, &thread, &user))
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
  batch->samples[batch->sample_count++] =
      (xh_sample){.time = raw.time,
                  .period = raw.period,
                  .address = top.address,
                  .module = top.module,
                  .flags = top.flags,
                  .thread = thread,
                  .chain = xh_array_of(batch->frames + first_frame,
                                       batch->frame_count - first_frame, sizeof(xh_address)),
                  .branches = xh_array_of(batch->branches + first_branch,
                                          batch->branch_count - first_branch, sizeof(xh_branch))};
  return true;
}

void sample_batch_flush(sample_batch *batch, const xh_feed *feed) {
  if (batch->sample_count)
    feed->add_samples(feed, xh_array_of(batch->samples, batch->sample_count, sizeof(xh_sample)));
  batch->sample_count = batch->frame_count = batch->branch_count = 0;
}
