#include "locations.h"

#include <xhost/formats/pprof.h>
#include <xhost/kit/code_places.h>

typedef struct known_mapping {
  bool is_open;
  uint32_t module;
  xh_array segments;
} known_mapping;

typedef struct resolver {
  location_frames *found;
  const profile_tables *tables;
  const xh_feed *feed;
  bool shows_inlined;
  known_mapping *mappings; // by index
  xh_frame *functions;     // by index: its function and file, once it is known
} resolver;

static bool has_comment(const profile_tables *tables, const char *text) {
  for (size_t i = 0; i < tables->profile->n_comments; i++)
    if (strcmp(string_at(tables, tables->profile->comments[i]), text) == 0)
      return true;
  return false;
}

// Sets `path` to that of its file, or to NULL.
static xh_address place_of(resolver *self, const Pprof__Location *location, const char **path) {
  const xh_feed *feed = self->feed;
  uint32_t index = xh_map_find(&self->tables->mappings, location->mapping);
  const Pprof__Mapping *mapping = index == XH_NONE ? NULL : self->tables->profile->mappings[index];
  *path = mapping && mapping->file ? string_at(self->tables, mapping->file) : NULL;
  if (!*path)
    return (xh_address){.address = location->address};
  known_mapping *known = &self->mappings[index];
  if (!known->is_open) {
    const char *build_id = string_at(self->tables, mapping->build_id);
    bool is_hex = *build_id && !build_id[strspn(build_id, "0123456789abcdef")];
    uint32_t module = feed->module(feed, *path, is_hex ? build_id : NULL);
    *known = (known_mapping){true, module, feed->segments(feed, module)};
  }
  bool is_placeless = !mapping->start && !mapping->offset && mapping->limit + 1 <= 1;
  if (is_placeless || !location->address)
    return (xh_address){.address = location->address, .module = known->module};
  return xh_address_at_offset(known->module, known->segments,
                              location->address - mapping->start + mapping->offset);
}

// A mangled symbol is kept, so that the function is the same as in a recording.
static const char *symbol_of(const profile_tables *tables, const Pprof__Function *function) {
  const char *name = string_at(tables, function->name);
  const char *symbol = string_at(tables, function->symbol);
  bool is_mangled = strncmp(symbol, "_Z", 2) == 0 || strncmp(symbol, "_R", 2) == 0;
  return *name && !is_mangled ? name : *symbol ? symbol : "[unknown]";
}

static xh_frame frame_of_line(resolver *self, const Pprof__Line *line, xh_address place) {
  const xh_feed *feed = self->feed;
  uint32_t index = xh_map_find(&self->tables->functions, line->function);
  xh_frame *known = &self->functions[index];
  if (!known->function) {
    const Pprof__Function *function = self->tables->profile->functions[index];
    const char *file = string_at(self->tables, function->file);
    known->file = *file ? feed->keep_text(feed, file) : NULL;
    xh_function named = {.size = sizeof named,
                         .flags = XH_FUNCTION_NO_ADDRESS,
                         .module = place.module,
                         .symbol = symbol_of(self->tables, function)};
    xh_source_line start = {
        .size = sizeof start, .line = (uint32_t)function->first_line, .file = known->file};
    known->function = feed->named_function(feed, &named, &start);
  }
  return (xh_frame){.address = place.address,
                    .function = known->function,
                    .module = place.module,
                    .flags = place.flags,
                    .line = line->number <= UINT32_MAX ? (uint32_t)line->number : 0,
                    .file = known->file};
}

static xh_frame frame_of_address(const resolver *self, xh_address place, const char *path) {
  const xh_feed *feed = self->feed;
  bool has_symbols = place.module && !(place.flags & XH_ADDRESS_FILE_OFFSET) &&
                     feed->segments(feed, place.module).count;
  return (xh_frame){.address = place.address,
                    .function = has_symbols ? feed->function_at(feed, place.module, place.address)
                                            : xh_nameless_function(feed, place.module, path),
                    .module = place.module,
                    .flags = place.flags};
}

static bool add_location(resolver *self, const Pprof__Location *location) {
  const char *path;
  xh_address place = place_of(self, location, &path);
  size_t count = location->n_lines;
  for (size_t i = 0; i == 0 || (self->shows_inlined && i < count); i++) {
    xh_frame frame = count ? frame_of_line(self, location->lines[i], place)
                           : frame_of_address(self, place, path);
    if (count > 1 && !self->shows_inlined) // as in a recording, the line is the instruction's own
      frame.function = frame_of_line(self, location->lines[count - 1], place).function;
    else if (i + 1 < count)
      frame.flags |= XH_FRAME_INLINED;
    if (!frame.function)
      return false;
    if (!XH_PUSH(self->found->frames, frame))
      return xh_feed_no_memory(self->feed);
  }
  return XH_PUSH(self->found->first_frames, (uint32_t)self->found->frames.count) ||
         xh_feed_no_memory(self->feed);
}

bool locations_resolve(location_frames *found, const profile_tables *tables, const xh_feed *feed) {
  const Pprof__Profile *profile = tables->profile;
  resolver self = {.found = found,
                   .tables = tables,
                   .feed = feed,
                   .shows_inlined = feed->wanted & XH_FEED_INLINED ||
                                    !has_comment(tables, XH_PPROF_ADDED_INLINES),
                   .mappings = calloc(profile->n_mappings + 1, sizeof *self.mappings),
                   .functions = calloc(profile->n_functions + 1, sizeof *self.functions)};
  bool ok = (self.mappings && self.functions && XH_PUSH(found->first_frames, 0)) ||
            xh_feed_no_memory(feed);
  for (size_t i = 0; ok && i < profile->n_locations; i++)
    ok = add_location(&self, profile->locations[i]);
  free(self.mappings);
  free(self.functions);
  return ok;
}
