// speedscope's JSON. Each call path is opened and closed once, on a made-up time line, so the file
// grows with the number of paths and not with their length. The keys "metric", "caption", "pid",
// "tid" and "count" are xhost's own, and let it read the file back.
#include "flame.h"

#include <inttypes.h>
#include <xhost/views/titles.h>

typedef struct exporter {
  const profile *calls;
  xh_map frame_numbers;
  XH_VECTOR(uint32_t) functions; // by frame number
  XH_VECTOR(uint32_t) open;      // frame numbers
  uint64_t now;
  uint64_t frequency;
  bool has_several_processes;
  bool has_profile;
  bool has_event;
} exporter;

static void begin_event(exporter *self, const char *type, uint32_t frame) {
  xh_output *out = self->calls->out;
  xh_put(out, self->has_event ? ",\n{\"type\":\"" : "\n{\"type\":\"");
  xh_put(out, type);
  xh_put(out, "\",\"frame\":");
  xh_put_unsigned(out, frame);
  xh_put(out, ",\"at\":");
  xh_put_unsigned(out, exported_amount(self->now, self->frequency));
  self->has_event = true;
}

static void close_down_to(exporter *self, size_t depth) {
  while (self->open.count > depth) {
    begin_event(self, "C", self->open.items[--self->open.count]);
    xh_put_char(self->calls->out, '}');
  }
}

static void end_profile(exporter *self) {
  close_down_to(self, 0);
  xh_put(self->calls->out, "],\"endValue\":");
  xh_put_unsigned(self->calls->out, exported_amount(self->now, self->frequency));
  xh_put_char(self->calls->out, '}');
}

static const char *speedscope_unit(const char *unit) {
  return strcmp(unit, XH_UNIT_NANOSECONDS) == 0 || strcmp(unit, XH_UNIT_BYTES) == 0 ? unit : "none";
}

static void begin_profile(exporter *self, uint32_t thread) {
  const profile *calls = self->calls;
  if (self->has_profile) {
    end_profile(self);
    xh_put_char(calls->out, ',');
  }
  xh_buffer name;
  xh_buffer_init(&name);
  const xh_thread *ids = thread == XH_NONE ? NULL : xh_thread_of(calls->host, thread);
  const xh_metric *metric = xh_metric_of(calls->host);
  if (ids)
    xh_put_thread_title(&name.output, ids, self->has_several_processes);
  else
    xh_put(&name.output, calls->title);
  if (is_sampled(calls)) // speedscope shows no other word on what it measures
    xh_printf(&name.output, " [%s]", metric->name);
  xh_put(calls->out, "\n{\"type\":\"evented\",\"name\":");
  xh_put_json(calls->out, xh_buffer_text(&name).bytes);
  if (ids)
    xh_printf(calls->out, ",\"pid\":%" PRId64 ",\"tid\":%" PRId64, ids->process_id, ids->thread_id);
  xh_printf(calls->out, ",\"unit\":\"%s\",\"startValue\":0,\"events\":[",
            speedscope_unit(exported_unit(calls, metric)));
  xh_buffer_deinit(&name);
  self->now = 0;
  self->has_profile = true;
  self->has_event = false;
}

static bool open_frame(exporter *self, const xh_node *node) {
  uint32_t frame = xh_map_number(&self->frame_numbers, node->function);
  close_down_to(self, node->depth);
  if (frame == XH_NONE || !XH_PUSH(self->open, frame) ||
      (frame == self->functions.count && !XH_PUSH(self->functions, node->function)))
    return false;
  begin_event(self, "O", frame);
  xh_put(self->calls->out, ",\"count\":");
  xh_put_unsigned(self->calls->out,
                  is_sampled(self->calls) ? samples_ending_at(node) : node->count);
  xh_put_char(self->calls->out, '}');
  self->now = xh_add_saturating(self->now, node->self);
  return true;
}

static bool put_profiles(exporter *self) {
  xh_walk walk;
  xh_walk_init(&walk, self->calls->host, self->calls->nodes, XH_WALK_BY_SUM);
  bool ok = true;
  uint32_t thread = XH_NONE;
  for (const xh_node *node; ok && (node = xh_walk_next(&walk)); thread = node->thread) {
    if (!self->has_profile || node->thread != thread)
      begin_profile(self, node->thread);
    ok = open_frame(self, node);
  }
  if (!self->has_profile)
    begin_profile(self, XH_NONE);
  end_profile(self);
  return xh_walk_deinit(&walk) && ok;
}

static void put_frames(const exporter *self) {
  const xh_host *host = self->calls->host;
  xh_output *out = self->calls->out;
  for (size_t i = 0; i < self->functions.count; i++) {
    xh_put(out, i ? ",\n{\"name\":" : "\n{\"name\":");
    xh_put_json(out, xh_name_of(host, self->functions.items[i]));
    xh_source_line line = {.size = sizeof line};
    if (xh_symbols(host)->source_line(host, self->functions.items[i], &line) == XH_OK) {
      xh_put(out, ",\"file\":");
      xh_put_json(out, line.file);
      xh_printf(out, ",\"line\":%u", line.line);
    }
    xh_put_char(out, '}');
  }
}

static void put_metric(const profile *calls) {
  const xh_metric *metric = xh_metric_of(calls->host);
  xh_put(calls->out, "{\"name\":");
  xh_put_json(calls->out, metric->name);
  xh_put(calls->out, ",\"unit\":");
  xh_put_json(calls->out, exported_unit(calls, metric));
  const char *kind = metric->flags & XH_METRIC_OF_PERIODS ? "periods" : "samples";
  xh_printf(calls->out, ",\"sums\":\"%s\"}", is_sampled(calls) ? kind : "calls");
}

bool write_speedscope(const profile *calls) {
  exporter self = {.calls = calls,
                   .frequency = xh_metric_frequency(calls->host, xh_metric_of(calls->host)),
                   .has_several_processes = xh_has_several_processes(calls->host)};
  xh_put(calls->out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
                     "\"exporter\":\"xhost\",\"name\":");
  xh_put_json(calls->out, calls->title);
  xh_put(calls->out, ",\n\"metric\":");
  put_metric(calls);
  xh_put(calls->out, ",\n\"caption\":");
  xh_put_caption_json(calls->out, &calls->caption);
  xh_put(calls->out, ",\n\"profiles\":[");
  bool ok = put_profiles(&self);
  xh_put(calls->out, "],\n\"shared\":{\"frames\":[");
  put_frames(&self);
  xh_put(calls->out, "]}}\n");
  xh_map_deinit(&self.frame_numbers);
  free(self.functions.items);
  free(self.open.items);
  return ok;
}
