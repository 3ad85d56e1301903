#include "events.h"

typedef Perfetto__TrackEvent__LegacyEvent legacy_event;

// As in Chrome's JSON.
static int32_t phase_of(const Perfetto__TrackEvent *event) {
  static const char by_type[] = "?BEiC";
  if (event->legacy_event && event->legacy_event->has_phase)
    return event->legacy_event->phase;
  return by_type[event->type < strlen(by_type) ? event->type : 0];
}

static const char *name_of(const annotation_reader *context, const Perfetto__TrackEvent *event) {
  uint64_t id = event->name_iid       ? event->name_iid
                : event->legacy_event ? event->legacy_event->name_iid
                                      : 0;
  const char *name = id ? sequence_text(context->sequence, TEXT_NAME, id) : event->name;
  if (id && !name)
    note_unknown_text(context->feed, context->place);
  return name ? name : "";
}

static bool find_function(event_reader *reader, xh_text name, xh_slice_mark *mark) {
  const xh_feed *feed = reader->annotations.feed;
  if (mark->kind == XH_SLICE_INSTANT || (mark->kind == XH_SLICE_END && !name.size))
    return true;
  uint32_t number = xh_strings_number(&reader->names, name.bytes, name.size);
  uint64_t key = xh_pair_key(reader->facts.ordinal, number);
  mark->function = xh_map_find(&reader->functions, key);
  if (mark->function != XH_NONE)
    return true;
  mark->function = xh_slice_function(feed, name.bytes, reader->facts.ordinal);
  return (number != XH_NONE && xh_map_put(&reader->functions, key, mark->function)) ||
         xh_feed_no_memory(feed);
}

// Sets `*track` only if the event is on one.
static uint32_t find_thread(event_reader *reader, const Perfetto__TrackEvent *event,
                            const struct track **track) {
  const struct sequence *sequence = reader->annotations.sequence;
  const legacy_event *legacy = event->legacy_event;
  uint64_t uuid = event->has_track_uuid ? event->track_uuid : sequence->default_track;
  xh_thread_ids ids = sequence->thread;
  bool is_overridden = legacy && (legacy->has_pid_override || legacy->has_tid_override);
  bool is_on_track = uuid || event->has_track_uuid || !sequence->has_thread;
  if (is_on_track && !(*track = tracks_use(&reader->tracks, uuid)))
    return XH_NONE;
  if (is_on_track && !is_overridden)
    return (*track)->thread;
  if (is_on_track && (*track)->ids.thread != XH_ANY_ID)
    ids = (*track)->ids;
  *track = NULL;
  if (is_overridden) {
    ids.process = legacy->has_pid_override ? legacy->pid_override : ids.process;
    ids.thread = legacy->has_tid_override ? legacy->tid_override : ids.process;
  }
  return xh_thread_number(reader->tracks.threads, ids);
}

static uint64_t hash_of(const char *text) { return text ? xh_hash_bytes(text, strlen(text)) : 0; }

static uint64_t async_key(const event_reader *reader, const Perfetto__TrackEvent *event,
                          const xh_slice_mark *mark) {
  const legacy_event *legacy = event->legacy_event;
  const char *category =
      event->n_category_iids
          ? sequence_text(reader->annotations.sequence, TEXT_CATEGORY, event->category_iids[0])
      : event->n_categories ? event->categories[0]
                            : NULL;
  int64_t process = reader->tracks.threads->threads.items[mark->thread].ids.process;
  uint64_t parts[] = {hash_of(category),
                      hash_of(legacy->id_scope),
                      legacy->unscoped_id | legacy->global_id,
                      legacy->local_id,
                      legacy->has_local_id ? (uint64_t)process : 0,
                      legacy->phase == 'S' || legacy->phase == 'F' ? mark->function : 0};
  return xh_hash_bytes(parts, sizeof parts);
}

static bool find_end(const xh_feed *feed, const legacy_event *legacy, xh_slice_mark *mark) {
  int64_t duration;
  // Chrome writes -1 for a call that is still running.
  if (legacy->duration_us < 0)
    return true;
  return (!__builtin_mul_overflow(legacy->duration_us, 1000, &duration) &&
          !__builtin_add_overflow(mark->time, duration, &mark->end)) ||
         xh_feed_refuse(feed, mark->place, "the event ends too late for 63 bits of nanoseconds");
}

static bool add(event_reader *reader, const Perfetto__TrackEvent *event, const struct track *track,
                xh_slice_mark *mark) {
  int32_t phase = phase_of(event);
  reader->call_events += mark->kind != XH_SLICE_INSTANT;
  if (xh_is_async_phase(phase))
    return xh_slices_add_async(reader->slices, mark, async_key(reader, event, mark),
                               track && track->shares_lanes ? XH_SLICE_APART : XH_SLICE_SPAN);
  if (!track || !track->shares_lanes || mark->kind == XH_SLICE_INSTANT)
    return xh_slices_add(reader->slices, mark);
  if (mark->kind != XH_SLICE_WHOLE)
    return xh_slices_add_async(reader->slices, mark, track->uuid, XH_SLICE_APART);
  xh_slice_mark end = {.time = mark->end,
                       .end = XH_NEVER,
                       .place = mark->place,
                       .function = mark->function,
                       .thread = mark->thread,
                       .kind = XH_SLICE_END};
  mark->kind = XH_SLICE_BEGIN;
  mark->end = XH_NEVER;
  return xh_slices_add_async(reader->slices, mark, track->uuid, XH_SLICE_APART) &&
         (end.time == XH_NEVER ||
          xh_slices_add_async(reader->slices, &end, track->uuid, XH_SLICE_APART));
}

bool events_take(event_reader *reader, const struct sequence *sequence,
                 const Perfetto__TrackEvent *event, int64_t time, uint64_t place) {
  int32_t phase = phase_of(event);
  uint32_t kind = xh_slice_kind_of_phase(phase);
  if (kind == XH_NONE) {
    reader->omitted[phase == 'C' ? OMITTED_COUNTER : OMITTED_EVENT]++;
    return true;
  }
  reader->omitted[OMITTED_FIELDS] += event->base.n_unknown_fields > 0;
  reader->annotations.sequence = sequence;
  reader->annotations.place = place;
  xh_slice_facts_clear(&reader->facts);
  const struct track *track = NULL;
  uint32_t thread = find_thread(reader, event, &track);
  xh_text name = text_of(name_of(&reader->annotations, event));
  xh_slice_mark mark = {.time = time,
                        .end = XH_NEVER,
                        .place = place,
                        .thread = thread & 0xffffff,
                        .kind = kind & 0xf};
  return thread != XH_NONE && annotations_read(&reader->annotations, event) &&
         (kind != XH_SLICE_WHOLE ||
          find_end(reader->annotations.feed, event->legacy_event, &mark)) &&
         find_function(reader, name, &mark) &&
         xh_slice_facts_attach(&reader->facts, reader->slices, name, &mark) &&
         add(reader, event, track, &mark);
}

void events_deinit(event_reader *reader) {
  xh_slices_destroy(reader->slices);
  tracks_deinit(&reader->tracks);
  xh_slice_facts_deinit(&reader->facts);
  xh_strings_deinit(&reader->names);
  xh_map_deinit(&reader->functions);
}
