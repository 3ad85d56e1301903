#include "members.h"

#include "decimal.h"

enum { MICROSECOND_DIGITS = 3 };

#define IS(text, literal)                                                                          \
  ((text).size == sizeof(literal) - 1 && memcmp((text).bytes, literal, sizeof(literal) - 1) == 0)

member event_member(xh_text key) {
  return IS(key, "ph")     ? MEMBER_PHASE
         : IS(key, "ts")   ? MEMBER_TIME
         : IS(key, "pid")  ? MEMBER_PROCESS
         : IS(key, "tid")  ? MEMBER_THREAD
         : IS(key, "dur")  ? MEMBER_DURATION
         : IS(key, "name") ? MEMBER_NAME
         : IS(key, "args") ? MEMBER_ARGUMENTS
                           : MEMBER_OTHER;
}

member argument_member(xh_text key, bool is_from_xhost) {
  return IS(key, "name")       ? MEMBER_LABEL
         : IS(key, "avg ms")   ? MEMBER_AVERAGE
         : !is_from_xhost      ? MEMBER_OTHER
         : IS(key, "namesake") ? MEMBER_ORDINAL
         : IS(key, "unwound")  ? MEMBER_UNWOUND
         : IS(key, "open")     ? MEMBER_OPEN
         : IS(key, "clipped")  ? MEMBER_CLIPPED
                               : MEMBER_OTHER;
}

static bool has(const members *found, member which) { return found->present >> which & 1; }

static int64_t number_or(const members *found, member which, int64_t otherwise) {
  return has(found, which) ? found->numbers[which] : otherwise;
}

static xh_text text_of(const text_buffer *buffer) {
  return (xh_text){buffer->items, buffer->count};
}

void members_begin(members *found, uint64_t place) {
  found->place = place;
  found->present = found->unreadable = 0;
  found->named = (recent_function){0};
}

static bool keep(members *found, text_buffer *buffer, xh_text value) {
  if (!XH_RESERVE(*buffer, value.size + 1))
    return xh_feed_no_memory(found->names.feed);
  memcpy(buffer->items, value.bytes, value.size);
  buffer->count = value.size;
  return true;
}

static bool set_name(members *found, xh_text name) {
  const recent_function *recent = find_recent(&found->names, name);
  if (!recent && !keep(found, &found->name, name))
    return false;
  found->named = recent ? *recent : (recent_function){.name = text_of(&found->name)};
  return true;
}

static inline __attribute__((always_inline)) bool set_time(members *found, member which,
                                                           xh_text value) {
  if (!parse_decimal(value.bytes, value.size, MICROSECOND_DIGITS, &found->numbers[which]))
    found->unreadable |= 1u << which;
  return true;
}

static inline __attribute__((always_inline)) bool set_id(members *found, member which,
                                                         xh_text value) {
  return parse_decimal(value.bytes, value.size, 0, &found->numbers[which]) ||
         label_id(&found->names, value, &found->numbers[which]);
}

bool members_set(members *found, member which, xh_text value) {
  int64_t *number = &found->numbers[which];
  found->present |= 1u << which;
  switch (which) {
  case MEMBER_PHASE:
    *number = value.size == 1 ? (uint8_t)*value.bytes : 0;
    return true;
  case MEMBER_NAME:
    return set_name(found, value);
  case MEMBER_LABEL:
    return keep(found, &found->label, value);
  case MEMBER_TIME:
    return set_time(found, MEMBER_TIME, value);
  case MEMBER_DURATION:
    return set_time(found, MEMBER_DURATION, value);
  case MEMBER_PROCESS:
    return set_id(found, MEMBER_PROCESS, value);
  case MEMBER_THREAD:
    return set_id(found, MEMBER_THREAD, value);
  case MEMBER_ORDINAL:
    if (!parse_any_decimal(value.bytes, value.size, 0, number))
      *number = 0;
    return true;
  default:
    *number = IS(value, "true");
    return true;
  }
}

// uftrace leaves out the tid of a main thread.
static thread_ids ids_of(const members *found) {
  int64_t process = number_or(found, MEMBER_PROCESS, 0);
  return (thread_ids){process, number_or(found, MEMBER_THREAD, process)};
}

static bool take_metadata(members *found) {
  xh_text name = found->named.name;
  if (has(found, MEMBER_LABEL) && IS(name, "thread_name"))
    return labels_name_thread(&found->names, ids_of(found), text_of(&found->label));
  if (has(found, MEMBER_LABEL) && IS(name, "process_name"))
    return labels_name_process(&found->names, ids_of(found).process, text_of(&found->label));
  return true;
}

// clang ends its file with one of these for each kind of work, on a thread that never was.
static bool is_clang_total(const members *found) {
  static const char prefix[] = "Total ";
  return has(found, MEMBER_AVERAGE) && found->named.name.size >= strlen(prefix) &&
         memcmp(found->named.name.bytes, prefix, strlen(prefix)) == 0;
}

static uint32_t flags_of(const members *found) {
  return (number_or(found, MEMBER_UNWOUND, 0) ? XH_CALL_UNWOUND : 0) |
         (number_or(found, MEMBER_OPEN, 0) ? XH_CALL_OPEN : 0) |
         (number_or(found, MEMBER_CLIPPED, 0) ? XH_CALL_CLIPPED : 0);
}

static bool find_end(const members *found, int64_t *end) {
  const xh_feed *feed = found->names.feed;
  int64_t duration = found->numbers[MEMBER_DURATION];
  if (duration < 0) {
    feed->repair(feed, "negative_durations", "negative durations taken as 0", 1, found->place);
    duration = 0;
  }
  if (__builtin_add_overflow(found->numbers[MEMBER_TIME], duration, end) || *end == NEVER)
    return xh_feed_refuse(feed, found->place, "the event ends too late for 63 bits of nanoseconds");
  return true;
}

static bool find_function(members *found, phase kind) {
  recent_function *named = &found->named;
  uint32_t ordinal = (uint32_t)number_or(found, MEMBER_ORDINAL, 0);
  if (kind == PHASE_END && !named->name.size)
    named->function = 0;
  else if (!named->function || ordinal)
    return label_function(&found->names, named->name, ordinal, &named->function);
  return true;
}

static bool take_call(members *found, phase kind) {
  const xh_feed *feed = found->names.feed;
  if (!has(found, MEMBER_TIME))
    return xh_feed_refuse(feed, found->place, "the event has no \"ts\"");
  if (found->unreadable)
    return xh_feed_refuse(feed, found->place,
                          "the event's \"%s\" is no number of microseconds below 9.2e15",
                          found->unreadable >> MEMBER_TIME & 1 ? "ts" : "dur");
  // A whole call without a duration was still running when the file was written.
  int64_t end = NEVER;
  uint32_t thread;
  if ((kind == PHASE_WHOLE && has(found, MEMBER_DURATION) && !find_end(found, &end)) ||
      !label_thread(&found->names, ids_of(found), &thread) || !find_function(found, kind))
    return false;
  found->call_events++;
  return XH_PUSH(found->events, (event){.time = found->numbers[MEMBER_TIME],
                                        .end = end,
                                        .place = found->place,
                                        .function = found->named.function,
                                        .thread = thread & 0xffffff,
                                        .phase = kind & 3,
                                        .flags = flags_of(found) & 0x3f}) ||
         xh_feed_no_memory(feed);
}

bool members_end(members *found) {
  int64_t letter = number_or(found, MEMBER_PHASE, 0);
  if (letter == 'B' || letter == 'E')
    return take_call(found, letter == 'B' ? PHASE_BEGIN : PHASE_END);
  if (letter == 'X' && !is_clang_total(found))
    return take_call(found, PHASE_WHOLE);
  if (letter == 'M')
    return take_metadata(found);
  found->other_events++;
  return true;
}

void members_deinit(members *found) {
  labels_deinit(&found->names);
  free(found->events.items);
  free(found->name.items);
  free(found->label.items);
}
