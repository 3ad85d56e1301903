/* Prints the inline stack of each byte in the first binary's functions, one byte to a line. */
#include <inttypes.h>
#include <xhost/xhost.h>

static void put_function(const xh_host *host, const xh_extent *function) {
  xh_output *out = xh_primary_output(host);
  xh_array stack = {0};
  uint64_t end = 0;
  for (uint64_t at = function->address; at < function->address + function->code_size; at++) {
    if (at >= end)
      stack = xh_symbols(host)->inline_stack(host, 1, at, &end);
    xh_printf(out, "%#" PRIx64, at);
    XH_EACH (xh_inline_frame, frame, stack) {
      xh_printf(out, "\t%s|%s|%u|%u|%u|%u", frame->symbol, frame->file, frame->line, frame->column,
                frame->discriminator, frame->function_line);
    }
    xh_put_char(out, '\n');
  }
}

static int32_t finish(void *state, const xh_host *host) {
  (void)state;
  xh_array functions = xh_symbols(host)->code_symbols(host, 1);
  XH_EACH (xh_extent, function, functions) {
    put_function(host, function);
  }
  return XH_OK;
}

static const xh_plugin plugin = {XH_PLUGIN_HEAD("inline-stacks", char, "prints inline stacks"),
                                 .wants = XH_WANT_RANGES, .finish = finish};
XH_EXPORT(plugin)
