#include "host/services.h"

#include "base/message.h"
#include "base/sized.h"
#include "host/signals.h"

#include <xhost/compare.h>

static analysis *study_of(const xh_host *host) { return view_of(host)->study; }

static symbols *names_of(const xh_host *host) { return study_of(host)->names; }

static void report(const xh_host *host, uint32_t level, const char *text) {
  instance *owner = view_of(host)->owner;
  if (level == XH_ERROR)
    owner->has_explained = true;
  message(level, "%s: %s", owner->label, text);
}

static const xh_diagnostics_service diagnostics_service = {sizeof diagnostics_service, 0, report};

static xh_output *primary_output(const xh_host *host) {
  return &view_of(host)->owner->outputs.items[0]->stream;
}

static xh_output *open_output(const xh_host *host, const char *path) {
  instance *owner = view_of(host)->owner;
  failure error = {0};
  xh_output *stream = claim_output(owner->claims, path, owner->label, &error)
                          ? instance_open_output(owner, path, &error)
                          : NULL;
  if (!stream)
    instance_report(owner, &error);
  owner->has_bad_usage |= error.is_usage;
  return stream;
}

static const xh_output_service output_service = {sizeof output_service, 0, primary_output,
                                                 open_output};

static const xh_trace *trace(const xh_host *host) { return &study_of(host)->trace; }

static uint32_t thread_count(const xh_host *host) {
  return (uint32_t)study_of(host)->threads.threads.count;
}

static const xh_thread *thread(const xh_host *host, uint32_t index) {
  return threads_get(&study_of(host)->threads, index);
}

static const xh_trace_service trace_service = {sizeof trace_service, 0, trace, thread_count,
                                               thread};

static uint32_t function_limit(const xh_host *host) {
  return symbols_function_limit(names_of(host));
}

static const xh_function *function(const xh_host *host, uint32_t index) {
  return symbols_function(names_of(host), index);
}

static const char *name(const xh_host *host, uint32_t index) {
  return symbols_name(names_of(host), index);
}

static int32_t source_line(const xh_host *host, uint32_t index, xh_source_line *line) {
  xh_source_line found = {.size = line->size};
  if (!symbols_source_line(names_of(host), index, &found))
    return XH_FAILED;
  found.size = line->size;
  copy_sized(line, line->size, &found, sizeof found);
  return XH_OK;
}

static const char *demangle(const xh_host *host, const char *symbol) {
  return symbols_demangle(names_of(host), symbol);
}

static uint32_t module_limit(const xh_host *host) { return symbols_module_limit(names_of(host)); }

static const xh_module *module(const xh_host *host, uint32_t index) {
  return symbols_module(names_of(host), index);
}

static xh_array code_sections(const xh_host *host, uint32_t of_module) {
  return symbols_code_sections(names_of(host), of_module);
}

static xh_array code_symbols(const xh_host *host, uint32_t of_module) {
  return symbols_code_symbols(names_of(host), of_module);
}

static int32_t find_symbol(const xh_host *host, uint32_t in_module, const char *symbol,
                           uint64_t *address) {
  return symbols_find_symbol(names_of(host), in_module, symbol, address) ? XH_OK : XH_FAILED;
}

static uint32_t function_at(const xh_host *host, uint32_t in_module, uint64_t address) {
  return symbols_function_at(names_of(host), in_module, address);
}

static xh_array inline_stack(const xh_host *host, uint32_t in_module, uint64_t address,
                             uint64_t *end) {
  return symbols_inline_stack(names_of(host), in_module, address, end);
}

static const xh_symbols_service symbols_service = {.size = sizeof symbols_service,
                                                   .function_limit = function_limit,
                                                   .function = function,
                                                   .name = name,
                                                   .source_line = source_line,
                                                   .demangle = demangle,
                                                   .module_limit = module_limit,
                                                   .module = module,
                                                   .code_sections = code_sections,
                                                   .code_symbols = code_symbols,
                                                   .find_symbol = find_symbol,
                                                   .function_at = function_at,
                                                   .inline_stack = inline_stack};

// A plugin must not come to rely on what another one asked for.
static xh_array stats(const xh_host *host, uint32_t which) {
  return results_stats(&study_of(host)->results, which & view_of(host)->wants);
}

static xh_array tree(const xh_host *host, uint32_t which) {
  return results_tree(&study_of(host)->results, which & view_of(host)->wants);
}

static xh_array ranges(const xh_host *host, uint32_t kind) {
  return view_of(host)->wants & XH_WANT_RANGES ? samples_ranges(study_of(host)->samples, kind)
                                               : xh_array_of(NULL, 0, sizeof(xh_range));
}

static const xh_results_service results_service = {sizeof results_service, 0, stats, tree, ranges};

static xh_array inputs(const xh_host *host) { return view_of(host)->owner->options->inputs; }

static bool is_always_alive(void *context) { return context != NULL; }

static bool run_separately(host_view *view, const xh_analysis_request *request, failure *error) {
  const instance *owner = view->owner;
  host_options options = *owner->options;
  options.inputs = xh_array_of(&view->path, 1, sizeof view->path);
  if (request->binaries.count)
    options.binaries = request->binaries;
  options.keep_going |= (request->flags & XH_ANALYSE_KEEP_GOING) != 0;
  options.deduce_sibling_calls |= (request->flags & XH_ANALYSE_DEDUCE_SIBLING_CALLS) != 0;
  subscriber reader = {.wants = view->wants, .context = view, .is_alive = is_always_alive};
  return ((view->path = strdup(request->path)) || fail_memory(error)) &&
         (view->study = analysis_create(&options, owner->view.study->plugins, error)) &&
         analysis_can_feed(view->study, "it", view->wants, request->needs, error) &&
         analysis_run(view->study, xh_array_of(&reader, 1, sizeof reader), error);
}

static const xh_host *analyse(const xh_host *host, const xh_analysis_request *given) {
  instance *owner = view_of(host)->owner;
  xh_analysis_request request;
  copy_sized(&request, sizeof request, given, given->size);
  failure error = {0};
  host_view *view = calloc(1, sizeof *view);
  if (!view || !XH_PUSH(owner->analyses, view)) {
    free(view);
    report(host, XH_ERROR, "out of memory");
    return NULL;
  }
  *view = (host_view){services_host(), owner, NULL,
                      request.wants & ~(WANT_ANY_STREAM | WANT_ANY_FORM), NULL};
  const char *outer = signals_blame(NULL);
  bool has_run = run_separately(view, &request, &error);
  signals_blame(outer);
  if (has_run)
    return &view->host;
  instance_report(owner, &error);
  services_release(owner, view);
  return NULL;
}

void services_release(instance *owner, const host_view *view) {
  for (size_t i = 0; i < owner->analyses.count; i++) {
    host_view *kept = owner->analyses.items[i];
    if (kept != view)
      continue;
    owner->analyses.items[i] = owner->analyses.items[--owner->analyses.count];
    analysis_destroy(kept->study);
    free(kept->path);
    free(kept);
    return;
  }
}

static void release(const xh_host *host, const xh_host *released) {
  services_release(view_of(host)->owner, view_of(released));
}

static const xh_compare_service compare_service = {sizeof compare_service, 0, inputs, analyse,
                                                   release};

static const void *find_service(const xh_host *host, const char *id) {
  (void)host;
  static const struct {
    const char *id;
    const void *table;
  } services[] = {
      {XH_SYMBOLS_SERVICE, &symbols_service},         {XH_TRACE_SERVICE, &trace_service},
      {XH_OUTPUT_SERVICE, &output_service},           {XH_RESULTS_SERVICE, &results_service},
      {XH_DIAGNOSTICS_SERVICE, &diagnostics_service}, {XH_COMPARE_SERVICE, &compare_service}};
  for (size_t i = 0; i < sizeof services / sizeof *services; i++)
    if (strcmp(services[i].id, id) == 0)
      return services[i].table;
  return NULL;
}

xh_host services_host(void) { return (xh_host){.size = sizeof(xh_host), .service = find_service}; }
