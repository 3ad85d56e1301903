#include "samples.h"

// "stackFrames" is the first tree of nodes, and each profile has one after it.
enum { FRAME_TREE = 0, MOST_PROFILES = 4096 };

// The host has metrics of its own under two names.
static const char *metric_name(const char *sample_name) {
  bool is_taken = strcmp(sample_name, "samples") == 0 || strcmp(sample_name, "time") == 0 ||
                  strcmp(sample_name, "wall") == 0;
  return *sample_name && !is_taken ? sample_name : "weight";
}

bool samples_open(sample_reader *reader, const xh_feed *feed, xh_format *format) {
  const struct survey *survey = &reader->survey;
  format->contents = XH_INPUT_SAMPLES;
  format->flags = XH_FORMAT_NAMED_FRAMES | (survey->has_cpus ? XH_FORMAT_CPUS : 0);
  if (survey->has_profile)
    reader->profile_metric = xh_add_v8_metric(feed);
  XH_EACH (xh_text, name, XH_VIEW(survey->sample_names.texts)) {
    xh_metric metric = {
        .size = sizeof metric, .name = metric_name(name->bytes), .unit = XH_UNIT_COUNT};
    if (!XH_PUSH(reader->metrics, feed->add_metric(feed, &metric)))
      return xh_feed_no_memory(feed);
  }
  return true;
}

static bool take_frame(xh_node_samples *set, const members *found) {
  uint32_t node = xh_node_of(set, FRAME_TREE, (uint64_t)found->numbers[MEMBER_ID]),
           parent = XH_NONE;
  if (node == XH_NONE ||
      (has(found, MEMBER_PARENT) &&
       (parent = xh_node_of(set, FRAME_TREE, (uint64_t)found->numbers[MEMBER_PARENT])) == XH_NONE))
    return false;
  set->nodes.items[node].parent = parent;
  return xh_define_node(set, node, &(xh_node_function){.name = found->named.name});
}

static bool take_sample(sample_reader *reader, members *found) {
  const xh_feed *feed = found->names.feed;
  xh_text name = found->named.name;
  uint32_t metric = xh_strings_find(&reader->survey.sample_names, name.bytes, name.size);
  int64_t weight = number_or(found, MEMBER_WEIGHT, 1), cpu = number_or(found, MEMBER_CPU, -1);
  if (!members_check(found))
    return false;
  if (weight < 0 || found->numbers[MEMBER_TIME] < 0)
    return xh_feed_refuse(feed, found->place, "the sample's \"%s\" is no number from 0 up",
                          weight < 0 ? "weight" : "ts");
  if (metric == XH_NONE)
    return xh_feed_refuse(feed, found->place, "the file changed while it was read");
  xh_node_sample sample = {
      .time = (uint64_t)found->numbers[MEMBER_TIME],
      .weight = (uint64_t)weight,
      .place = found->place,
      .node = xh_node_of(&reader->set, FRAME_TREE, (uint64_t)found->numbers[MEMBER_FRAME]),
      .thread = xh_thread_number(&found->threads, members_ids(found)),
      .metric = reader->metrics.items[metric],
      .cpu = cpu < 0 ? XH_NONE : (uint32_t)cpu};
  return sample.node != XH_NONE && sample.thread != XH_NONE &&
         xh_add_node_sample(&reader->set, &sample);
}

// The chunks of a profile have its id, but come from the thread that samples.
static xh_v8_profile *find_profile(sample_reader *reader, members *found) {
  const xh_feed *feed = found->names.feed;
  bool is_whole = XH_TEXT_IS(found->named.name, "CpuProfile");
  int64_t key[] = {members_ids(found).process,
                   number_or(found, MEMBER_ID, number_or(found, MEMBER_LOCAL_ID, 0)),
                   is_whole ? (int64_t)found->place : 0};
  uint32_t number = xh_strings_number(&reader->profile_keys, key, sizeof key);
  if (number == MOST_PROFILES) {
    (void)xh_feed_fail(feed, found->place, "the trace has over %d CPU profiles", MOST_PROFILES);
    return NULL;
  }
  if (number == XH_NONE || !XH_EXTEND(reader->profiles, (size_t)number + 1)) {
    (void)xh_feed_out_of_memory(feed);
    return NULL;
  }
  xh_v8_profile *profile = &reader->profiles.items[number];
  if (!profile->set || XH_TEXT_IS(found->named.name, "Profile"))
    profile->thread = xh_thread_number(&found->threads, members_ids(found));
  profile->set = &reader->set;
  profile->tree = FRAME_TREE + 1 + number;
  profile->metric = reader->profile_metric;
  return profile->thread == XH_NONE ? NULL : profile;
}

static bool take_profile(sample_reader *reader, members *found) {
  xh_v8_profile *profile = find_profile(reader, found);
  xh_text packed = xh_value_list_packed(&members_facts(found)->values);
  if (!profile || !(packed.bytes || xh_feed_no_memory(found->names.feed)))
    return false;
  for (xh_value value; xh_unpack_value(&packed, &value);)
    if (value.type == XH_VALUE_JSON && value.name && strcmp(value.name, "data") == 0)
      return xh_v8_profile_take(profile, (xh_text){value.text, strlen(value.text)}, found->place);
  return true;
}

bool samples_take(sample_reader *reader, item_kind kind, members *found) {
  return kind == ITEM_FRAME    ? take_frame(&reader->set, found)
         : kind == ITEM_SAMPLE ? take_sample(reader, found)
                               : take_profile(reader, found);
}

bool samples_finish(sample_reader *reader) {
  for (size_t i = 0; i < reader->profiles.count; i++) {
    if (!xh_v8_profile_finish(&reader->profiles.items[i]))
      return false;
    xh_v8_profile_deinit(&reader->profiles.items[i]);
  }
  return true;
}

void samples_deinit(sample_reader *reader) {
  for (size_t i = 0; i < reader->profiles.count; i++)
    xh_v8_profile_deinit(&reader->profiles.items[i]);
  free(reader->profiles.items);
  free(reader->metrics.items);
  xh_strings_deinit(&reader->profile_keys);
  xh_strings_deinit(&reader->survey.sample_names);
  xh_node_samples_deinit(&reader->set);
}
