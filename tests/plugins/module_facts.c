/* Prints what the symbols service says about each module, after asking for the lines of all its
 * functions. */
#include <xhost/xhost.h>

typedef struct request {
  const char *section;
} request;

static const char *or_dash(const char *text) { return text ? text : "-"; }

static void put_module(const request *asked, const xh_host *host, uint32_t module) {
  const xh_symbols_service *symbols = xh_symbols(host);
  xh_output *out = xh_primary_output(host);
  xh_array functions = symbols->code_symbols(host, module);
  XH_EACH (xh_extent, function, functions) {
    uint64_t end;
    symbols->inline_stack(host, module, function->address, &end);
  }
  xh_printf(out, "%s\t%s\t%s\t%s\t", symbols->module(host, module)->name,
            or_dash(symbols->module_file(host, module, XH_FILE_CODE)),
            or_dash(symbols->module_file(host, module, XH_FILE_DEBUG)),
            or_dash(symbols->why_no_lines(host, module)));
  xh_array bytes = symbols->section(host, module, or_dash(asked->section));
  XH_EACH (uint8_t, byte, bytes) {
    xh_printf(out, "%02x", *byte);
  }
  xh_put_char(out, '\n');
}

static int32_t finish(void *state, const xh_host *host) {
  for (uint32_t module = 1; module < xh_symbols(host)->module_limit(host); module++)
    put_module(state, host, module);
  return XH_OK;
}

static const xh_option options[] = {
    {XH_OPTION("section", XH_TEXT, request, section), .help = "print its bytes in hex"},
};

static const xh_plugin plugin = {XH_PLUGIN_HEAD("module-facts", request, "describes modules"),
                                 .options = XH_ARRAY(options), .wants = XH_WANT_RANGES,
                                 .finish = finish};
XH_EXPORT(plugin)
