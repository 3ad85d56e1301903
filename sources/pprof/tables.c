#include "tables.h"

#include <inttypes.h>

enum { LARGEST_TABLES = 1 << 28, MOST_TABLE_FIELDS = 1 << 23 };

typedef struct gatherer {
  profile_tables *tables;
  XH_VECTOR(char) others; // the fields that are neither samples nor strings
  size_t field_count;
  xh_message_pool trial;
} gatherer;

static bool add_string(profile_tables *tables, xh_text string) {
  size_t start = tables->text.count;
  if (!XH_PUSH(tables->string_starts, (uint32_t)start) ||
      !XH_EXTEND(tables->text, start + string.size + 1))
    return false;
  memcpy(tables->text.items + start, string.bytes, string.size);
  return true;
}

static bool add_field(gatherer *self, const xh_feed *feed, const field *next, uint64_t offset) {
  size_t start = self->others.count;
  if (start + self->tables->text.count + next->whole.size > LARGEST_TABLES ||
      ++self->field_count > MOST_TABLE_FIELDS)
    return xh_feed_refuse(feed, offset, "its tables are past the limits of %d MiB and %d entries",
                          LARGEST_TABLES >> 20, MOST_TABLE_FIELDS);
  if (next->number == FIELD_STRING && next->has_length)
    return add_string(self->tables, next->contents) || xh_feed_no_memory(feed);
  // Each is tried alone, since protobuf-c does not say where a message is damaged.
  xh_pool_clear(&self->trial);
  if (!xh_pool_unpack(&self->trial, &pprof__profile__descriptor, next->whole))
    return self->trial.is_exhausted
               ? xh_feed_no_memory(feed)
               : xh_feed_refuse(feed, offset, "field %" PRIu64 " is damaged", next->number);
  if (!XH_EXTEND(self->others, start + next->whole.size))
    return xh_feed_no_memory(feed);
  memcpy(self->others.items + start, next->whole.bytes, next->whole.size);
  return true;
}

static bool gather(gatherer *self, const xh_feed *feed) {
  chunk part = {0};
  bool ok;
  while ((ok = chunk_read(&part, feed, part.offset + part.fields.size)) && part.fields.size) {
    xh_text rest = part.fields;
    for (field next; ok && split_field(&rest, &next) == SPLIT_WHOLE;)
      if (next.number != FIELD_SAMPLE || !next.has_length)
        ok = add_field(self, feed, &next, offset_of(&part, &next));
    if (!ok)
      break;
  }
  free(part.buffer);
  return ok;
}

static bool check_strings(const profile_tables *tables, const xh_feed *feed, const char *owner,
                          const uint64_t *indexes, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!has_string(tables, indexes[i]))
      return xh_feed_refuse(feed, XH_NO_PLACE,
                            "%s names string %" PRIu64 ", but there are only %zu; is it cut off?",
                            owner, indexes[i], tables->string_starts.count);
  return true;
}

#define CHECK_STRINGS(owner, ...)                                                                  \
  check_strings(tables, feed, (owner), (uint64_t[]){__VA_ARGS__},                                  \
                sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

// The index of the entry is the number of those before it.
static bool add_id(xh_map *ids, const xh_feed *feed, const char *kind, uint64_t id) {
  if (xh_map_find(ids, id) != XH_NONE)
    return xh_feed_refuse(feed, XH_NO_PLACE, "it has %s %" PRIu64 " twice; were two files joined?",
                          kind, id);
  return xh_map_number(ids, id) != XH_NONE || xh_feed_no_memory(feed);
}

static bool index_location(profile_tables *tables, const xh_feed *feed,
                           const Pprof__Location *location) {
  const char *missing = NULL;
  if (location->mapping && xh_map_find(&tables->mappings, location->mapping) == XH_NONE)
    missing = "mapping";
  for (size_t i = 0; i < location->n_lines; i++)
    if (xh_map_find(&tables->functions, location->lines[i]->function) == XH_NONE)
      missing = "function";
  return missing ? xh_feed_refuse(feed, XH_NO_PLACE,
                                  "location %" PRIu64 " names a %s that the profile lacks",
                                  location->id, missing)
                 : add_id(&tables->locations, feed, "location", location->id);
}

static bool index_tables(profile_tables *tables, const xh_feed *feed) {
  const Pprof__Profile *profile = tables->profile;
  const Pprof__Measure *period = profile->period_measure;
  bool ok = CHECK_STRINGS("the header", profile->default_measure, period ? period->name : 0) &&
            check_strings(tables, feed, "a comment", profile->comments, profile->n_comments);
  for (size_t i = 0; ok && i < profile->n_measures; i++)
    ok = CHECK_STRINGS("a sample type", profile->measures[i]->name, profile->measures[i]->unit);
  for (size_t i = 0; ok && i < profile->n_mappings; i++)
    ok = CHECK_STRINGS("a mapping", profile->mappings[i]->file, profile->mappings[i]->build_id) &&
         add_id(&tables->mappings, feed, "mapping", profile->mappings[i]->id);
  for (size_t i = 0; ok && i < profile->n_functions; i++) {
    const Pprof__Function *function = profile->functions[i];
    ok = CHECK_STRINGS("a function", function->name, function->symbol, function->file) &&
         add_id(&tables->functions, feed, "function", function->id);
  }
  tables->numbers_locations = true;
  for (size_t i = 0; ok && i < profile->n_locations; i++) {
    ok = index_location(tables, feed, profile->locations[i]);
    tables->numbers_locations &= profile->locations[i]->id == i + 1;
  }
  return ok;
}

bool tables_read(profile_tables *tables, const xh_feed *feed) {
  gatherer self = {.tables = tables};
  bool ok = gather(&self, feed);
  if (ok)
    tables->profile = xh_pool_unpack(&tables->pool, &pprof__profile__descriptor,
                                     (xh_text){self.others.items, self.others.count});
  free(self.others.items);
  xh_pool_deinit(&self.trial);
  return ok && (tables->profile ? index_tables(tables, feed) : xh_feed_no_memory(feed));
}

void tables_deinit(profile_tables *tables) {
  xh_pool_deinit(&tables->pool);
  free(tables->text.items);
  free(tables->string_starts.items);
  xh_map_deinit(&tables->mappings);
  xh_map_deinit(&tables->functions);
  xh_map_deinit(&tables->locations);
}
