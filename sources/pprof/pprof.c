// The source for pprof's profiles. `open` reads the tables, `read` hands each worker a chunk of the
// file, and `decode` passes on the samples in it.
#include "samples.h"

#include <inttypes.h>
#include <stdio.h>
#include <xhost/kit/code_places.h>

enum { MOST_COMMENTS = 20, TELLING_FIELDS = 16 };

typedef struct pprof_source {
  sample_context context;
  uint64_t offset;
} pprof_source;

static bool is_measure(xh_text bytes) {
  for (field next; split_field(&bytes, &next) == SPLIT_WHOLE;)
    if (next.number > 2 || next.has_length)
      return false;
  return bytes.size == 0;
}

static bool fits_profile(const field *next) {
  if (next->number == FIELD_MEASURE || next->number == FIELD_PERIOD_MEASURE)
    return next->has_length && is_measure(next->contents);
  return next->number == FIELD_COMMENT ||
         (next->number <= LAST_FIELD && next->has_length == (next->number <= FIELD_STRING));
}

// The format has no signature, but few other bytes pass for a series of its fields.
static int32_t pprof_probe(const xh_probe *probe) {
  xh_text bytes = {(const char *)probe->head, probe->head_size};
  size_t measures = 0, others = 0;
  for (field next; split_field(&bytes, &next) == SPLIT_WHOLE && fits_profile(&next);) {
    measures += next.number == FIELD_MEASURE && next.contents.size;
    others += next.number != FIELD_MEASURE;
  }
  if (measures && others)
    return others >= TELLING_FIELDS || bytes.size == 0 ? XH_PROBE_SURE : XH_PROBE_MAYBE;
  return others >= TELLING_FIELDS ? XH_PROBE_MAYBE / 5 : XH_PROBE_NO;
}

static void add_facts(const profile_tables *tables, const xh_feed *feed) {
  const Pprof__Profile *profile = tables->profile;
  if (profile->duration_nanoseconds)
    xh_feed_fact(feed, "duration-ns", "%" PRIu64, profile->duration_nanoseconds);
  for (size_t i = 0; i < profile->n_comments && i < MOST_COMMENTS; i++) {
    char key[sizeof "comment-00"];
    snprintf(key, sizeof key, "comment-%zu", i + 1);
    feed->fact(feed, key, string_at(tables, profile->comments[i]));
  }
}

static int32_t pprof_open(void *state, const xh_feed *feed, xh_format *format) {
  sample_context *context = &((pprof_source *)state)->context;
  format->contents = XH_INPUT_SAMPLES;
  format->flags = XH_FORMAT_NAMED_FRAMES | XH_FORMAT_NO_TIMES | XH_FORMAT_LABELS;
  if (!tables_read(&context->tables, feed) ||
      !measures_declare(&context->measures, &context->tables, feed))
    return XH_FAILED;
  add_facts(&context->tables, feed);
  return XH_OK;
}

static bool prepare(sample_context *context, const xh_feed *feed) {
  measures_choose(&context->measures, feed);
  context->no_stack = xh_nameless_function(feed, 0, NULL);
  return locations_resolve(&context->locations, &context->tables, feed);
}

static int32_t pprof_read(void *state, const xh_feed *feed) {
  pprof_source *source = state;
  chunk *part = &((sample_decoder *)feed->worker)->part;
  if ((source->offset == 0 && !prepare(&source->context, feed)) ||
      !chunk_read(part, feed, source->offset))
    return XH_FAILED;
  source->offset += part->fields.size;
  return part->fields.size ? XH_OK : XH_DONE;
}

static int32_t pprof_decode(void *state, const xh_feed *feed) {
  return samples_decode(feed->worker, &((pprof_source *)state)->context, feed) ? XH_OK : XH_FAILED;
}

static void pprof_review(void *state, const xh_feed *feed, const xh_review *review) {
  const measure_list *measures = &((pprof_source *)state)->context.measures;
  for (size_t i = 0; review->is_empty && i < measures->columns.count; i++)
    if (measures->columns.items[i].is_wanted) {
      xh_feed_report(feed, XH_ERROR, XH_NO_PLACE, "no sample has any %.100s%s",
                     measures->columns.items[i].name,
                     measures->columns.count > 1 ? "; --metric chooses another sample type" : "");
      return;
    }
}

static void pprof_close_worker(void *state, void *worker) {
  (void)state;
  sample_decoder_deinit(worker);
}

static void pprof_close(void *state) {
  sample_context *context = &((pprof_source *)state)->context;
  tables_deinit(&context->tables);
  free(context->measures.columns.items);
  free(context->locations.frames.items);
  free(context->locations.first_frames.items);
}

static const xh_source descriptor = {
    .head = XH_SOURCE_HEAD("pprof", pprof_source, "pprof's profiles, as from Go"),
    .probe = pprof_probe,
    .open = pprof_open,
    .read = pprof_read,
    .close = pprof_close,
    .worker_size = sizeof(sample_decoder),
    .decode = pprof_decode,
    .close_worker = pprof_close_worker,
    .review = pprof_review,
};

XH_EXPORT(descriptor)
