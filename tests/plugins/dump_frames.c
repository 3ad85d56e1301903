/* Prints each distinct place in the samples' stacks: its file, its address, and the functions that
 * are inlined there, innermost first. */
#include <inttypes.h>
#include <xhost/kit/strings.h>
#include <xhost/xhost.h>

static void put_once(xh_strings *seen, const xh_host *host, xh_text line) {
  size_t known = seen->texts.count;
  if (xh_strings_number(seen, line.bytes, line.size) == known)
    xh_printf(xh_primary_output(host), "%s\n", line.bytes);
}

static int32_t on_samples(void *state, const xh_host *host, const xh_batch *batch) {
  const xh_symbols_service *symbols = xh_symbols(host);
  xh_buffer line;
  xh_output *out = xh_buffer_init(&line);
  XH_EACH (xh_sample, sample, batch->items) {
    XH_EACH (xh_frame, frame, sample->frames) {
      if (!xh_buffer_text(&line).size)
        xh_printf(out, "%s\t%" PRIx64,
                  frame->module ? symbols->module(host, frame->module)->path : "-", frame->address);
      if (frame->flags & XH_FRAME_INLINED) {
        xh_printf(out, "\t%s", symbols->function(host, frame->function)->symbol);
        continue;
      }
      put_once(state, host, xh_buffer_text(&line));
      xh_buffer_clear(&line);
    }
  }
  xh_buffer_deinit(&line);
  return XH_OK;
}

static void stop(void *state) { xh_strings_deinit(state); }

static const xh_plugin plugin = {XH_PLUGIN_HEAD("dump-frames", xh_strings, "prints inlined frames"),
                                 .wants = XH_WANT_SAMPLES | XH_WANT_FRAMES,
                                 .on_samples = on_samples, .destroy = stop};
XH_EXPORT(plugin)
