#include "survey.h"

enum { MOST_SAMPLE_NAMES = 256 };

struct surveyor {
  struct parser parser;
  struct survey *survey;
  bool stops_at_call;
};

static bool is_lasting_call(item_kind kind, const members *found) {
  return kind == ITEM_ASYNC || (kind == ITEM_CALL && number_or(found, MEMBER_DURATION, 1) != 0);
}

static bool take_sample(struct survey *survey, const members *found) {
  const xh_feed *feed = found->names.feed;
  uint32_t number =
      xh_strings_number(&survey->sample_names, found->named.name.bytes, found->named.name.size);
  survey->has_cpus |= has(found, MEMBER_CPU);
  if (number == MOST_SAMPLE_NAMES)
    return xh_feed_refuse(feed, found->place, "the samples have over %d names", MOST_SAMPLE_NAMES);
  return number != XH_NONE || xh_feed_no_memory(feed);
}

static bool take_item(void *context, section where, members *found) {
  struct surveyor *surveyor = context;
  struct survey *survey = surveyor->survey;
  item_kind kind = kind_of(where, found);
  survey->has_profile |= kind == ITEM_PROFILE;
  survey->has_lasting_call |= is_lasting_call(kind, found);
  return kind == ITEM_SAMPLE ? take_sample(survey, found)
                             : !(surveyor->stops_at_call && survey->has_lasting_call);
}

// Going beyond the head makes the host copy a pipe.
static int64_t read_ahead(xh_json *json, uint64_t offset, void *buffer, size_t size) {
  const xh_probe *probe = json->feed->probe;
  if (offset)
    return json->feed->read_at(json->feed, offset, buffer, size);
  memcpy(buffer, probe->head, probe->head_size);
  return probe->head_size;
}

bool survey_file(struct survey *survey, const xh_feed *feed, bool stops_at_call) {
  struct surveyor *surveyor = calloc(1, sizeof *surveyor);
  if (!surveyor)
    return xh_feed_no_memory(feed);
  surveyor->survey = survey;
  surveyor->stops_at_call = stops_at_call;
  parser_init(&surveyor->parser, feed, (item_taker){.take = take_item, .context = surveyor});
  surveyor->parser.json.read = read_ahead;
  int32_t status;
  while ((status = parser_advance(&surveyor->parser)) == XH_OK)
    continue;
  parser_deinit(&surveyor->parser);
  free(surveyor);
  return status != XH_FAILED || (stops_at_call && survey->has_lasting_call);
}
