#include "decoder.h"

#include <stdio.h>

static const xh_feed *feed_of(const decoder *events) { return events->mappings.feed; }

// NULL when memory runs out.
static const event_shape *find_shape(decoder *events, const bt_event *event) {
  uint32_t index =
      xh_map_number(&events->shapes_by_class, (uintptr_t)bt_event_borrow_class_const(event));
  if (index == XH_NONE ||
      (index == events->shapes.count && !XH_PUSH(events->shapes, shape_of(event))))
    return NULL;
  return &events->shapes.items[index];
}

static int64_t process_id_of(const event_shape *shape, const bt_field *context) {
  return shape->process_id.exists ? (int64_t)integer_at(context, shape->process_id)
                                  : shape->trace_process_id;
}

static bool add_thread(decoder *events, const event_shape *shape, const int64_t ids[2]) {
  const xh_feed *feed = feed_of(events);
  if (!shape->thread_id.exists && !events->threads.count)
    xh_feed_report(feed, XH_WARNING, XH_NO_PLACE,
                   "the events do not say which thread they are of, so all are taken for one; "
                   "record with `lttng add-context -u -t vpid -t vtid`");
  traced_thread added = {.ids = {ids[0], ids[1]}, .index = feed->thread(feed, ids[0], ids[1])};
  return mappings_process(&events->mappings, ids[0], &added.process) &&
         (XH_PUSH(events->threads, added) || xh_feed_no_memory(feed));
}

static void note_name(const decoder *events, traced_thread *thread, const char *name) {
  const xh_feed *feed = feed_of(events);
  if (strncmp(thread->name, name, sizeof thread->name - 1) == 0)
    return;
  snprintf(thread->name, sizeof thread->name, "%s", name);
  feed->name_thread(feed, thread->index, name);
  if (thread->ids[0] == thread->ids[1])
    feed->name_process(feed, thread->ids[0], name);
}

// Sets `last_thread` to the event's.
static bool find_thread(decoder *events, const event_shape *shape, const bt_field *context) {
  int64_t ids[2] = {process_id_of(shape, context)};
  ids[1] = shape->thread_id.exists ? (int64_t)integer_at(context, shape->thread_id) : ids[0];
  if (!events->threads.count ||
      memcmp(ids, events->threads.items[events->last_thread].ids, sizeof ids) != 0) {
    events->last_thread = xh_strings_number(&events->thread_keys, ids, sizeof ids);
    if (events->last_thread == XH_NONE)
      return xh_feed_no_memory(feed_of(events));
    if (events->last_thread == events->threads.count && !add_thread(events, shape, ids))
      return false;
  }
  if (shape->thread_name.exists)
    note_name(events, &events->threads.items[events->last_thread],
              string_of(bt_field_structure_borrow_member_field_by_index_const(
                  context, shape->thread_name.index)));
  return true;
}

static bool take_call_event(decoder *events, const event_shape *shape, const bt_event *event,
                            uint64_t time) {
  if (!find_thread(events, shape, bt_event_borrow_common_context_field_const(event)))
    return false;
  queued_record record = {
      .time = time,
      .place = events->event_count,
      .thread = events->last_thread,
      .kind = (uint8_t)(shape->means == MEANS_ENTRY ? XH_RECORD_ENTRY : XH_RECORD_EXIT)};
  if (shape->address.exists)
    record.address = integer_at(bt_event_borrow_payload_field_const(event), shape->address);
  else if (shape->means == MEANS_EXIT)
    events->has_nameless_exits = true;
  else
    return xh_feed_refuse(feed_of(events), record.place, "the entry has no field `addr`");
  if (shape->cpu.exists)
    record.cpu = (uint16_t)integer_at(
        bt_packet_borrow_context_field_const(bt_event_borrow_packet_const(event)), shape->cpu);
  return XH_PUSH(events->queue, record) || xh_feed_no_memory(feed_of(events));
}

static bool take_state_event(decoder *events, const event_shape *shape, const bt_event *event,
                             uint64_t time) {
  const bt_field *payload = bt_event_borrow_payload_field_const(event);
  int64_t process_id = process_id_of(shape, bt_event_borrow_common_context_field_const(event));
  uint32_t owner;
  if (!mappings_process(&events->mappings, process_id, &owner))
    return false;
  mapping told = {.base = integer_named(payload, "baddr", 0),
                  .size = integer_named(payload, "memsz", 0),
                  .path = string_named(payload, "path"),
                  .is_movable = integer_named(payload, "is_pic", 1),
                  .awaits_build_id = integer_named(payload, "has_build_id", 0)};
  const char *name = string_named(payload, "procname");
  if (shape->means == MEANS_PROCESS_NAME && name && process_id)
    feed_of(events)->name_process(feed_of(events), process_id, name);
  if (shape->means == MEANS_UNLOAD)
    mappings_remove(&events->mappings, owner, told.base, time);
  if (shape->means == MEANS_LOAD && told.path)
    return mappings_add(&events->mappings, owner, told, time);
  if (shape->means != MEANS_BUILD_ID)
    return true;
  char hex[256];
  hex_named(payload, "build_id", hex, sizeof hex);
  return mappings_set_build_id(&events->mappings, owner, told.base, hex);
}

static bool take_event(decoder *events, const bt_message *message) {
  const bt_event *event = bt_message_event_borrow_event_const(message);
  const event_shape *shape = find_shape(events, event);
  events->event_count++;
  if (!shape)
    return xh_feed_no_memory(feed_of(events));
  if (shape->means == MEANS_NOTHING)
    return true;
  int64_t time = -1;
  if (!shape->has_clock ||
      bt_clock_snapshot_get_ns_from_origin(
          bt_message_event_borrow_default_clock_snapshot_const(message), &time) !=
          BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK ||
      time < 0)
    return xh_feed_refuse(feed_of(events), events->event_count, "the event has no valid time");
  return shape->means == MEANS_ENTRY || shape->means == MEANS_EXIT
             ? take_call_event(events, shape, event, (uint64_t)time)
             : take_state_event(events, shape, event, (uint64_t)time);
}

static void note_loss(decoder *events, const char *name, const char *description,
                      bt_property_availability has_count, const uint64_t *count) {
  events->has_lost_events = true;
  if (has_count == BT_PROPERTY_AVAILABILITY_AVAILABLE)
    feed_of(events)->repair(feed_of(events), name, description, *count, events->event_count + 1);
  else
    feed_of(events)->repair(feed_of(events), "gaps", "gaps of unknown length left by the tracer", 1,
                            events->event_count + 1);
}

bool decoder_take(void *context, const bt_message *message) {
  decoder *events = context;
  bt_message_type type = bt_message_get_type(message);
  uint64_t count;
  if (type == BT_MESSAGE_TYPE_EVENT)
    return take_event(events, message);
  if (type == BT_MESSAGE_TYPE_DISCARDED_EVENTS)
    note_loss(events, "lost_events", "events lost by the tracer",
              bt_message_discarded_events_get_count(message, &count), &count);
  else if (type == BT_MESSAGE_TYPE_DISCARDED_PACKETS)
    note_loss(events, "lost_packets", "packets of events lost by the tracer",
              bt_message_discarded_packets_get_count(message, &count), &count);
  return true;
}

void decoder_deinit(decoder *events) {
  mappings_deinit(&events->mappings);
  free(events->queue.items);
  xh_map_deinit(&events->shapes_by_class);
  free(events->shapes.items);
  xh_strings_deinit(&events->thread_keys);
  free(events->threads.items);
}
