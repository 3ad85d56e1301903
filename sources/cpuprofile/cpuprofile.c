/* The .cpuprofile files of Node, Deno and Chrome's developer tools. */
#include <xhost/formats/v8_profile.h>

typedef struct cpuprofile_source {
  xh_thread_table threads;
  xh_node_samples set;
  xh_v8_profile profile;
  bool is_parsed;
} cpuprofile_source;

static int32_t cpuprofile_probe(const xh_probe *probe) {
  if (probe->flags & XH_PROBE_DIRECTORY)
    return XH_PROBE_NO;
  const char *text = (const char *)probe->head + xh_byte_order_mark(probe->head, probe->head_size);
  if (text[strspn(text, " \t\r\n")] != '{' || strstr(text, "\"traceEvents\""))
    return XH_PROBE_NO;
  if (strstr(text, "\"nodes\"") && strstr(text, "\"callFrame\""))
    return XH_PROBE_SURE;
  // A writer other than V8 may put the long lists first.
  return strstr(text, "\"timeDeltas\"") || strstr(text, "\"callFrame\"") ||
                 (strstr(text, "\"startTime\"") && strstr(text, "\"samples\""))
             ? XH_PROBE_MAYBE
             : XH_PROBE_NO;
}

static int32_t cpuprofile_open(void *state, const xh_feed *feed, xh_format *format) {
  cpuprofile_source *source = state;
  format->contents = XH_INPUT_SAMPLES;
  format->flags = XH_FORMAT_NAMED_FRAMES;
  format->frequency = 1000000000;
  format->place_unit = XH_PLACE_OFFSET;
  source->threads.feed = feed;
  source->set.threads = &source->threads;
  source->profile =
      (xh_v8_profile){.set = &source->set,
                      .thread = xh_thread_number(&source->threads, (xh_thread_ids){0}),
                      .metric = xh_add_v8_metric(feed)};
  return source->profile.thread == XH_NONE ? XH_FAILED : XH_OK;
}

static bool parse(cpuprofile_source *source, const xh_feed *feed) {
  const xh_v8_profile *profile = &source->profile;
  source->is_parsed = true;
  if (!xh_v8_profile_read(&source->profile))
    return false;
  if (!xh_stash_size(&profile->nodes) || !xh_stash_size(&profile->deltas))
    return xh_feed_refuse(feed, XH_NO_PLACE,
                          "the profile has no \"%s\"; is it cut short, or is it a heap profile?",
                          xh_stash_size(&profile->nodes) ? "timeDeltas" : "samples");
  return xh_v8_profile_finish(&source->profile);
}

static int32_t cpuprofile_read(void *state, const xh_feed *feed) {
  cpuprofile_source *source = state;
  return source->is_parsed || parse(source, feed) ? xh_pass_on_node_samples(&source->set)
                                                  : XH_FAILED;
}

static void cpuprofile_close(void *state) {
  cpuprofile_source *source = state;
  xh_v8_profile_deinit(&source->profile);
  xh_node_samples_deinit(&source->set);
  xh_thread_table_deinit(&source->threads);
}

static const xh_source descriptor = {
    .head =
        XH_SOURCE_HEAD("cpuprofile", cpuprofile_source, "The .cpuprofile files of Node and Chrome"),
    .probe = cpuprofile_probe,
    .open = cpuprofile_open,
    .read = cpuprofile_read,
    .close = cpuprofile_close,
};

XH_EXPORT(descriptor)
