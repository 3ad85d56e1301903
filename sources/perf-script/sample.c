#include "sample.h"

#include <xhost/kit/units.h>

enum { MOST_LEVELS = 1 << 20, MOST_BRANCHES = 1 << 16 };

static const char *keep(const xh_feed *feed, xh_text text) {
  char *copy = strndup(text.bytes, text.size);
  const char *kept = copy ? feed->keep_text(feed, copy) : NULL;
  if (!copy)
    (void)xh_feed_out_of_memory(feed);
  free(copy);
  return kept;
}

static bool find_thread(sample_builder *builder, const heading *head) {
  const xh_feed *feed = builder->places.feed;
  int32_t thread_id = head->fields & HAS_THREAD ? head->thread_id : 0;
  int32_t process_id = head->fields & HAS_THREAD ? head->process_id : 0;
  uint32_t recorded = xh_map_find(&builder->processes, (uint32_t)thread_id);
  if (!(head->fields & HAS_PROCESS) && recorded != XH_NONE)
    process_id = (int32_t)recorded;
  builder->process_id = head->fields & HAS_THREAD ? process_id : ANY_PROCESS;
  uint32_t number = xh_map_number(&builder->thread_numbers,
                                  xh_pair_key((uint32_t)process_id, (uint32_t)thread_id));
  if (number == XH_NONE ||
      (number == builder->threads.count &&
       !XH_PUSH(builder->threads, (known_thread){feed->thread(feed, process_id, thread_id), NULL})))
    return xh_feed_no_memory(feed);
  known_thread *thread = &builder->threads.items[number];
  if (head->command.size &&
      !(thread->command && is_same_text(text_of(thread->command), head->command))) {
    if (!(thread->command = keep(feed, head->command)))
      return false;
    feed->name_thread(feed, thread->index, thread->command);
    if (process_id == thread_id)
      feed->name_process(feed, process_id, thread->command);
  }
  builder->sample.thread = thread->index;
  builder->sample.command = thread->command;
  return true;
}

bool sample_begin(sample_builder *builder, const heading *head, uint64_t count) {
  const xh_feed *feed = builder->places.feed;
  script_event *event =
      sample_end(builder) ? events_find(&builder->events, feed, head->event) : NULL;
  if (!event)
    return false;
  xh_add_to(&event->count, count);
  builder->is_begun = builder->has_chain = true;
  builder->is_wanted = event->is_wanted && count;
  builder->levels.count = builder->branches.count = 0;
  if (!builder->is_wanted) {
    feed->add_counts(feed, 0, count);
    return true;
  }
  uint64_t period = head->fields & HAS_PERIOD ? head->period : 1;
  builder->weight = (xh_weight){xh_multiply_saturating(period, count), event->metric, 0};
  builder->sample = (xh_sample){
      .time = head->fields & HAS_TIME ? head->time : 0,
      .period = head->fields & HAS_PERIOD ? builder->weight.amount : 0,
      .count = count,
      .cpu = head->cpu,
      .traits = head->fields & HAS_CPU ? XH_SAMPLE_HAS_CPU : 0,
      .weights = xh_array_of(&builder->weight, event->metric != XH_NONE, sizeof(xh_weight))};
  return find_thread(builder, head);
}

bool sample_add_level(sample_builder *builder, const place *code, uint64_t number) {
  const xh_feed *feed = builder->places.feed;
  if (builder->levels.count == MOST_LEVELS)
    return xh_feed_refuse(feed, number, "a call chain has over %d frames", MOST_LEVELS);
  return XH_PUSH(builder->levels, (level){.code = *code}) || xh_feed_no_memory(feed);
}

bool sample_add_branches(sample_builder *builder, xh_text text, uint64_t number) {
  place_table *places = &builder->places;
  while (builder->is_wanted && text.size) {
    xh_text start = text;
    branch_text branch;
    if (!take_branch(&text, &branch))
      return xh_feed_refuse(places->feed, number, "'%.*s' is no branch such as 0x10/0x20/P",
                            xh_quoted_size(start), start.bytes);
    if (builder->branches.count == MOST_BRANCHES)
      return xh_feed_refuse(places->feed, number, "a sample has over %d branches", MOST_BRANCHES);
    if (!(branch.from | branch.to))
      continue;
    xh_address from = places_translate(places, builder->process_id, branch.from, XH_NONE);
    xh_address to = places_translate(places, builder->process_id, branch.to, XH_NONE);
    if (!XH_PUSH(builder->branches,
                 (xh_branch){from.address, to.address, from.module, to.module, (uint16_t)from.flags,
                             (uint16_t)to.flags,
                             branch.is_mispredicted ? XH_BRANCH_MISPREDICTED : 0}))
      return xh_feed_no_memory(places->feed);
  }
  return true;
}

bool sample_add_source(sample_builder *builder, xh_text text) {
  if (!builder->levels.count)
    return true;
  level *last = &builder->levels.items[builder->levels.count - 1];
  const char *colon = memrchr(text.bytes, ':', text.size);
  uint64_t line;
  xh_text rest = text_between(colon ? colon + 1 : end_of(text), end_of(text));
  if (!take_decimal(&rest, &line))
    return true;
  last->code.is_inlined |= take_prefix(&rest, " (inlined)");
  last->line = (uint32_t)line;
  return !last->line || (last->file = keep(builder->places.feed, text_between(text.bytes, colon)));
}

static bool is_inlined_into_next(const sample_builder *builder, size_t index) {
  const level *own = &builder->levels.items[index];
  return own->code.is_inlined && index + 1 < builder->levels.count &&
         own[1].code.address == own->code.address;
}

// Also tells whether the text knows more of the code than the addresses would tell the host.
static bool find_addresses(sample_builder *builder, bool *needs_frames) {
  size_t count = builder->levels.count;
  if (!XH_RESERVE(builder->addresses, count) || !XH_RESERVE(builder->frames, count))
    return false;
  for (size_t i = count; i--;) {
    place *code = &builder->levels.items[i].code;
    if (is_inlined_into_next(builder, i))
      code->file = builder->levels.items[i + 1].code.file;
    xh_address *found = &builder->addresses.items[i];
    *found = (builder->has_chain ? places_translate_chained : places_translate)(
        &builder->places, builder->process_id, code->address, code->file);
    *needs_frames |= code->function || (code->file != XH_NONE && !found->module);
  }
  return true;
}

static xh_frame frame_at(sample_builder *builder, size_t index, bool is_caller) {
  const level *own = &builder->levels.items[index];
  xh_address found = builder->addresses.items[index];
  const code_file *file =
      own->code.file == XH_NONE ? NULL : places_open(&builder->places, own->code.file);
  return (xh_frame){.address = found.module || !file ? found.address - is_caller : 0,
                    .function = own->code.function
                                    ? own->code.function
                                    : places_nameless(&builder->places, own->code.file),
                    .module = file ? file->module : found.module,
                    .flags = found.flags,
                    .line = own->line,
                    .file = own->file};
}

// The stack comes out as it would from the recording: inlined frames show only with --inline, and
// calls within code without names do not look like a recursion.
static void make_frames(sample_builder *builder) {
  bool shows_inlined = builder->places.feed->wanted & XH_FEED_INLINED;
  const xh_address *addresses = builder->addresses.items;
  xh_frame *frames = builder->frames.items;
  size_t count = 0, first = 0; // of the levels at this address
  for (size_t i = 0; i < builder->levels.count; i++) {
    bool is_inlined = is_inlined_into_next(builder, i);
    if (is_inlined && !shows_inlined)
      continue;
    bool has_entered_kernel =
        first && addresses[first - 1].flags & ~addresses[first].flags & XH_ADDRESS_KERNEL;
    xh_frame frame = frame_at(builder, i, first && !has_entered_kernel);
    frame.flags |= is_inlined ? XH_FRAME_INLINED : 0;
    if (!shows_inlined) {
      frame.file = builder->levels.items[first].file;
      frame.line = builder->levels.items[first].line;
    }
    if (builder->levels.items[i].code.function || !count ||
        frames[count - 1].function != frame.function)
      frames[count++] = frame;
    first = is_inlined ? first : i + 1;
  }
  builder->sample.frames = xh_array_of(frames, count, sizeof *frames);
}

bool sample_end(sample_builder *builder) {
  const xh_feed *feed = builder->places.feed;
  bool has_sample = builder->is_begun && builder->is_wanted, needs_frames = false;
  builder->is_begun = false;
  if (!has_sample)
    return true;
  if ((!builder->levels.count && !XH_PUSH(builder->levels, (level){.code = {.file = XH_NONE}})) ||
      !find_addresses(builder, &needs_frames))
    return xh_feed_no_memory(feed);
  xh_sample *sample = &builder->sample;
  const xh_address *top = builder->addresses.items;
  sample->address = top->address;
  sample->module = top->module;
  sample->flags = top->flags;
  sample->branches = XH_VIEW(builder->branches);
  size_t caller_count = 0;
  if (needs_frames)
    make_frames(builder);
  for (size_t i = 1; i < builder->levels.count; i++)
    if (!is_inlined_into_next(builder, i - 1))
      builder->addresses.items[++caller_count] = builder->addresses.items[i];
  sample->chain = xh_array_of(top + 1, caller_count, sizeof *top);
  feed->add_samples(feed, xh_array_of(sample, 1, sizeof *sample));
  return true;
}

void sample_builder_deinit(sample_builder *builder) {
  places_deinit(&builder->places);
  events_deinit(&builder->events);
  xh_map_deinit(&builder->processes);
  xh_map_deinit(&builder->thread_numbers);
  free(builder->threads.items);
  free(builder->levels.items);
  free(builder->branches.items);
  free(builder->addresses.items);
  free(builder->frames.items);
}
