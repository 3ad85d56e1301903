// speedscope's JSON. Each call path is opened and closed once, on a made-up time line, so the file
// grows with the number of paths and not with their length.
#include "flame.h"

#include <xhost/views/titles.h>

typedef struct exporter {
  const profile *calls;
  xh_map frame_numbers;
  XH_VECTOR(uint32_t) functions; // by frame number
  XH_VECTOR(uint32_t) open;      // frame numbers
  uint64_t now;
  bool has_several_processes;
  bool has_profile;
  bool has_event;
} exporter;

static void put_event(exporter *self, const char *type, uint32_t frame) {
  xh_output *out = self->calls->out;
  xh_put(out, self->has_event ? ",\n{\"type\":\"" : "\n{\"type\":\"");
  xh_put(out, type);
  xh_put(out, "\",\"frame\":");
  xh_put_unsigned(out, frame);
  xh_put(out, ",\"at\":");
  xh_put_unsigned(out, exported_amount(self->calls, self->now));
  xh_put_char(out, '}');
  self->has_event = true;
}

static void close_down_to(exporter *self, size_t depth) {
  while (self->open.count > depth)
    put_event(self, "C", self->open.items[--self->open.count]);
}

static void end_profile(exporter *self) {
  close_down_to(self, 0);
  xh_put(self->calls->out, "],\"endValue\":");
  xh_put_unsigned(self->calls->out, exported_amount(self->calls, self->now));
  xh_put_char(self->calls->out, '}');
}

static void begin_profile(exporter *self, uint32_t thread) {
  const profile *calls = self->calls;
  if (self->has_profile) {
    end_profile(self);
    xh_put_char(calls->out, ',');
  }
  xh_buffer name;
  xh_buffer_init(&name);
  if (thread != XH_NONE)
    xh_put_thread_title(&name.output, xh_thread_of(calls->host, thread),
                        self->has_several_processes);
  xh_put(calls->out, "\n{\"type\":\"evented\",\"name\":");
  xh_put_json(calls->out, thread == XH_NONE ? calls->title : xh_buffer_text(&name).bytes);
  xh_printf(calls->out, ",\"unit\":\"%s\",\"startValue\":0,\"events\":[",
            has_clock(calls) ? "nanoseconds" : "none");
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
  put_event(self, "O", frame);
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

bool write_speedscope(const profile *calls) {
  exporter self = {.calls = calls, .has_several_processes = xh_has_several_processes(calls->host)};
  xh_put(calls->out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
                     "\"exporter\":\"xhost\",\"name\":");
  xh_put_json(calls->out, calls->title);
  xh_put(calls->out, ",\"profiles\":[");
  bool ok = put_profiles(&self);
  xh_put(calls->out, "],\n\"shared\":{\"frames\":[");
  put_frames(&self);
  xh_put(calls->out, "]}}\n");
  xh_map_deinit(&self.frame_numbers);
  free(self.functions.items);
  free(self.open.items);
  return ok;
}
