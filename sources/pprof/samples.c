#include "samples.h"

#include <inttypes.h>
#include <xhost/formats/pprof.h>
#include <xhost/kit/units.h>

enum { MOST_FRAMES = 1 << 20, MOST_CHUNK_FRAMES = 1 << 22 };

// One sample on its way.
typedef struct decoding {
  sample_decoder *decoder;
  const sample_context *context;
  const xh_feed *feed;
  const Pprof__Sample *message;
  uint64_t offset;
  xh_sample sample;
} decoding;

static bool take_values(decoding *self) {
  const measure_list *measures = &self->context->measures;
  const uint64_t *values = self->message->values;
  if (self->message->n_values != measures->columns.count)
    return xh_feed_refuse(self->feed, self->offset, "a sample has %zu values for %zu sample types",
                          self->message->n_values, measures->columns.count);
  self->decoder->weights.count = 0;
  for (size_t i = 0; i < measures->columns.count; i++) {
    const column *own = &measures->columns.items[i];
    if (values[i] > INT64_MAX && (own->is_wanted || i == measures->count_column))
      return xh_feed_refuse(self->feed, self->offset,
                            "a sample's %.100s is negative, as in a difference of profiles; give "
                            "the two profiles to `xhost diff`",
                            own->name);
    xh_weight weight = {xh_multiply_saturating(values[i], own->scale), own->metric, 0};
    if (own->is_wanted && values[i] && !XH_PUSH(self->decoder->weights, weight))
      return xh_feed_no_memory(self->feed);
  }
  self->sample.count = measures->count_column == XH_NONE ? 1 : values[measures->count_column];
  self->sample.weights = XH_VIEW(self->decoder->weights);
  return true;
}

// The first loop turns ids into indexes, and sends for the frames that the second copies.
static bool take_locations(decoding *self) {
  const location_frames *known = &self->context->locations;
  sample_decoder *decoder = self->decoder;
  size_t count = decoder->frames.count = 0;
  for (size_t i = 0; i < self->message->n_locations; i++) {
    uint64_t id = self->message->locations[i];
    uint32_t index = location_index(&self->context->tables, id);
    if (index == XH_NONE)
      return xh_feed_refuse(self->feed, self->offset,
                            "a sample names location %" PRIu64 ", which the profile lacks", id);
    const uint32_t *first = &known->first_frames.items[index];
    if (count + (first[1] - first[0]) > MOST_FRAMES)
      return xh_feed_refuse(self->feed, self->offset, "a stack has over %d frames", MOST_FRAMES);
    __builtin_prefetch(&known->frames.items[*first]);
    self->message->locations[i] = index;
    count += first[1] - first[0];
  }
  if (!XH_RESERVE(decoder->frames, count))
    return xh_feed_no_memory(self->feed);
  for (size_t i = 0; i < self->message->n_locations; i++) {
    const uint32_t *first = &known->first_frames.items[self->message->locations[i]];
    for (uint32_t frame = first[0]; frame < first[1]; frame++)
      decoder->frames.items[decoder->frames.count++] = known->frames.items[frame];
  }
  if (!decoder->frames.count &&
      !XH_PUSH(decoder->frames, (xh_frame){.function = self->context->no_stack}))
    return xh_feed_no_memory(self->feed);
  self->sample.frames = XH_VIEW(decoder->frames);
  return true;
}

// A label that is no id is a thread's name in some other program's files, and only a value here.
static bool take_thread(decoding *self, uint64_t string) {
  uint32_t thread = xh_map_find(&self->decoder->threads, string);
  if (thread == XH_NONE) {
    const char *label = string_at(&self->context->tables, string);
    char *end;
    self->feed->take_turn(self->feed); // so that threads are numbered alike for every --jobs
    int64_t process_id = 0, thread_id = strtoll(label, &end, 10);
    if (*end == ':') {
      process_id = thread_id;
      thread_id = strtoll(end + 1, &end, 10);
    }
    thread = self->feed->thread(self->feed, *end ? 0 : process_id, *end ? 0 : thread_id);
    if (!xh_map_put(&self->decoder->threads, string, thread))
      return false;
  }
  self->sample.thread = thread;
  return true;
}

static bool take_tags(decoding *self) {
  const profile_tables *tables = &self->context->tables;
  uint64_t thread_label = 0; // the empty string
  self->decoder->values.count = 0;
  for (size_t i = 0; i < self->message->n_tags; i++) {
    const Pprof__Tag *tag = self->message->tags[i];
    if (!has_string(tables, tag->key) || !has_string(tables, tag->text))
      return xh_feed_refuse(self->feed, self->offset,
                            "a sample's label names a string that the profile lacks");
    xh_value value = {.whole = tag->number,
                      .type = tag->text ? XH_VALUE_TEXT : XH_VALUE_SIGNED,
                      .name = string_at(tables, tag->key),
                      .text = tag->text ? string_at(tables, tag->text) : NULL};
    if (strcmp(value.name, XH_PPROF_THREAD_LABEL) == 0)
      thread_label = tag->text;
    if (self->feed->wanted & XH_FEED_VALUES && !XH_PUSH(self->decoder->values, value))
      return xh_feed_no_memory(self->feed);
  }
  self->sample.values = XH_VIEW(self->decoder->values);
  return take_thread(self, thread_label) || xh_feed_no_memory(self->feed);
}

static bool unpack(decoding *self, xh_text bytes) {
  xh_message_pool *pool = &self->decoder->pool;
  xh_pool_clear(pool);
  if ((self->message = xh_pool_unpack(pool, &pprof__sample__descriptor, bytes)))
    return true;
  return pool->is_exhausted ? xh_feed_no_memory(self->feed)
                            : xh_feed_refuse(self->feed, self->offset, "a sample is damaged");
}

bool samples_decode(sample_decoder *decoder, const sample_context *context, const xh_feed *feed) {
  decoding self = {.decoder = decoder, .context = context, .feed = feed};
  uint64_t unwanted = 0;
  size_t frame_count = 0;
  xh_text rest = decoder->part.fields;
  for (field next; split_field(&rest, &next) == SPLIT_WHOLE;) {
    if (next.number != FIELD_SAMPLE)
      continue;
    self.offset = offset_of(&decoder->part, &next);
    self.sample = (xh_sample){0};
    if (!unpack(&self, next.contents) || !take_values(&self))
      return false;
    if (self.sample.weights.count == 0) {
      xh_add_to(&unwanted, self.sample.count);
      continue;
    }
    if (!take_locations(&self) || !take_tags(&self))
      return false;
    // A few bytes can name a location with any number of lines.
    if ((frame_count += self.sample.frames.count) > MOST_CHUNK_FRAMES)
      return xh_feed_refuse(feed, self.offset, "neighbouring samples have over %d frames",
                            MOST_CHUNK_FRAMES);
    feed->add_samples(feed, xh_array_of(&self.sample, 1, sizeof self.sample));
  }
  feed->add_counts(feed, 0, unwanted);
  return true;
}

void sample_decoder_deinit(sample_decoder *decoder) {
  free(decoder->part.buffer);
  xh_pool_deinit(&decoder->pool);
  xh_map_deinit(&decoder->threads);
  free(decoder->frames.items);
  free(decoder->weights.items);
  free(decoder->values.items);
}
