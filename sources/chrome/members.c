#include "members.h"

#include <xhost/formats/json.h>

enum { MICROSECOND_DIGITS = 3 };

member item_member(xh_text key) {
  return XH_TEXT_IS(key, "ph")       ? MEMBER_PHASE
         : XH_TEXT_IS(key, "ts")     ? MEMBER_TIME
         : XH_TEXT_IS(key, "pid")    ? MEMBER_PROCESS
         : XH_TEXT_IS(key, "tid")    ? MEMBER_THREAD
         : XH_TEXT_IS(key, "dur")    ? MEMBER_DURATION
         : XH_TEXT_IS(key, "name")   ? MEMBER_NAME
         : XH_TEXT_IS(key, "args")   ? MEMBER_ARGUMENTS
         : XH_TEXT_IS(key, "sf")     ? MEMBER_FRAME
         : XH_TEXT_IS(key, "cat")    ? MEMBER_CATEGORY
         : XH_TEXT_IS(key, "id")     ? MEMBER_ID
         : XH_TEXT_IS(key, "id2")    ? MEMBER_ID2
         : XH_TEXT_IS(key, "scope")  ? MEMBER_SCOPE
         : XH_TEXT_IS(key, "types")  ? MEMBER_TYPES
         : XH_TEXT_IS(key, "weight") ? MEMBER_WEIGHT
         : XH_TEXT_IS(key, "cpu")    ? MEMBER_CPU
         : XH_TEXT_IS(key, "parent") ? MEMBER_PARENT
                                     : MEMBER_OTHER;
}

member inner_member(member outer, xh_text key) {
  if (outer == MEMBER_ARGUMENTS)
    return XH_TEXT_IS(key, "name")     ? MEMBER_LABEL
           : XH_TEXT_IS(key, "avg ms") ? MEMBER_AVERAGE
                                       : MEMBER_OTHER;
  if (outer == MEMBER_ID2)
    return XH_TEXT_IS(key, "local")    ? MEMBER_LOCAL_ID
           : XH_TEXT_IS(key, "global") ? MEMBER_ID
                                       : MEMBER_OTHER;
  return MEMBER_OTHER;
}

void members_begin(members *found, uint64_t place) {
  found->place = place;
  found->present = found->unreadable = 0;
  found->named = (recent_function){0};
  found->has_facts = false;
}

xh_slice_facts *members_facts(members *found) {
  if (!found->has_facts)
    xh_slice_facts_clear(&found->facts);
  found->has_facts = true;
  return &found->facts;
}

bool members_keep(const members *found, text_buffer *buffer, xh_text text) {
  if (!XH_RESERVE(*buffer, text.size + 1))
    return xh_feed_no_memory(found->names.feed);
  memcpy(buffer->items, text.bytes, text.size);
  buffer->items[buffer->count = text.size] = '\0';
  return true;
}

static bool set_name(members *found, xh_text name) {
  const recent_function *recent = find_recent(&found->names, name);
  if (!recent && !members_keep(found, &found->name, name))
    return false;
  found->named = recent ? *recent : (recent_function){.name = text_of(&found->name)};
  return true;
}

// A number stands for a pid or tid such as "stream 7", which is also its name until it gets
// another. It is negative, so as not to meet a real id, and exact in the doubles of JSON readers.
static bool set_spelled_id(members *found, member which, xh_text text) {
  int64_t id = found->numbers[which] = -2 - (int64_t)(xh_hash_bytes(text.bytes, text.size) >> 16);
  if (xh_map_find(&found->spelled_ids, (uint64_t)id) != XH_NONE)
    return true;
  return (xh_map_put(&found->spelled_ids, (uint64_t)id, 0) ||
          xh_feed_no_memory(found->names.feed)) &&
         xh_name_thread(&found->threads, (xh_thread_ids){XH_ANY_ID, id}, text) &&
         xh_name_thread(&found->threads, (xh_thread_ids){id, XH_ANY_ID}, text);
}

bool members_set(members *found, member which, xh_text value) {
  int64_t *number = &found->numbers[which];
  found->present |= 1u << which;
  switch (which) {
  case MEMBER_PHASE:
    *number = value.size ? (uint8_t)*value.bytes : 0;
    return true;
  case MEMBER_NAME:
    return set_name(found, value);
  case MEMBER_LABEL:
  case MEMBER_TYPES:
    return members_keep(found, which == MEMBER_LABEL ? &found->label : &found->types, value);
  case MEMBER_TIME:
  case MEMBER_DURATION:
    found->unreadable |= (uint32_t)!xh_json_decimal(value, MICROSECOND_DIGITS, number) << which;
    return true;
  case MEMBER_WEIGHT:
  case MEMBER_CPU:
    if (!xh_json_decimal(value, 0, number))
      *number = -1;
    return true;
  case MEMBER_PROCESS:
  case MEMBER_THREAD:
    return xh_json_decimal(value, 0, number) || set_spelled_id(found, which, value);
  default:
    if (which != MEMBER_FRAME || found->wants_frames)
      *number = (int64_t)xh_hash_bytes(value.bytes, value.size);
    return true;
  }
}

bool members_check(const members *found) {
  const xh_feed *feed = found->names.feed;
  if (!has(found, MEMBER_TIME))
    return xh_feed_refuse(feed, found->place, "the event has no \"ts\"");
  return !found->unreadable ||
         xh_feed_refuse(feed, found->place,
                        "the event's \"%s\" is no number of microseconds below 9.2e15",
                        found->unreadable >> MEMBER_TIME & 1 ? "ts" : "dur");
}

// uftrace leaves out the tid of a main thread.
xh_thread_ids members_ids(const members *found) {
  int64_t process = number_or(found, MEMBER_PROCESS, 0);
  return (xh_thread_ids){process, number_or(found, MEMBER_THREAD, process)};
}

bool members_is_name(const members *found) {
  xh_text name = found->named.name;
  return number_or(found, MEMBER_PHASE, 0) == 'M' && has(found, MEMBER_LABEL) &&
         (XH_TEXT_IS(name, "thread_name") || XH_TEXT_IS(name, "process_name"));
}

bool members_take_name(members *found) {
  xh_thread_ids ids = members_ids(found);
  if (XH_TEXT_IS(found->named.name, "process_name"))
    ids.thread = XH_ANY_ID;
  else if (!has(found, MEMBER_THREAD)) // uftrace names a thread by a pid that is really its tid
    ids.process = XH_ANY_ID;
  return xh_name_thread(&found->threads, ids, text_of(&found->label));
}

void members_deinit(members *found) {
  labels_deinit(&found->names);
  xh_thread_table_deinit(&found->threads);
  xh_map_deinit(&found->spelled_ids);
  xh_slice_facts_deinit(&found->facts);
  free(found->name.items);
  free(found->label.items);
  free(found->types.items);
}
