#include "task.h"

#include "estimates.h"
#include "gaps.h"

enum { LONGEST_VALUES = 1024, ALIGNMENT = 8, EVENT_LENGTH_SIZE = 2 };

static const xh_feed *feed_of(const task_reader *reader) { return reader->data->files.feed; }

void task_reader_init(task_reader *reader, recording *data) {
  reader->data = reader->space.data = data;
  reader->specs.data = data;
  reader->frames.out.feed = data->files.feed;
}

static const process *process_of(const task_reader *reader) {
  return &reader->data->processes.items[reader->current.process];
}

// A child that calls nothing still records its return from a recorded fork.
static bool must_have_records(task_reader *reader) {
  const process *owner = process_of(reader);
  return reader->current.has_called ||
         (owner->parent != XH_NONE &&
          frames_saw_fork(&reader->frames, owner->parent, owner->fork_time));
}

bool task_begin(task_reader *reader, task next, const task_history *history) {
  reader->current = next;
  reader->history = history;
  reader->next_switch = 0;
  reader->quiet_until = 0;
  reader->has_begun = false;
  reader->frames.last_time = 0;
  reader->frames.stack.count = 0;
  if (!task_file_open(&reader->file, &reader->data->files, next.id))
    return false;
  if (!reader->file.exists && must_have_records(reader))
    gaps_note_missing_file(reader->data, reader->file.name);
  return true;
}

static void name_task(const task_reader *reader) {
  const xh_feed *feed = feed_of(reader);
  const char *program = reader->space.image ? basename(reader->space.image->program) : NULL;
  const char *name = *reader->history->name ? reader->history->name : program;
  if (name)
    feed->name_thread(feed, reader->frames.thread, name);
  if (program && reader->current.id == process_of(reader)->id)
    feed->name_process(feed, reader->current.id, program);
}

static bool begin_thread(task_reader *reader, task_record first) {
  const xh_feed *feed = feed_of(reader);
  const process *owner = process_of(reader);
  reader->has_begun = true;
  reader->frames.thread = feed->thread(feed, owner->id, reader->current.id);
  name_task(reader);
  // A child begins by returning from its parent's call of fork.
  return owner->parent == XH_NONE || owner->id != reader->current.id || first.type != TYPE_EXIT ||
         frames_inherit(&reader->frames, owner->parent, owner->fork_time, first.depth + 1,
                        first.time);
}

static bool emit_off_cpu(task_reader *reader, uint64_t start, uint64_t end) {
  const xh_function named = {
      .size = sizeof named, .flags = XH_FUNCTION_OFF_CPU, .symbol = "linux:schedule"};
  if (!reader->off_cpu_function)
    reader->off_cpu_function = feed_of(reader)->named_function(feed_of(reader), &named, NULL);
  return frames_emit(&reader->frames, XH_RECORD_ENTRY, start, reader->off_cpu_function, 0, 0) &&
         frames_emit(&reader->frames, XH_RECORD_EXIT, end, reader->off_cpu_function, 0, 0);
}

// Each stretch off the CPU that lies within a call, between the last record and `time`.
static bool take_switches(task_reader *reader, uint64_t time) {
  const context_switch *switches = reader->history->switches.items;
  size_t count = reader->history->switches.count;
  for (; reader->next_switch < count && switches[reader->next_switch].time <= time;
       reader->next_switch++) {
    const context_switch *in = &switches[reader->next_switch];
    if (reader->next_switch && !in->is_out && in[-1].is_out && reader->frames.stack.count &&
        in[-1].time >= reader->frames.last_time && !emit_off_cpu(reader, in[-1].time, in->time))
      return false;
  }
  if (reader->next_switch < count && switches[reader->next_switch].time < reader->quiet_until)
    reader->quiet_until = switches[reader->next_switch].time;
  return true;
}

// Takes in what happened to the thread up to its next record.
static bool catch_up(task_reader *reader, task_record next) {
  const session *image = reader->space.image;
  if (!space_move(&reader->space, reader->current.process, next.time))
    return false;
  reader->quiet_until = reader->space.valid_until;
  if (reader->has_begun && reader->space.image != image) {
    name_task(reader);
    if (!frames_set_height(&reader->frames, 0))
      return false;
  }
  return take_switches(reader, next.time) && (reader->has_begun || begin_thread(reader, next));
}

// The record's depth has ten bits, and the rest is carried into its address.
static void unwrap_depth(const task_reader *reader, task_record *record) {
  size_t expected = reader->frames.stack.count;
  if (reader->data->stack_limit <= DEPTH_RANGE || expected <= record->depth)
    return;
  uint32_t carry =
      (uint32_t)((expected - (record->type == TYPE_EXIT) - record->depth) / DEPTH_RANGE);
  record->depth += carry * DEPTH_RANGE;
  record->address -= carry;
}

static bool add_values(task_reader *reader, const value_layout *layout, value_side side,
                       size_t size, uint32_t *detail) {
  decoded_values *values = &reader->values;
  if (!values_decode(values, layout, &reader->data->files, reader->file.next, size))
    return xh_feed_no_memory(feed_of(reader));
  xh_text text = xh_buffer_text(&values->text);
  xh_detail added = {.data = (const uint8_t *)text.bytes,
                     .data_size = (uint32_t)text.size,
                     .values = XH_VIEW(values->typed)};
  if (side == ARGUMENTS)
    added.arguments = XH_VIEW(values->numbers);
  *detail = feed_of(reader)->add_detail(feed_of(reader), &added, sizeof added);
  return true;
}

// Values have no length. If their specs do not lead to the next record, that is searched for.
static bool take_values(task_reader *reader, const site *called, task_record record,
                        uint32_t *detail) {
  task_file *file = &reader->file;
  value_side side = record.type == TYPE_EXIT ? RESULT : ARGUMENTS;
  const value_layout *layout = &(value_layout){0};
  if (called->found &&
      !(layout = specs_layout(&reader->specs, &reader->data->modules.items[called->module],
                              called->found, side)))
    return xh_feed_no_memory(feed_of(reader));
  size_t size = values_size(layout, file->files, file->next, task_file_available(file));
  if (layout->count && size <= LONGEST_VALUES && task_file_goes_on_at(file, size, record.time)) {
    bool is_added = add_values(reader, layout, side, size, detail);
    file->next += size;
    return is_added;
  }
  feed_of(reader)->repair(feed_of(reader), "unread_values",
                          "arguments or results of unknown layout skipped", 1,
                          reader->frames.out.total + 1);
  for (size = 0; size <= LONGEST_VALUES; size += ALIGNMENT)
    if (task_file_goes_on_at(file, size, record.time)) {
      file->next += size;
      return true;
    }
  return task_file_skip_damage(file, record.time);
}

// A call into a library that was built for tracing is recorded twice, by its stub and by itself.
static bool is_stub_of_next_entry(task_reader *reader, const symbol *entered, task_record record) {
  task_file *file = &reader->file;
  if (!entered || entered->type != 'P' || task_file_available(file) < RECORD_SIZE)
    return false;
  task_record next = task_record_at(file->files, file->next);
  if (!next.is_valid || next.type != TYPE_ENTRY || next.depth != (record.depth + 1) % DEPTH_RANGE)
    return false;
  const site *inner = space_site(&reader->space, next.address);
  return inner && inner->found && inner->found->type != 'P' &&
         strcmp(inner->found->name, entered->name) == 0;
}

static bool take_entry(task_reader *reader, task_record record) {
  call_frames *frames = &reader->frames;
  const site *called = space_site(&reader->space, record.address);
  uint32_t detail = 0;
  if (!called || (record.has_payload && !take_values(reader, called, record, &detail)) ||
      (record.depth != frames->stack.count && !frames_set_height(frames, record.depth)))
    return false;
  frame entered = {.address = record.address, .function = called->function};
  bool forks = called->forks;
  if (is_stub_of_next_entry(reader, called->found, record))
    entered = (frame){.address = record.address, .is_stub = true};
  if (!XH_PUSH(frames->stack, entered))
    return xh_feed_no_memory(feed_of(reader));
  return entered.is_stub ||
         (frames_emit(frames, detail ? XH_RECORD_ENTRY_WITH_ARGUMENTS : XH_RECORD_ENTRY,
                      record.time, entered.function, detail, 0) &&
          (!forks || frames_note_fork(frames, reader->current.process)));
}

static bool take_exit(task_reader *reader, task_record record) {
  call_frames *frames = &reader->frames;
  uint32_t detail = 0;
  if (record.has_payload || record.depth + 1 != frames->stack.count ||
      frames->stack.items[record.depth].address != record.address ||
      !frames->stack.items[record.depth].function) {
    const site *called = space_site(&reader->space, record.address);
    if (!called || (record.has_payload && !take_values(reader, called, record, &detail)))
      return false;
    if (record.depth < frames->stack.count && frames->stack.items[record.depth].is_stub &&
        frames->stack.items[record.depth].address == record.address)
      return frames_set_height(frames, record.depth);
    frame exited = {.address = record.address, .function = called->function};
    if (!frames_prepare_exit(frames, record.depth, exited, record.time))
      return false;
  }
  uint32_t function = frames->stack.items[--frames->stack.count].function;
  return frames_emit(frames, XH_RECORD_EXIT, record.time, function, detail, 0);
}

static bool take_event(task_reader *reader, task_record record) {
  task_file *file = &reader->file;
  xh_detail added = {.event_type = (uint32_t)record.address};
  if (record.has_payload) {
    if (task_file_available(file) >= EVENT_LENGTH_SIZE)
      added.data_size = (uint32_t)folder_number(file->files, file->next, EVENT_LENGTH_SIZE);
    size_t size = (EVENT_LENGTH_SIZE + added.data_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!task_file_goes_on_at(file, size, record.time))
      return task_file_skip_damage(file, record.time);
    added.data = file->next + EVENT_LENGTH_SIZE;
    file->next += size;
  }
  return frames_emit(&reader->frames, XH_RECORD_TYPED_EVENT, record.time, 0,
                     feed_of(reader)->add_detail(feed_of(reader), &added, sizeof added), 0);
}

static bool take_record(task_reader *reader) {
  task_file *file = &reader->file;
  task_record record = {0};
  if (task_file_available(file) >= RECORD_SIZE)
    record = task_record_at(file->files, file->next);
  if (!record.is_valid)
    return task_file_skip_damage(file, reader->frames.last_time);
  file->next += RECORD_SIZE;
  if (record.type == TYPE_LOST) {
    feed_of(reader)->repair(feed_of(reader), "lost_events", "events lost by the tracer",
                            record.address, reader->frames.out.total + 1);
    return true;
  }
  if (reader->data->has_estimated_exits)
    record.time = corrected_time(reader, record);
  if (record.time >= reader->quiet_until && !catch_up(reader, record))
    return false;
  if (record.type == TYPE_EVENT)
    return take_event(reader, record);
  unwrap_depth(reader, &record);
  return record.type == TYPE_ENTRY ? take_entry(reader, record) : take_exit(reader, record);
}

int32_t task_read(task_reader *reader) {
  task_file *file = &reader->file;
  for (uint32_t taken = 0; taken < XH_BATCH_SIZE; taken++) {
    if (task_file_available(file) < LOOK_AHEAD && !task_file_fill(file))
      return XH_FAILED;
    if (file->next == file->end)
      return XH_DONE;
    if (!take_record(reader))
      return XH_FAILED;
  }
  return XH_OK;
}

void task_reader_deinit(task_reader *reader) {
  task_file_deinit(&reader->file);
  space_deinit(&reader->space);
  frames_deinit(&reader->frames);
  specs_deinit(&reader->specs);
  values_deinit(&reader->values);
}
