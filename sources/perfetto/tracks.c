#include "tracks.h"

// The ids that are made up lie above those that Linux gives.
enum { FIRST_MADE_UP_ID = 5000000, DEEPEST_TRACK = 64, MOST_TRACKS = 1 << 24 };

static struct track *track_of(track_table *table, uint64_t uuid) {
  const xh_feed *feed = table->threads->feed;
  uint32_t number = xh_map_number(&table->numbers, uuid);
  struct track added = {.uuid = uuid, .ids = {XH_ANY_ID, XH_ANY_ID}, .thread = XH_NONE};
  if (number == MOST_TRACKS)
    (void)xh_feed_fail(feed, XH_NO_PLACE, "there are over %d tracks", MOST_TRACKS);
  else if (number != XH_NONE && (number < table->tracks.count || XH_PUSH(table->tracks, added)))
    return &table->tracks.items[number];
  else
    (void)xh_feed_out_of_memory(feed);
  return NULL;
}

static bool name_ids(track_table *table, xh_thread_ids ids, const char *name) {
  return !name || !*name || xh_name_thread(table->threads, ids, text_of(name));
}

static bool describe_track(track_table *table, const Perfetto__TrackDescriptor *descriptor) {
  const char *name = descriptor->name          ? descriptor->name
                     : descriptor->static_name ? descriptor->static_name
                                               : descriptor->atrace_name;
  struct track *track = track_of(table, descriptor->uuid);
  if (!track)
    return false;
  track->is_described = true;
  if (descriptor->parent_uuid)
    track->parent = descriptor->parent_uuid;
  if (name && !(track->name = xh_strings_keep(&table->names, name)))
    return xh_feed_no_memory(table->threads->feed);
  if (descriptor->thread) {
    track->ids = (xh_thread_ids){descriptor->thread->pid, descriptor->thread->tid};
    return name_ids(table, track->ids,
                    descriptor->thread->thread_name ? descriptor->thread->thread_name : name);
  }
  if (!descriptor->process)
    return true;
  track->ids = (xh_thread_ids){descriptor->process->pid, XH_ANY_ID};
  return name_ids(table, track->ids,
                  descriptor->process->process_name ? descriptor->process->process_name : name);
}

bool tracks_describe(track_table *table, const Perfetto__TracePacket *packet) {
  const Perfetto__ThreadDescriptor *thread = packet->thread_descriptor;
  const Perfetto__ProcessDescriptor *process = packet->process_descriptor;
  return (!packet->track_descriptor || describe_track(table, packet->track_descriptor)) &&
         (!thread ||
          name_ids(table, (xh_thread_ids){thread->pid, thread->tid}, thread->thread_name)) &&
         (!process ||
          name_ids(table, (xh_thread_ids){process->pid, XH_ANY_ID}, process->process_name));
}

// The process that the track lies under, or 0. False if a track on the way is yet to be described.
static bool find_process(const track_table *table, const struct track *track, int64_t *process) {
  *process = 0;
  for (int depth = 0; track->is_described && depth < DEEPEST_TRACK; depth++) {
    if (track->ids.process != XH_ANY_ID)
      *process = track->ids.process;
    if (track->ids.process != XH_ANY_ID || !track->parent)
      return true;
    uint32_t number = xh_map_find(&table->numbers, track->parent);
    if (number == XH_NONE)
      return false;
    track = &table->tracks.items[number];
  }
  return false;
}

static xh_thread_ids make_up_ids(track_table *table, int64_t process) {
  xh_thread_ids ids = {process, 0};
  do
    ids.thread = FIRST_MADE_UP_ID + ++table->made_up_threads;
  while (xh_thread_is_known(table->threads, ids));
  return ids;
}

static const char *shown_name(const struct track *track) {
  return track->name && *track->name ? track->name : "unnamed track";
}

static uint32_t find_home(track_table *table, const struct track *track, int64_t process) {
  uint64_t key[] = {track->parent, (uint64_t)process, (uintptr_t)shown_name(track)};
  uint32_t family = xh_strings_number(&table->families, key, sizeof key);
  if (family < table->homes.count)
    return table->homes.items[family];
  xh_thread_ids ids = make_up_ids(table, process);
  uint32_t home =
      name_ids(table, ids, shown_name(track)) ? xh_thread_number(table->threads, ids) : XH_NONE;
  if (home == XH_NONE || !((family != XH_NONE && XH_PUSH(table->homes, home)) ||
                           xh_feed_no_memory(table->threads->feed)))
    return XH_NONE;
  table->threads->threads.items[home].is_first_lane = true;
  return home;
}

const struct track *tracks_use(track_table *table, uint64_t uuid) {
  struct track *track = track_of(table, uuid);
  if (!track || track->thread != XH_NONE)
    return track;
  int64_t process;
  track->is_late = !find_process(table, track, &process);
  track->shares_lanes = !track->is_late && track->ids.thread == XH_ANY_ID;
  track->thread =
      track->shares_lanes
          ? find_home(table, track, process)
          : xh_thread_number(table->threads, track->is_late ? make_up_ids(table, 0) : track->ids);
  return track->thread == XH_NONE ? NULL : track;
}

bool tracks_identify_late(track_table *table) {
  XH_EACH (struct track, track, XH_VIEW(table->tracks)) {
    if (!track->is_late)
      continue;
    xh_thread_ids ids = track->ids;
    if (ids.thread == XH_ANY_ID) {
      ids = table->threads->threads.items[track->thread].ids;
      find_process(table, track, &ids.process);
      if (!name_ids(table, ids, shown_name(track)))
        return false;
    }
    table->threads->threads.items[track->thread].ids = ids;
  }
  return true;
}

void tracks_deinit(track_table *table) {
  xh_map_deinit(&table->numbers);
  free(table->tracks.items);
  xh_strings_deinit(&table->names);
  xh_strings_deinit(&table->families);
  free(table->homes.items);
}
