// What both layouts of a header hold: features, and the descriptions of events.
#include "perf/header.h"

#include <xhost/kit/feed.h>

enum {
  FEATURE_BUILD_IDS = 2,
  FEATURE_HOST = 3,
  FEATURE_KERNEL = 4,
  FEATURE_VERSION = 5,
  FEATURE_ARCHITECTURE = 6,
  FEATURE_CPU = 8,
  FEATURE_COMMAND = 11,
  FEATURE_EVENT_NAMES = 12,
};

static const char *const fact_keys[FEATURE_EVENT_NAMES + 1] = {[FEATURE_HOST] = "host",
                                                               [FEATURE_KERNEL] = "kernel",
                                                               [FEATURE_VERSION] = "perf-version",
                                                               [FEATURE_ARCHITECTURE] =
                                                                   "architecture",
                                                               [FEATURE_CPU] = "cpu",
                                                               [FEATURE_COMMAND] = "command"};

static bool add_build_id(perf_header *header, uint16_t misc, cursor entry) {
  const xh_feed *feed = header->events->feed;
  bool is_added = files_add_build_id(shared_files_lock(header->files, feed), misc, entry);
  shared_files_unlock(header->files);
  return is_added || xh_feed_no_memory(feed);
}

static bool read_build_ids(perf_header *header, cursor from) {
  for (;;) {
    take_u32(&from); // a record's type
    uint16_t misc = take_u16(&from), size = take_u16(&from);
    if (size < RECORD_HEADER_SIZE)
      return true;
    if (!add_build_id(header, misc, take_part(&from, size - (size_t)RECORD_HEADER_SIZE)))
      return false;
  }
}

static bool read_event_names(perf_header *header, cursor from) {
  uint32_t count = take_u32(&from), attribute_size = take_u32(&from);
  for (uint32_t i = 0; i < count && !from.is_overrun; i++) {
    take_bytes(&from, attribute_size);
    uint32_t id_count = take_u32(&from);
    xh_text name = take_string(&from);
    cursor ids = take_part(&from, (uint64_t)id_count * 8);
    uint32_t event = ids.left ? xh_map_find(&header->events->by_id, take_u64(&ids)) : XH_NONE;
    if (!events_name(header->events, event == XH_NONE ? i : event, name))
      return false;
  }
  return true;
}

static void read_fact(const xh_feed *feed, uint64_t feature, cursor from) {
  xh_buffer value;
  xh_output *out = xh_buffer_init(&value);
  uint32_t count = feature == FEATURE_COMMAND ? take_u32(&from) : 1;
  for (uint32_t i = 0; i < count && from.left; i++) {
    xh_text word = take_string(&from);
    xh_put(out, i ? " " : "");
    xh_put_bytes(out, word.bytes, word.size);
  }
  if (xh_buffer_text(&value).size)
    feed->fact(feed, fact_keys[feature], xh_buffer_text(&value).bytes);
  xh_buffer_deinit(&value);
}

static void learn_origin(perf_header *header, uint64_t feature, cursor from) {
  file_table *files = shared_files_lock(header->files, header->events->feed);
  if (feature == FEATURE_HOST)
    files_learn_host(files, take_string(&from));
  else if (feature == FEATURE_KERNEL)
    files_learn_release(files, take_string(&from));
  shared_files_unlock(header->files);
}

static machine_name take_machine_name(cursor from) {
  machine_name name = {{0}};
  xh_text text = take_string(&from);
  memcpy(name.text, text.bytes, text.size < sizeof name.text ? text.size : sizeof name.text - 1);
  return name;
}

bool is_wanted_feature(uint64_t feature) {
  return feature == FEATURE_BUILD_IDS || feature == FEATURE_EVENT_NAMES ||
         (feature < FEATURE_EVENT_NAMES && fact_keys[feature]);
}

bool header_take_feature(perf_header *header, uint64_t feature, cursor from) {
  if (feature == FEATURE_BUILD_IDS)
    return read_build_ids(header, from);
  if (feature == FEATURE_EVENT_NAMES)
    return read_event_names(header, from);
  if (feature == FEATURE_ARCHITECTURE)
    header->events->machine = take_machine_name(from);
  learn_origin(header, feature, from);
  read_fact(header->events->feed, feature, from);
  return true;
}

static bool take_attribute(perf_header *header, const perf_record *record) {
  enum { FIRST_ATTRIBUTE_SIZE = 64 }; // that one had no size field
  cursor body = record->body, ahead = body;
  take_u32(&ahead); // its type
  uint32_t size = take_u32(&ahead);
  cursor attribute = take_part(&body, size ? size : FIRST_ATTRIBUTE_SIZE);
  return events_add(header->events, attribute, body, record->place);
}

bool header_take_record(perf_header *header, const perf_record *record) {
  enum { UPDATE_OF_NAME = 2 };
  cursor body = record->body;
  if (record->type == RECORD_ATTRIBUTE)
    return take_attribute(header, record);
  if (record->type == RECORD_BUILD_ID)
    return add_build_id(header, record->misc, body);
  uint64_t subject = take_u64(&body);
  if (record->type == RECORD_FEATURE && is_wanted_feature(subject))
    return header_take_feature(header, subject, body);
  if (record->type != RECORD_EVENT_UPDATE || subject != UPDATE_OF_NAME)
    return true;
  uint32_t event = xh_map_find(&header->events->by_id, take_u64(&body));
  return events_name(header->events, event, text_at(body));
}
