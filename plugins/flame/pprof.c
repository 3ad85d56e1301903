// pprof's gzipped protocol buffer. Messages that follow one another read as one, so the profile
// leaves in small parts and is never whole in memory.
#include "flame.h"

#define ZLIB_CONST
#include <pprof.pb-c.h>
#include <zlib.h>

enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8, ONLY_MAPPING = 1 };

typedef struct exporter {
  const profile *calls;
  z_stream gzip;
  bool failed;
  XH_VECTOR(uint8_t) packed;
  xh_buffer text;
  uint64_t string_count;
  xh_map function_numbers;
  XH_VECTOR(uint64_t) path; // location ids, the root's last
  Pprof__Tag thread_tag;
  bool shows_process;
  uint64_t total;
} exporter;

static void compress_bytes(exporter *self, const uint8_t *bytes, size_t size, int flush) {
  xh_output *out = self->calls->out;
  self->gzip.next_in = bytes;
  self->gzip.avail_in = (uInt)size;
  do {
    self->gzip.next_out = (Bytef *)xh_room(out, XH_OUTPUT_ROOM);
    self->gzip.avail_out = XH_OUTPUT_ROOM;
    deflate(&self->gzip, flush);
    out->cursor = (char *)self->gzip.next_out;
  } while (self->gzip.avail_out == 0);
}

static void put_part(exporter *self, const Pprof__Profile *part) {
  if (XH_RESERVE(self->packed, pprof__profile__get_packed_size(part)))
    compress_bytes(self, self->packed.items, pprof__profile__pack(part, self->packed.items),
                   Z_NO_FLUSH);
  else
    self->failed = true;
}

// Puts a profile that holds nothing but one item of a repeated field.
#define PUT_ONE(self, field, item)                                                                 \
  do {                                                                                             \
    Pprof__Profile part = PPROF__PROFILE__INIT;                                                    \
    __typeof__(*part.field) only = (item);                                                         \
    part.n_##field = 1;                                                                            \
    part.field = &only;                                                                            \
    put_part((self), &part);                                                                       \
  } while (0)

static uint64_t put_string(exporter *self, const char *text) {
  xh_buffer_clear(&self->text);
  xh_put_plain(&self->text.output, text);
  xh_buffer_text(&self->text);
  self->failed |= self->text.output.flags & XH_OUTPUT_BROKEN;
  PUT_ONE(self, strings, self->text.start);
  return self->string_count++;
}

static void put_measure(exporter *self, const char *name, const char *unit) {
  Pprof__Measure measure = PPROF__MEASURE__INIT;
  measure.name = put_string(self, name);
  measure.unit = put_string(self, unit);
  PUT_ONE(self, measures, &measure);
}

static void put_header(exporter *self) {
  const profile *calls = self->calls;
  put_string(self, "");
  put_measure(self, is_sampled(calls) ? "samples" : "calls", "count");
  if (!is_sampled(calls))
    put_measure(self, "time", has_clock(calls) ? "nanoseconds" : "ticks");
  self->thread_tag.key = put_string(self, "thread");
  // Without a mapping that says it has names, pprof goes looking for a binary.
  Pprof__Mapping mapping = PPROF__MAPPING__INIT;
  mapping.id = ONLY_MAPPING;
  mapping.file = put_string(self, calls->title);
  mapping.has_functions = true;
  PUT_ONE(self, mappings, &mapping);
  if (has_clock(calls) && calls->trace->last_time > calls->trace->first_time) {
    Pprof__Profile part = PPROF__PROFILE__INIT;
    part.duration_nanoseconds =
        exported_amount(calls, calls->trace->last_time - calls->trace->first_time);
    put_part(self, &part);
  }
}

// A function has one location, with the same id.
static void put_function(exporter *self, uint32_t index, uint64_t id) {
  const xh_host *host = self->calls->host;
  const char *name = xh_name_of(host, index), *symbol = xh_function_of(host, index)->symbol;
  Pprof__Function function = PPROF__FUNCTION__INIT;
  function.id = id;
  function.name = put_string(self, name);
  if (symbol && strcmp(symbol, name) != 0)
    function.symbol = put_string(self, symbol);
  xh_source_line source = {.size = sizeof source};
  if (xh_symbols(host)->source_line(host, index, &source) == XH_OK) {
    function.file = put_string(self, source.file);
    function.first_line = source.line;
  }
  PUT_ONE(self, functions, &function);

  Pprof__Line line = PPROF__LINE__INIT, *lines = &line;
  line.function = id;
  line.number = function.first_line;
  Pprof__Location location = PPROF__LOCATION__INIT;
  location.id = id;
  location.mapping = ONLY_MAPPING;
  location.n_lines = 1;
  location.lines = &lines;
  PUT_ONE(self, locations, &location);
}

static uint64_t location_of(exporter *self, uint32_t function) {
  size_t known = self->function_numbers.count;
  uint32_t number = xh_map_number(&self->function_numbers, function);
  self->failed |= number == XH_NONE;
  if (number == known)
    put_function(self, function, (uint64_t)number + 1);
  return (uint64_t)number + 1;
}

static void enter_thread(exporter *self, uint32_t thread) {
  xh_label id = xh_thread_label(xh_thread_of(self->calls->host, thread), self->shows_process);
  self->thread_tag.text = put_string(self, id.text);
}

static void put_sample(exporter *self, const xh_node *node) {
  const profile *calls = self->calls;
  uint64_t *innermost = self->path.items + self->path.count - 1 - node->depth;
  *innermost = location_of(self, node->function);
  uint64_t before = exported_amount(calls, self->total);
  self->total = xh_add_saturating(self->total, node->self);
  uint64_t values[] = {node->count, exported_amount(calls, self->total) - before};
  if (is_sampled(calls) && node->self == 0)
    return;
  Pprof__Tag *tags = &self->thread_tag;
  Pprof__Sample sample = PPROF__SAMPLE__INIT;
  sample.n_locations = (size_t)node->depth + 1;
  sample.locations = innermost;
  sample.n_values = is_sampled(calls) ? 1 : 2;
  sample.values = values + is_sampled(calls);
  sample.n_tags = node->thread != XH_NONE;
  sample.tags = &tags;
  PUT_ONE(self, samples, &sample);
}

static bool put_samples(exporter *self) {
  const profile *calls = self->calls;
  XH_EACH (xh_node, node, calls->nodes)
    if (!XH_EXTEND(self->path, (size_t)node->depth + 1))
      return false;
  xh_walk walk;
  xh_walk_init(&walk, calls->host, calls->nodes, XH_WALK_BY_SUM);
  uint32_t thread = XH_NONE;
  for (const xh_node *node;
       !self->failed && !(calls->out->flags & XH_OUTPUT_BROKEN) && (node = xh_walk_next(&walk));
       thread = node->thread) {
    if (node->thread != thread)
      enter_thread(self, node->thread);
    put_sample(self, node);
  }
  return xh_walk_deinit(&walk);
}

bool write_pprof(const profile *calls) {
  exporter self = {.calls = calls,
                   .thread_tag = PPROF__TAG__INIT,
                   .shows_process = xh_thread_ids_repeat(calls->host)};
  if (deflateInit2(&self.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    return false;
  xh_buffer_init(&self.text);
  put_header(&self);
  bool ok = put_samples(&self);
  compress_bytes(&self, NULL, 0, Z_FINISH);
  deflateEnd(&self.gzip);
  xh_buffer_deinit(&self.text);
  xh_map_deinit(&self.function_numbers);
  free(self.packed.items);
  free(self.path.items);
  return ok && !self.failed;
}
