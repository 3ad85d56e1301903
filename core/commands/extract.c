// The extract command: prints a binary's XRay instrumentation map, in llvm-xray's YAML layout.
#include "host/services.h"
#include "symbols/module_list.h"

#include <inttypes.h>
#include <stdio.h>
#include <xhost/kit/yaml.h>
#include <xhost/xhost.h>

typedef struct extract {
  uint32_t symbolizes;
  module_list modules;
  xh_buffer name; // of the function whose sleds are being written, as YAML
} extract;

// The -m files come too, since one of them may hold the symbols of a stripped binary.
static module *open_binary(extract *self, const char *path, xh_array others, failure *error) {
  arena text = {0};
  XH_VECTOR(xh_string) arguments = {0};
  const char *executable = arena_printf(&text, "0=%s", path);
  bool has_memory = executable && XH_PUSH(arguments, executable);
  XH_EACH (xh_string, other, others) {
    has_memory = has_memory && XH_PUSH(arguments, *other);
  }
  bool is_open = has_memory ? module_list_add_given(&self->modules, XH_VIEW(arguments), error)
                            : fail_memory(error);
  free(arguments.items);
  arena_deinit(&text);
  return is_open ? self->modules.objects[0] : NULL;
}

static void spell_name(extract *self, const xh_host *host, module *binary, const xray_sled *sled) {
  char address[24];
  const char *name = "";
  if (self->symbolizes) {
    const code_symbol *symbol = module_symbol_of_sled(binary, sled);
    snprintf(address, sizeof address, "@(%" PRIx64 ")", sled->function);
    name = symbol ? xh_symbols(host)->demangle(host, symbol->name) : address;
  }
  xh_buffer_clear(&self->name);
  xh_put_yaml(&self->name.output, name);
}

static void put_sled(xh_output *out, const xray_sled *sled, xh_text name) {
  xh_printf(out,
            "- { id: %" PRId32 ", address: 0x%" PRIX64 ", function: 0x%" PRIX64
            ", kind: %s, always-instrument: %s, function-name: ",
            sled->id, sled->address, sled->function, xray_sled_kinds[sled->kind],
            sled->is_always_instrumented ? "true" : "false");
  xh_put_bytes(out, name.bytes, name.size);
  if (sled->version) {
    xh_put(out, ", version: ");
    xh_put_unsigned(out, sled->version);
  }
  xh_put(out, " }\n");
}

static int32_t put_map(extract *self, const xh_host *host, module *binary, const xray_map *map) {
  xh_output *out = xh_primary_output(host);
  xh_buffer_init(&self->name);
  xh_put(out, map->sleds.count ? "---\n" : "---\n[]\n");
  for (size_t i = 0; i < map->sleds.count; i++) {
    const xray_sled *sled = &map->sleds.items[i];
    if (i == 0 || sled->id != sled[-1].id)
      spell_name(self, host, binary, xray_map_find(map, sled->id));
    if (self->name.output.flags & XH_OUTPUT_BROKEN)
      return xh_out_of_memory(host);
    put_sled(out, sled, xh_buffer_text(&self->name));
  }
  xh_put(out, "...\n");
  return XH_OK;
}

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  (void)state, (void)subscription;
  if (xh_compare(host)->inputs(host).count != 1)
    return xh_bad_usage(host, "name one binary; each has a map of its own");
  return XH_OK;
}

static int32_t finish(void *state, const xh_host *host) {
  extract *self = state;
  failure error = {0};
  const char *path = *XH_AT(xh_string, xh_compare(host)->inputs(host), 0);
  module *binary = open_binary(self, path, view_of(host)->owner->options->binaries, &error);
  if (binary && !module_has_xray_map(binary))
    return xh_fail(host, "%s %s", path, module_why_no_xray_map(binary));
  const xray_map *map = binary ? module_xray_map(binary, &error) : NULL;
  return map ? put_map(self, host, binary, map) : xh_fail(host, "%s", error.text);
}

static void destroy(void *state) {
  extract *self = state;
  module_list_deinit(&self->modules);
  xh_buffer_deinit(&self->name);
}

static const xh_option options[] = {
    {XH_OPTION("symbolize", XH_FLAG, extract, symbolizes), .letter = 's',
     .help = "add the functions' names"},
};

const xh_plugin extract_command = {
    .head = XH_PLUGIN_HEAD("extract", extract, "a binary's XRay instrumentation map, as YAML"),
    .topic = XH_TOPIC_FILES,
    .description = "The input is an executable, shared library or object file that was built with "
                   "-fxray-instrument. With -s, the map can stand in for it as -m.",
    .extensions = "yaml",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_SEPARATE_INPUTS,
    .start = start,
    .finish = finish,
    .destroy = destroy,
};
