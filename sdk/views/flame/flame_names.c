#include <inttypes.h>
#include <stdio.h>
#include <xhost/kit/inputs.h>
#include <xhost/kit/names.h>
#include <xhost/kit/strings.h>
#include <xhost/symbols.h>
#include <xhost/trace.h>
#include <xhost/views/flame.h>
#include <xhost/views/titles.h>

// In characters. Longer names lose their innermost template arguments.
enum { LONGEST_LABEL = 200, LONGEST_NAME = 4000 };

void xh_flame_names_init(xh_flame_names *names, const xh_host *host) {
  *names = (xh_flame_names){.host = host, .has_several_processes = xh_has_several_processes(host)};
}

static bool is_standard_library(const char *label) {
  static const char *const prefixes[] = {"std::", "__gnu_cxx::", "core::", "alloc::"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (strncmp(label + (*label == '<'), prefixes[i], strlen(prefixes[i])) == 0)
      return true;
  return false;
}

// The shade only tells neighbours apart, and is the same for a name in every graph.
static const char *colour_of(const xh_host *host, const xh_flame_name *name) {
  static const char *const own[] = {"own0", "own1", "own2", "own3", "own4"};
  static const char *const library[] = {"library0", "library1", "library2", "library3", "library4"};
  if (name->kind != XH_FLAME_FUNCTION)
    return name->kind == XH_FLAME_REMAINDER ? "remainder" : "group";
  if (xh_function_of(host, name->subject)->flags & XH_FUNCTION_OFF_CPU)
    return "waiting";
  if (name->label[0] == '[') // as in "[unknown]" and "[libc.so.6]"
    return "nameless";
  uint64_t shade = xh_hash_bytes(name->label, strlen(name->label)) % (sizeof own / sizeof *own);
  return is_standard_library(name->label) ? library[shade] : own[shade];
}

static char *make_label(const xh_flame_names *names, uint32_t kind, uint32_t subject) {
  const xh_host *host = names->host;
  xh_buffer whole, fitted;
  xh_buffer_init(&whole);
  const char *text = kind == XH_FLAME_ALL ? "all" : "too small or too deep to draw";
  if (kind == XH_FLAME_FUNCTION) {
    text = xh_short_name(&whole, xh_name_of(host, subject));
  } else if (kind == XH_FLAME_THREAD) {
    xh_put_thread_title(&whole.output, xh_thread_of(host, subject), names->has_several_processes);
    text = xh_buffer_text(&whole).bytes;
  }
  xh_put_fitted(xh_buffer_init(&fitted), text, LONGEST_LABEL);
  bool is_lost = (whole.output.flags | fitted.output.flags) & XH_OUTPUT_BROKEN;
  char *label = is_lost ? NULL : strdup(xh_buffer_text(&fitted).bytes);
  xh_buffer_deinit(&whole);
  xh_buffer_deinit(&fitted);
  return label;
}

uint32_t xh_flame_number(xh_flame_names *names, uint32_t kind, uint32_t subject) {
  uint32_t number = xh_map_number(&names->numbers, xh_pair_key(kind, subject));
  if (number == XH_NONE || number < names->list.count)
    return number;
  xh_flame_name name = {kind, subject, make_label(names, kind, subject), NULL};
  if (name.label)
    name.colour = colour_of(names->host, &name);
  if (name.label && XH_PUSH(names->list, name))
    return number;
  free(name.label);
  return XH_NONE;
}

static void put_key_and_module(xh_output *out, const xh_host *host, const xh_flame_name *name) {
  const xh_module *module = NULL;
  if (name->kind == XH_FLAME_FUNCTION) {
    const xh_function *function = xh_function_of(host, name->subject);
    module = xh_symbols(host)->module(host, function->module);
    xh_printf(out, "\"%" PRId32 "\",", function->id);
  } else if (name->kind == XH_FLAME_THREAD) {
    xh_printf(out, "\"%s\",", xh_thread_label(xh_thread_of(host, name->subject), true).text);
  } else {
    xh_put(out, name->kind == XH_FLAME_ALL ? "\"all\"," : "\"rest\",");
  }
  xh_put_script_json(out, module ? xh_file_name(module->path).bytes : "");
}

void xh_put_flame_keys(xh_output *out, const xh_flame_names *names) {
  xh_put_char(out, '[');
  for (size_t i = 0; i < names->list.count; i++) {
    xh_put(out, i ? ",[" : "[");
    put_key_and_module(out, names->host, &names->list.items[i]);
    xh_put_char(out, ']');
  }
  xh_put_char(out, ']');
}

bool xh_put_flame_names(xh_output *out, const xh_flame_names *names) {
  xh_buffer fitted;
  xh_buffer_init(&fitted);
  xh_put_char(out, '[');
  for (size_t i = 0; i < names->list.count; i++) {
    const xh_flame_name *name = &names->list.items[i];
    const char *full =
        name->kind == XH_FLAME_FUNCTION ? xh_name_of(names->host, name->subject) : name->label;
    if (strlen(full) > LONGEST_NAME) {
      xh_buffer_clear(&fitted);
      xh_put_fitted(&fitted.output, full, LONGEST_NAME);
      full = xh_buffer_text(&fitted).bytes;
    }
    xh_put(out, i ? ",\n[" : "[");
    xh_put_script_json(out, name->label);
    xh_put_char(out, ',');
    xh_put_script_json(out, full);
    xh_printf(out, ",\"%s\"]", name->colour);
  }
  xh_put_char(out, ']');
  bool ok = !(fitted.output.flags & XH_OUTPUT_BROKEN);
  xh_buffer_deinit(&fitted);
  return ok;
}

void xh_flame_names_deinit(xh_flame_names *names) {
  for (size_t i = 0; i < names->list.count; i++)
    free(names->list.items[i].label);
  free(names->list.items);
  xh_map_deinit(&names->numbers);
  *names = (xh_flame_names){0};
}

void xh_put_flame_unit(xh_output *out, const xh_host *host) {
  const xh_trace *trace = xh_trace_of(host);
  xh_printf(out, "{\"frequency\":%" PRIu64 ",\"sampled\":%s}", trace->frequency,
            trace->contents & XH_INPUT_SAMPLED ? "true" : "false");
}

static const char *kind_of(const xh_metric *metric) {
  if (strcmp(metric->unit, XH_UNIT_TICKS) == 0 || strcmp(metric->unit, XH_UNIT_NANOSECONDS) == 0)
    return "time";
  return strcmp(metric->unit, XH_UNIT_BYTES) == 0 ? "bytes" : "count";
}

void xh_put_flame_metric(xh_output *out, const xh_host *host) {
  const xh_metric *metric = xh_metric_of(host);
  xh_printf(out, "{\"frequency\":%" PRIu64 ",\"sampled\":%s,\"kind\":\"%s\",\"metric\":",
            xh_metric_frequency(host, metric),
            xh_trace_of(host)->contents & XH_INPUT_SAMPLED ? "true" : "false", kind_of(metric));
  xh_put_script_json(out, metric->name);
  xh_put_char(out, '}');
}

xh_label xh_flame_amount_label(const xh_host *host, uint64_t amount) {
  const xh_metric *metric = xh_metric_of(host);
  xh_label figure = xh_weight_label(host, amount), label;
  bool is_named = strcmp(kind_of(metric), "count") == 0 &&
                  snprintf(label.text, sizeof label.text, "%s %s", figure.text, metric->name) <
                      (int)sizeof label.text;
  return is_named ? label : figure;
}
