#include "perf/off_cpu.h"

#include "perf/event_names.h"

typedef struct tracked_thread {
  taken_sample *stack; // NULL if it has none to show
  const perf_event *event;
  uint64_t blocked_time;
  uint64_t blocked_place;
  uint32_t thread_id;
  uint32_t cpu;
  bool is_blocked;
  bool has_exited;
} tracked_thread;

static bool is_scheduler_switch(const perf_event *event) {
  static const char name[] = "sched:sched_switch";
  return event->type == EVENT_TRACEPOINT && event->fields & SAMPLE_RAW &&
         is_same_name(plain_name(event), (xh_text){name, sizeof name - 1});
}

static bool samples_switches(const perf_event *event) {
  return (event->type == EVENT_SOFTWARE && event->config == SOFTWARE_SWITCHES) ||
         is_scheduler_switch(event);
}

void waits_declare(wait_tracker *waits) {
  static const xh_metric metric = {sizeof metric, 0, OFF_CPU_METRIC, XH_UNIT_NANOSECONDS, NULL};
  const event_table *events = waits->events;
  for (size_t i = 0; i < events->all.count && !events->lacks_times; i++) {
    const perf_event *event = &events->all.items[i];
    waits->has_switch_records |= event->records_switches && event->fields & SAMPLE_TID;
    waits->has_switch_samples |= samples_switches(event);
    waits->has_metric |= waits->has_switch_records || is_scheduler_switch(event);
  }
  if (waits->has_metric)
    waits->metric = events->feed->add_metric(events->feed, &metric);
}

// NULL when memory runs out.
static tracked_thread *thread_of(wait_tracker *waits, uint32_t task) {
  return task != XH_NONE && XH_EXTEND(waits->threads, (size_t)task + 1)
             ? &waits->threads.items[task]
             : NULL;
}

static void drop_stack(tracked_thread *thread) {
  sample_destroy(thread->stack);
  thread->stack = NULL;
}

static void block(tracked_thread *thread, const perf_event *event, record_origin origin,
                  uint64_t time, uint64_t place) {
  *thread = (tracked_thread){thread->stack, event, time, place, origin.thread_id, origin.cpu,
                             // The idle task has nothing to wait for.
                             .is_blocked = origin.thread_id && !thread->has_exited,
                             .has_exited = thread->has_exited};
}

static void see_running(wait_tracker *waits, tracked_thread *thread) {
  if (thread->is_blocked && !waits->endless_count++)
    waits->first_endless_place = thread->blocked_place;
  thread->is_blocked = false;
}

static bool end_wait(wait_tracker *waits, uint32_t task, uint64_t time) {
  tracked_thread *thread = &waits->threads.items[task];
  if (!thread->is_blocked)
    return true;
  thread->is_blocked = false;
  taken_sample unknown = {.event = thread->event,
                          .fields.thread_id = thread->thread_id,
                          .place = thread->blocked_place,
                          .task = task,
                          .command = machine_task(waits->machine, task)->name,
                          .end = END_NOT_SAMPLED};
  taken_sample wait = thread->stack ? *thread->stack : unknown;
  xh_weight weight = {time > thread->blocked_time ? time - thread->blocked_time : 0, waits->metric,
                      0};
  wait.weights = xh_array_of(&weight, 1, sizeof weight);
  wait.fields.time = time;
  wait.fields.period = weight.amount;
  wait.fields.cpu = thread->cpu;
  wait.fields.branches.left *= has_call_stack_branches(wait.event);
  waits->wait_count++;
  return deferred_submit(waits->destination, &wait);
}

static bool see_switch_in(wait_tracker *waits, uint32_t task, uint64_t time) {
  bool is_good = end_wait(waits, task, time);
  if (waits->has_switch_samples)
    drop_stack(&waits->threads.items[task]);
  return is_good;
}

typedef struct scheduler_switch {
  uint32_t leaving_id;
  uint32_t coming_id;
  uint64_t state;
} scheduler_switch;

// Its size tells whether a long has 32 or 64 bits, and whether a real-time kernel added a field.
static bool parse_switch(cursor raw, scheduler_switch *parsed) {
  enum { SIZE_WITH_32_BITS = 60, USUAL_SIZE = 68, REAL_TIME_SIZE = 76, NAME_SIZE = 16 };
  size_t size = raw.left;
  take_bytes(&raw, (size == REAL_TIME_SIZE ? 12 : 8) + NAME_SIZE);
  parsed->leaving_id = take_u32(&raw);
  take_bytes(&raw, size == REAL_TIME_SIZE ? 8 : 4); // its priority
  parsed->state = size == SIZE_WITH_32_BITS ? take_u32(&raw) : take_u64(&raw);
  take_bytes(&raw, NAME_SIZE);
  parsed->coming_id = take_u32(&raw);
  return size == SIZE_WITH_32_BITS || size == USUAL_SIZE || size == REAL_TIME_SIZE;
}

static bool see_scheduler_switch(wait_tracker *waits, const taken_sample *sample) {
  enum { ANY_SLEEP = 0xff, DEAD_OR_ZOMBIE = 0x30 }; // a preempted thread has a higher bit, or none
  const sample_fields *fields = &sample->fields;
  scheduler_switch parsed;
  if (!parse_switch(fields->raw, &parsed)) {
    count_malformed_record(waits->events->feed, sample->place);
    return true;
  }
  if (parsed.state & ANY_SLEEP && !(parsed.state & DEAD_OR_ZOMBIE))
    block(&waits->threads.items[sample->task], sample->event,
          (record_origin){fields->process_id, fields->thread_id, fields->cpu}, fields->time,
          sample->place);
  uint32_t coming = xh_map_find(&waits->by_kernel_id, parsed.coming_id);
  return xh_map_put(&waits->by_kernel_id, parsed.leaving_id, sample->task) &&
         (coming == XH_NONE || see_switch_in(waits, coming, fields->time));
}

bool waits_see_sample(wait_tracker *waits, const taken_sample *sample) {
  tracked_thread *thread = thread_of(waits, sample->task);
  if (!thread)
    return false;
  if (waits->has_switch_samples && !samples_switches(sample->event))
    return true;
  drop_stack(thread);
  if (!(thread->stack = sample_hold(sample)))
    return false;
  if (waits->has_switch_records || !is_scheduler_switch(sample->event))
    return true;
  see_running(waits, thread);
  return see_scheduler_switch(waits, sample);
}

static bool see_birth_or_death(wait_tracker *waits, perf_record *record) {
  uint32_t process_id = take_u32(&record->body);
  take_u32(&record->body); // its parent
  uint32_t thread_id = take_u32(&record->body);
  if (record->body.is_overrun)
    return true;
  tracked_thread *thread =
      thread_of(waits, machine_find_task(waits->machine, process_id, thread_id));
  if (!thread)
    return false;
  see_running(waits, thread);
  drop_stack(thread);
  thread->has_exited = record->type == RECORD_EXIT;
  return true;
}

bool waits_apply(wait_tracker *waits, const perf_event *event, perf_record *record, uint64_t time) {
  if (record->type == RECORD_FORK || record->type == RECORD_EXIT)
    return see_birth_or_death(waits, record);
  take_bytes(&record->body, record->type == RECORD_SWITCH_ON_CPU ? 8 : 0); // the other thread
  record_origin origin = take_origin(event, &record->body);
  // A thread that is gone, or hidden in another container, has no id.
  if (record->body.is_overrun || origin.thread_id == UINT32_MAX)
    return true;
  uint32_t task = machine_find_task(waits->machine, origin.process_id, origin.thread_id);
  tracked_thread *thread = thread_of(waits, task);
  if (!thread)
    return false;
  if (!(record->misc & MISC_SWITCH_IS_OUT))
    return see_switch_in(waits, task, time);
  see_running(waits, thread);
  if (!(record->misc & MISC_SWITCH_IS_PREEMPTION))
    block(thread, event, origin, time, record->place);
  return true;
}

bool waits_finish(wait_tracker *waits, uint64_t time) {
  // If the ends of other waits are missing, these may have ended long ago.
  bool may_trust = waits->has_switch_records || !waits->endless_count;
  for (uint32_t task = 0; task < waits->threads.count; task++)
    if (!may_trust)
      see_running(waits, &waits->threads.items[task]);
    else if (!end_wait(waits, task, time))
      return false;
  return true;
}

void waits_report(const wait_tracker *waits) {
  const xh_feed *feed = waits->events->feed;
  feed->repair(feed, "waits_without_end", "waits left out because their end was not recorded",
               waits->endless_count, waits->first_endless_place);
  if (waits->endless_count && !waits->has_switch_records)
    feed->report(feed, XH_WARNING, XH_NO_PLACE,
                 "off-cpu is too low: sched:sched_switch shows a wait's end only if the thread "
                 "that ran before is recorded too; record with --switch-events");
  if (waits->wait_count && !waits->has_switch_samples)
    feed->report(feed, XH_WARNING, XH_NO_PLACE,
                 "off-cpu shows each wait under its thread's last sample before it, which may be "
                 "in other code; record also with -e context-switches/period=1/");
}

void waits_deinit(wait_tracker *waits) {
  for (size_t i = 0; i < waits->threads.count; i++)
    drop_stack(&waits->threads.items[i]);
  free(waits->threads.items);
  xh_map_deinit(&waits->by_kernel_id);
}
