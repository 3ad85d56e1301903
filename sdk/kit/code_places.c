#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <xhost/kit/code_places.h>
#include <xhost/kit/feed.h>

xh_address xh_address_at_offset(uint32_t module, xh_array segments, uint64_t offset) {
  XH_EACH (xh_segment, segment, segments)
    if (offset - segment->offset < segment->length)
      return (xh_address){offset - segment->offset + segment->address, module, 0};
  return (xh_address){offset, module, XH_ADDRESS_FILE_OFFSET};
}

bool xh_segments_hold(xh_array segments, uint64_t address) {
  XH_EACH (xh_segment, segment, segments)
    if (address - segment->address < segment->length)
      return true;
  return false;
}

uint32_t xh_function_named(const xh_feed *feed, uint32_t module, xh_text name) {
  char *symbol = strndup(name.bytes, name.size);
  if (!symbol)
    return xh_feed_no_memory(feed);
  xh_function named = {.size = sizeof named,
                       .flags = module ? XH_FUNCTION_NO_ADDRESS : 0,
                       .module = module,
                       .symbol = symbol};
  uint32_t function = feed->named_function(feed, &named, NULL);
  free(symbol);
  return function;
}

uint32_t xh_nameless_function(const xh_feed *feed, uint32_t module, const char *path) {
  const char *file = path && *path ? basename(path) : "unknown";
  char name[NAME_MAX + sizeof "[]"];
  snprintf(name, sizeof name, *file == '[' ? "%.*s" : "[%.*s]", NAME_MAX, file);
  return xh_function_named(feed, module, (xh_text){name, strlen(name)});
}
