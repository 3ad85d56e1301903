// The header of a file, and the sections that it points to.
#include "perf/header.h"

#include "base/limits.h"

#include <xhost/kit/feed.h>

enum { FILE_HEADER_SIZE = 104, FEATURELESS_HEADER_SIZE = 72, SECTION_SIZE = 16 };

enum { FEATURE_DIRECTORY = 24 };

// The magic of perf 3.3 and older is the same in both byte orders, but the small size after it is
// not.
bool has_perf_magic(const uint8_t *head, bool *is_big_endian) {
  *is_big_endian = head[8] == 0;
  return memcmp(head, "PERFFILE", 8) == 0 ||
         memcmp(head, *is_big_endian ? "2ELIFREP" : "PERFILE2", 8) == 0;
}

typedef struct section {
  uint64_t offset;
  uint64_t size;
} section;

static section take_section(cursor *from) {
  section taken;
  taken.offset = take_u64(from);
  taken.size = take_u64(from);
  return taken;
}

typedef struct header_file {
  perf_header *header;
  const byte_source *source;
  uint64_t length;
} header_file;

static bool lies_within(const header_file *file, section part) {
  return part.offset <= file->length && part.size <= file->length - part.offset;
}

// Returns the memory behind `contents`, for the caller to free. NULL after reporting why.
static void *load(const header_file *file, section part, const char *what, cursor *contents) {
  const xh_feed *feed = file->source->feed;
  if (!lies_within(file, part)) {
    xh_feed_report(feed, XH_ERROR, file->length, "the file ends before its %s", what);
    return NULL;
  }
  if (part.size > MAX_PERF_SECTION_BYTES) {
    xh_feed_report(feed, XH_ERROR, part.offset, "its %s take more than %d bytes", what,
                   MAX_PERF_SECTION_BYTES);
    return NULL;
  }
  uint8_t *bytes = malloc((size_t)part.size + 1);
  int64_t count = bytes ? byte_source_read_at(file->source, part.offset, bytes, (size_t)part.size)
                        : xh_feed_out_of_memory(feed);
  if (count < 0) {
    free(bytes);
    return NULL;
  }
  *contents = (cursor){bytes, (size_t)count, file->source->is_big_endian, false};
  return bytes;
}

static bool read_events(const header_file *file, section table, uint64_t entry_size) {
  if (entry_size <= SECTION_SIZE || entry_size > table.size) {
    xh_feed_report(file->source->feed, XH_ERROR, 16, "the header describes no event");
    return false;
  }
  cursor entries, ids;
  void *memory = load(file, table, "event descriptions", &entries);
  bool is_good = memory != NULL;
  for (uint64_t id_bytes = 0; is_good && entries.left >= entry_size;) {
    cursor attribute = take_part(&entries, entry_size - SECTION_SIZE);
    section id_list = take_section(&entries);
    // Lists that overlap would be read over and over.
    id_list.size = (id_bytes += id_list.size) > file->length ? UINT64_MAX : id_list.size;
    void *id_memory = load(file, id_list, "event ids", &ids);
    is_good = id_memory && events_add(file->header->events, attribute, ids, table.offset);
    free(id_memory);
  }
  free(memory);
  return is_good;
}

static void count_unfinished(const header_file *file) {
  file->header->is_unfinished = true;
  const xh_feed *feed = file->source->feed;
  feed->repair(feed, "unfinished_recordings", "unfinished recordings read to the last whole record",
               1, file->length);
}

static bool read_stored_feature(const header_file *file, unsigned feature, section part) {
  cursor contents;
  void *memory = load(file, part, "features", &contents);
  bool is_good = memory && header_take_feature(file->header, feature, contents);
  free(memory);
  return is_good;
}

// The data is followed by a section for each feature, lowest first.
static bool read_features(const header_file *file, uint64_t features) {
  uint8_t bytes[64 * SECTION_SIZE];
  int64_t count = byte_source_read_at(file->source, file->header->data_end, bytes, sizeof bytes);
  if (count < 0)
    return false;
  cursor table = {bytes, (size_t)count, file->source->is_big_endian, false};
  bool is_whole = true;
  for (unsigned feature = 0; feature < 64; feature++) {
    if (!(features >> feature & 1))
      continue;
    section part = take_section(&table);
    if (table.is_overrun || !lies_within(file, part))
      is_whole = false;
    else if (is_wanted_feature(feature) && !read_stored_feature(file, feature, part))
      return false;
  }
  if (!is_whole)
    count_unfinished(file);
  return true;
}

// The bits are an array of longs, so a 32-bit big-endian machine has the low half first.
static uint64_t take_features(cursor *from) {
  uint64_t features = take_u64(from);
  bool has_halves_swapped = from->is_big_endian && features >> 32 > (features & UINT32_MAX);
  return has_halves_swapped ? features >> 32 | features << 32 : features;
}

static bool read_sections(const header_file *file, cursor from) {
  perf_header *header = file->header;
  take_u64(&from); // the magic
  uint64_t size = take_u64(&from), entry_size = take_u64(&from);
  section events = take_section(&from), data = take_section(&from);
  take_section(&from); // unused
  uint64_t features = size >= FILE_HEADER_SIZE ? take_features(&from) : 0;
  if (from.is_overrun || size < FEATURELESS_HEADER_SIZE) {
    xh_feed_report(file->source->feed, XH_ERROR, 8, "the header is cut short");
    return false;
  }
  if (!read_events(file, events, entry_size))
    return false;
  header->is_part_of_directory = features >> FEATURE_DIRECTORY & 1;
  // perf fills in the size, and writes the features, only when it ends in good order.
  bool is_finished = data.size && lies_within(file, data);
  header->data_start = data.offset;
  header->data_end = is_finished ? data.offset + data.size : file->length;
  if (is_finished)
    return read_features(file, features);
  count_unfinished(file);
  return true;
}

bool header_read(perf_header *header, const byte_source *file) {
  uint8_t bytes[FILE_HEADER_SIZE];
  int64_t length = byte_source_length(file);
  int64_t count = length < 0 ? -1 : byte_source_read_at(file, 0, bytes, sizeof bytes);
  header_file whole = {header, file, (uint64_t)length};
  return count >= 0 &&
         read_sections(&whole, (cursor){bytes, (size_t)count, file->is_big_endian, false});
}
