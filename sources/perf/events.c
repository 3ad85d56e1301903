#include "perf/events.h"

#include "base/limits.h"

#include <inttypes.h>
#include <stdio.h>
#include <xhost/kit/feed.h>

enum {
  SMALLEST_ATTRIBUTE = 64,
  FLAG_INHERIT = 1,
  FLAG_FREQUENCY = 10,
  FLAG_TRAILERS = 18,
  FLAG_SWITCHES = 26
};

static const char *generic_name(uint32_t type, uint64_t config) {
  static const char *const hardware[] = {"cycles",
                                         "instructions",
                                         "cache-references",
                                         "cache-misses",
                                         "branches",
                                         "branch-misses",
                                         "bus-cycles",
                                         "stalled-cycles-frontend",
                                         "stalled-cycles-backend",
                                         "ref-cycles"};
  static const char *const software[] = {
      "cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
      "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"};
  if (type == EVENT_HARDWARE && config < sizeof hardware / sizeof *hardware)
    return hardware[config];
  if (type == EVENT_SOFTWARE && config < sizeof software / sizeof *software)
    return software[config];
  return NULL;
}

static void find_offsets(perf_event *event, bool has_trailers) {
  uint64_t fields = event->fields;
  event->time_offset = size_of_fields(fields & (SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID));
  if (fields & SAMPLE_IDENTIFIER)
    event->id_offset = 0;
  else if (fields & SAMPLE_ID)
    event->id_offset = event->time_offset + size_of_fields(fields & (SAMPLE_TIME | SAMPLE_ADDRESS));
  else
    event->id_offset = SIZE_MAX;
  if (has_trailers && fields & SAMPLE_TIME)
    event->trailer_time_depth = size_of_fields(
        fields & (SAMPLE_TIME | SAMPLE_ID | SAMPLE_STREAM_ID | SAMPLE_CPU | SAMPLE_IDENTIFIER));
}

// The struct has grown over the years. What an old one lacks reads as 0, which is what it means.
static perf_event parse_attribute(cursor from) {
  perf_event event = {.type = take_u32(&from)};
  take_u32(&from); // its size
  event.config = take_u64(&from);
  if (event.type == EVENT_HARDWARE || event.type == EVENT_CACHE)
    event.config &= UINT32_MAX;
  uint64_t period = take_u64(&from);
  event.fields = take_u64(&from);
  event.read_format = take_u64(&from);
  uint64_t flags = take_u64(&from);
  take_u64(&from); // when to wake perf, and the kind of breakpoint
  event.config1 = take_u64(&from);
  take_u64(&from); // config2
  event.branch_filter = take_u64(&from);
  event.user_registers = take_u64(&from);
  event.records_switches = bit_field(flags, FLAG_SWITCHES, 1, from.is_big_endian);
  event.fixed_period = bit_field(flags, FLAG_FREQUENCY, 1, from.is_big_endian) ? 0 : period;
  event.is_inherited = bit_field(flags, FLAG_INHERIT, 1, from.is_big_endian);
  event.generic_name = generic_name(event.type, event.config);
  find_offsets(&event, bit_field(flags, FLAG_TRAILERS, 1, from.is_big_endian));
  return event;
}

static bool out_of_memory(const event_table *events) { return xh_feed_no_memory(events->feed); }

bool events_name(event_table *events, uint32_t event, xh_text name) {
  if (event >= events->all.count || !name.size)
    return true;
  uint32_t number = xh_strings_number(&events->names, name.bytes, name.size);
  if (number == XH_NONE)
    return out_of_memory(events);
  events->all.items[event].name = events->names.texts.items[number].bytes;
  return true;
}

static bool name_by_number(event_table *events, uint32_t index) {
  const perf_event *event = &events->all.items[index];
  char name[64];
  snprintf(name, sizeof name, "type%" PRIu32 ":0x%" PRIx64, event->type, event->config);
  return events_name(events, index, (xh_text){name, strlen(name)});
}

bool events_add(event_table *events, cursor attribute, cursor ids, uint64_t place) {
  if (attribute.left < SMALLEST_ATTRIBUTE) {
    xh_feed_report(events->feed, XH_ERROR, place, "an event's description is too short");
    return false;
  }
  if (events->all.count == MAX_PERF_EVENTS || events->by_id.count + ids.left / 8 > MAX_PERF_IDS) {
    xh_feed_report(events->feed, XH_ERROR, place,
                   "the recording has more than %d events or %d event ids", MAX_PERF_EVENTS,
                   MAX_PERF_IDS);
    return false;
  }
  uint32_t index = (uint32_t)events->all.count;
  perf_event event = parse_attribute(attribute);
  event.name = event.generic_name;
  events->has_user_copies |= has_user_copies(&event);
  events->lacks_times |= !event.trailer_time_depth;
  if (!XH_RESERVE(events->all, MAX_PERF_EVENTS) || !XH_PUSH(events->all, event))
    return out_of_memory(events);
  while (ids.left >= 8)
    if (!xh_map_put(&events->by_id, take_u64(&ids), index))
      return out_of_memory(events);
  return event.name || name_by_number(events, index);
}

static bool load_field(const cursor *body, size_t offset, uint64_t *value) {
  if (offset > body->left || body->left - offset < 8)
    return false;
  *value = load_u64(body->next + offset, body->is_big_endian);
  return true;
}

// perf sees to it that the id is in the same place for all events.
static uint32_t event_of(const event_table *events, const perf_record *record) {
  const perf_event *first = events->all.items;
  if (events->all.count == 1 || first->id_offset == SIZE_MAX || !events->by_id.count)
    return 0;
  uint64_t id;
  if (record->type == RECORD_SAMPLE) {
    if (!load_field(&record->body, first->id_offset, &id))
      return XH_NONE;
    return id ? xh_map_find(&events->by_id, id) : 0;
  }
  // Without an identifier all trailers are alike. The records that perf invents have no real id.
  if (!(first->fields & SAMPLE_IDENTIFIER) ||
      !load_field(&record->body, record->body.left - 8, &id))
    return 0;
  uint32_t event = xh_map_find(&events->by_id, id);
  return event == XH_NONE ? 0 : event;
}

uint32_t events_identify(const event_table *events, const perf_record *record, uint64_t *time) {
  uint32_t index = events->all.count ? event_of(events, record) : XH_NONE;
  *time = 0;
  if (index == XH_NONE || events->lacks_times)
    return index;
  const perf_event *event = &events->all.items[index];
  size_t offset = record->type == RECORD_SAMPLE ? event->time_offset
                                                : record->body.left - event->trailer_time_depth;
  return load_field(&record->body, offset, time) ? index : XH_NONE;
}

void count_malformed_record(const xh_feed *feed, uint64_t place) {
  feed->repair(feed, "malformed_records", "malformed records skipped", 1, place);
}

void events_deinit(event_table *events) {
  free(events->all.items);
  xh_map_deinit(&events->by_id);
  xh_strings_deinit(&events->names);
}
