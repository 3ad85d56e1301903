#include "records.h"

#include <stdio.h>

enum { MOST_MAPPINGS = 1 << 22, LONGEST_BUILD_ID = 40 };

typedef struct mapping_text {
  int32_t process_id;
  int32_t thread_id;
  mapping span;
  xh_text build_id;
  xh_text access;
  xh_text path;
} mapping_text;

// Zero has no "0x".
static bool take_number(xh_text *text, uint64_t *number) {
  take_prefix(text, "0x");
  return take_hex(text, number);
}

// "10/11: [0x401000(0x1000) @ 0x1000 fe:00 7 0]: r-xp /opt/tool", or with "<BUILD ID>" for the
// inode
static bool parse_mapping(xh_text text, mapping_text *parts) {
  uint64_t length;
  text = xh_without_indent(text);
  if (!take_id(&text, &parts->process_id) || !take_prefix(&text, "/") ||
      !take_id(&text, &parts->thread_id) || !take_through(&text, "[") ||
      !take_number(&text, &parts->span.start) || !take_prefix(&text, "(") ||
      !take_number(&text, &length) || !take_prefix(&text, ") @ ") ||
      !take_number(&text, &parts->span.offset))
    return false;
  if (__builtin_add_overflow(parts->span.start, length, &parts->span.end))
    parts->span.end = UINT64_MAX;
  const char *id = take_prefix(&text, " <") ? text.bytes : NULL;
  if (id && take_through(&text, ">"))
    parts->build_id = text_between(id, text.bytes - 1);
  if (!take_through(&text, "]:"))
    return false;
  parts->access = take_word(&text);
  parts->path = xh_without_indent(text);
  return true;
}

static void take_build_id(place_table *places, uint32_t file, xh_text id) {
  char text[LONGEST_BUILD_ID + 1];
  if (!id.size || id.size > LONGEST_BUILD_ID)
    return;
  snprintf(text, sizeof text, "%.*s", (int)id.size, id.bytes);
  if (text[strspn(text, "0")])
    places->files.items[file].build_id = places->feed->keep_text(places->feed, text);
}

static bool take_mapping(xh_text text, uint64_t number, place_table *places, xh_map *processes) {
  const xh_feed *feed = places->feed;
  mapping_text parts = {.span = {.file = XH_NONE}};
  if (!parse_mapping(text, &parts))
    return xh_feed_refuse(feed, number, "this mapping lacks its process, address, size or offset");
  if (parts.process_id < 0 || !memchr(parts.access.bytes, 'x', parts.access.size))
    return true; // the kernel's, or data
  if (places->mappings.count == MOST_MAPPINGS)
    return xh_feed_refuse(feed, number, "it has over %d mappings", MOST_MAPPINGS);
  xh_text path = parts.path;
  if (path.size && !take_prefix(&path, "//")) {
    if ((parts.span.file = places_file(places, path)) == XH_NONE)
      return false;
    take_build_id(places, parts.span.file, parts.build_id);
  }
  return (mappings_add(&places->mappings, parts.process_id, parts.span) &&
          xh_map_put(processes, (uint32_t)parts.thread_id, (uint32_t)parts.process_id)) ||
         xh_feed_no_memory(feed);
}

bool take_record(xh_text text, uint64_t number, place_table *places, xh_map *processes) {
  const xh_feed *feed = places->feed;
  int32_t process_id, thread_id;
  uint64_t count;
  if (take_prefix(&text, "MMAP2 ") || take_prefix(&text, "MMAP "))
    return take_mapping(text, number, places, processes);
  if (take_prefix(&text, "FORK(") && take_id(&text, &process_id) && take_prefix(&text, ":") &&
      take_id(&text, &thread_id))
    return xh_map_put(processes, (uint32_t)thread_id, (uint32_t)process_id) ||
           xh_feed_no_memory(feed);
  if (take_prefix(&text, "LOST lost ") && take_decimal(&text, &count))
    feed->repair(feed, "lost_records", "records lost while recording", count, number);
  return true;
}
