#include "document.h"

#include <inttypes.h>
#include <xhost/kit/unit_names.h>

enum { MOST_FRAMES = 1 << 22, MOST_PROFILES = 1 << 20 };

static void take_text(document *file, json_reader *reader, const char *what, const char **text) {
  if (json_expect(reader, JSON_TEXT, what) &&
      !(*text = xh_strings_keep(&file->texts, json_text(reader))))
    json_no_memory(reader);
}

static int64_t take_integer(json_reader *reader, const char *what) {
  return json_expect(reader, JSON_NUMBER, what) ? strtoll(json_text(reader), NULL, 10) : 0;
}

static void read_frame(document *file, json_reader *reader) {
  enum { NAME, PATH, LINE };
  static const char *const keys[] = {"name", "file", "line", NULL};
  listed_frame frame = {0};
  json_expect(reader, JSON_OBJECT, "a frame");
  for (size_t key; json_next_member(reader, keys, &key);) {
    if (key == LINE) {
      int64_t line = take_integer(reader, "a frame's line");
      frame.line = line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
    } else {
      take_text(file, reader, "a frame's name or file", key == NAME ? &frame.name : &frame.file);
    }
  }
  frame.name = frame.name && *frame.name ? frame.name : "[unknown]";
  frame.file = frame.file && *frame.file ? frame.file : NULL;
  if (file->frames.count == MOST_FRAMES)
    json_refuse(reader, "it has over %d frames", MOST_FRAMES);
  else if (!XH_PUSH(file->frames, frame))
    json_no_memory(reader);
}

static void take_list(json_reader *reader, const char *what, stretch *list) {
  json_expect(reader, JSON_LIST, what);
  list->start = reader->last.offset;
  json_skip(reader);
  list->end = reader->last.offset + 1;
}

static void check_profile(json_reader *reader, profile *added, const char *type, const char *unit) {
  added->is_evented = strcmp(type, "evented") == 0;
  added->scale = xh_usual_unit(unit, &added->unit);
  if (!added->is_evented && strcmp(type, "sampled") != 0)
    json_refuse(reader, "the type of the profile that ends here is neither evented nor sampled");
  if (added->unit == unit)
    json_refuse(reader, "'%.60s' is no unit of speedscope's", unit);
  if (added->is_evented ? !added->events.end : !added->samples.end || !added->weights.end)
    json_refuse(reader, "the profile that ends here lacks its %s",
                added->is_evented ? "events" : "samples or weights");
}

static void read_profile(document *file, json_reader *reader) {
  enum { TYPE, UNIT, NAME, START, EVENTS, SAMPLES, WEIGHTS, PROCESS, THREAD };
  static const char *const keys[] = {"type",    "unit",    "name", "startValue", "events",
                                     "samples", "weights", "pid",  "tid",        NULL};
  profile added = {.thread_id = (int64_t)file->profiles.count + 1};
  const char *type = "", *unit = "none";
  const char **const texts[] = {&type, &unit, &added.name};
  stretch *const lists[] = {&added.events, &added.samples, &added.weights};
  json_expect(reader, JSON_OBJECT, "a profile");
  for (size_t key; json_next_member(reader, keys, &key);) {
    added.has_ids |= key == THREAD;
    if (key <= NAME)
      take_text(file, reader, keys[key], texts[key]);
    else if (key == START)
      json_real(reader, keys[key], &added.start);
    else if (key <= WEIGHTS)
      take_list(reader, keys[key], lists[key - EVENTS]);
    else
      *(key == PROCESS ? &added.process_id : &added.thread_id) = take_integer(reader, keys[key]);
  }
  if (!reader->has_failed)
    check_profile(reader, &added, type, unit);
  if (file->profiles.count == MOST_PROFILES)
    json_refuse(reader, "it has over %d profiles", MOST_PROFILES);
  else if (!XH_PUSH(file->profiles, added))
    json_no_memory(reader);
}

static void read_shared(document *file, json_reader *reader) {
  static const char *const keys[] = {"frames", NULL};
  json_expect(reader, JSON_OBJECT, "shared");
  for (size_t key; json_next_member(reader, keys, &key);)
    for (json_expect(reader, JSON_LIST, "frames"); json_has_more(reader);)
      read_frame(file, reader);
}

static void read_metric(document *file, json_reader *reader) {
  static const char *const keys[] = {"name", "unit", "sums", NULL};
  const char **const texts[] = {&file->metric_name, &file->metric_unit, &file->metric_sums};
  for (size_t key; json_next_member(reader, keys, &key);)
    take_text(file, reader, keys[key], texts[key]);
}

static void read_top(document *file, json_reader *reader) {
  enum { SHARED, PROFILES, EXPORTER, METRIC };
  static const char *const keys[] = {"shared", "profiles", "exporter", "metric", NULL};
  json_next(reader);
  json_expect(reader, JSON_OBJECT, "the file");
  for (size_t key; json_next_member(reader, keys, &key);) {
    if (key == SHARED)
      read_shared(file, reader);
    else if (key == PROFILES)
      for (json_expect(reader, JSON_LIST, "profiles"); json_has_more(reader);)
        read_profile(file, reader);
    else if (key == EXPORTER)
      take_text(file, reader, keys[key], &file->exporter);
    else if (reader->last.kind == JSON_OBJECT)
      read_metric(file, reader);
    else
      json_skip(reader);
  }
  if (file->profiles.count == 0)
    json_refuse(reader, "it has no profiles");
}

static int by_name_and_file(const void *left_item, const void *right_item) {
  const listed_frame *left = *(listed_frame *const *)left_item;
  const listed_frame *right = *(listed_frame *const *)right_item;
  int order = strcmp(left->name, right->name);
  return order ? order : strcmp(left->file ? left->file : "", right->file ? right->file : "");
}

// Each file's __init__ is a function of its own, but the lines of one function are not.
static bool number_namesakes(document *file) {
  XH_VECTOR(listed_frame *) sorted = {0};
  if (!XH_RESERVE(sorted, file->frames.count))
    return false;
  for (; sorted.count < file->frames.count; sorted.count++)
    sorted.items[sorted.count] = &file->frames.items[sorted.count];
  XH_SORT(sorted, by_name_and_file);
  for (size_t i = 1; i < sorted.count; i++) {
    listed_frame *frame = sorted.items[i], *before = sorted.items[i - 1];
    if (frame->name == before->name) // equal texts are kept once
      frame->ordinal = before->ordinal + (frame->file != before->file);
  }
  free(sorted.items);
  return true;
}

bool document_read(document *file, const xh_feed *feed) {
  json_reader reader = {0};
  json_begin(&reader, feed, (stretch){0, UINT64_MAX});
  read_top(file, &reader);
  bool ok = json_finish(&reader) && (number_namesakes(file) || xh_feed_no_memory(feed));
  json_deinit(&reader);
  return ok;
}

const xh_frame *document_frame(document *file, json_reader *reader) {
  const xh_feed *feed = reader->parser.feed;
  uint64_t index;
  if (!json_whole(reader, "a frame's index", &index))
    return NULL;
  if (index >= file->frames.count) {
    json_refuse(reader, "it names frame %" PRIu64 ", but lists only %zu", index,
                file->frames.count);
    return NULL;
  }
  listed_frame *listed = &file->frames.items[index];
  if (!listed->frame.function) {
    xh_function named = {.size = sizeof named, .ordinal = listed->ordinal, .symbol = listed->name};
    xh_source_line line = {.size = sizeof line, .line = listed->line, .file = listed->file};
    listed->frame = (xh_frame){.function = feed->named_function(feed, &named, &line),
                               .line = listed->line,
                               .file = listed->file ? feed->keep_text(feed, listed->file) : NULL};
  }
  reader->has_failed |= !listed->frame.function;
  return reader->has_failed ? NULL : &listed->frame;
}

void document_deinit(document *file) {
  xh_strings_deinit(&file->texts);
  free(file->frames.items);
  free(file->profiles.items);
}
