// A sampled profile: a list of stacks, and a list of their weights.
#include "reading.h"

#include <xhost/kit/code_places.h>

enum { MOST_FRAMES = 1 << 20, BATCH_FRAMES = 1 << 15 };

// The file lists them outermost first.
static bool read_stack(profile_reading *reading) {
  json_reader *reader = &reading->items;
  reading->frames.count = 0;
  for (json_expect(reader, JSON_LIST, "a sample"); json_has_more(reader);) {
    const xh_frame *frame = document_frame(&reading->file, reader);
    if (reading->frames.count == MOST_FRAMES)
      json_refuse(reader, "a stack has over %d frames", MOST_FRAMES);
    else if (frame && !XH_PUSH(reading->frames, *frame))
      json_no_memory(reader);
  }
  xh_frame *frames = reading->frames.items;
  for (size_t low = 0, high = reading->frames.count; low + 1 < high; low++) {
    xh_frame swapped = frames[low];
    frames[low] = frames[--high];
    frames[high] = swapped;
  }
  if (!reading->frames.count &&
      !XH_PUSH(reading->frames,
               (xh_frame){.function = xh_nameless_function(reader->parser.feed, 0, NULL)}))
    json_no_memory(reader);
  return !reader->has_failed;
}

static bool read_weight(profile_reading *reading, uint64_t *amount) {
  json_reader *reader = &reading->weights;
  long double weight;
  if (!json_has_more(reader))
    return json_refuse(reader, "the profile has fewer weights than samples");
  if (!json_real(reader, "a weight", &weight) ||
      !json_amount(reader, "a weight", weight, reading->current->scale, amount))
    return false;
  reading->has_rounded |= reading->current->scale == 1 && (long double)*amount != weight;
  return true;
}

int32_t pass_samples(profile_reading *reading) {
  const xh_feed *feed = reading->items.parser.feed;
  bool weighs_counts = strcmp(reading->current->unit, XH_UNIT_COUNT) == 0;
  for (size_t frames = 0; frames < BATCH_FRAMES; frames += reading->frames.count) {
    if (!json_has_more(&reading->items)) {
      if (!reading->items.has_failed && json_has_more(&reading->weights))
        json_refuse(&reading->weights, "the profile has more weights than samples");
      return reading->items.has_failed || reading->weights.has_failed ? XH_FAILED : XH_DONE;
    }
    xh_weight weight = {.metric = reading->metric};
    if (!read_stack(reading) || !read_weight(reading, &weight.amount))
      return XH_FAILED;
    xh_sample sample = {.thread = reading->thread,
                        .count = weighs_counts ? weight.amount : 1,
                        .weights = xh_array_of(&weight, reading->metric != XH_NONE, sizeof weight),
                        .frames = XH_VIEW(reading->frames)};
    if (weight.amount)
      feed->add_samples(feed, xh_array_of(&sample, 1, sizeof sample));
  }
  return XH_OK;
}
