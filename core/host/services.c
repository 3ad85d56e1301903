#include "host/services.h"

#include "base/read_files.h"

static struct analysis *analysis_of(const xh_host *host) { return view_of(host)->analysis; }

static void report(const xh_host *host, uint32_t level, const char *text) {
  instance *owner = view_of(host)->owner;
  if (level == XH_ERROR)
    owner->has_explained = true;
  console_report(owner->label, level, text);
}

static xh_array notices(const xh_host *host) {
  static const xh_notice lost[] = {{XH_WARNING, 0, "memory ran out for the run's warnings"}};
  instance *owner = view_of(host)->owner;
  return console_list_notices(owner->label, view_of(host)->notices, &owner->notices)
             ? XH_VIEW(owner->notices)
             : (xh_array)XH_ARRAY(lost);
}

static const xh_diagnostics_service diagnostics_service = {sizeof diagnostics_service, 0, report,
                                                           notices};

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

static void note_file(const xh_host *host, const char *path) {
  (void)host;
  read_files_note(path);
}

static const xh_output_service output_service = {sizeof output_service, 0, primary_output,
                                                 open_output, note_file};

static const xh_trace *trace(const xh_host *host) { return &analysis_of(host)->inputs.trace; }

static uint32_t thread_count(const xh_host *host) {
  return (uint32_t)analysis_of(host)->inputs.threads.threads.count;
}

static const xh_thread *thread(const xh_host *host, uint32_t index) {
  return threads_get(&analysis_of(host)->inputs.threads, index);
}

static const xh_trace_service trace_service = {sizeof trace_service, 0, trace, thread_count,
                                               thread};

// A plugin must not come to rely on what another one asked for.
static xh_array stats(const xh_host *host, uint32_t which) {
  return figures_stats(&analysis_of(host)->results.plain, which & view_of(host)->wants);
}

static xh_array tree(const xh_host *host, uint32_t which) {
  return figures_tree(&analysis_of(host)->results.plain, which & view_of(host)->wants);
}

static xh_array ranges(const xh_host *host, uint32_t kind) {
  return view_of(host)->wants & XH_WANT_RANGES ? results_ranges(&analysis_of(host)->results, kind)
                                               : xh_array_of(NULL, 0, sizeof(xh_range));
}

static const xh_results_service results_service = {sizeof results_service, 0, stats, tree, ranges};

static xh_array metrics(const xh_host *host) {
  return results_metrics(&analysis_of(host)->results, view_of(host)->wants & XH_WANT_ALL_METRICS);
}

static const struct figures *figures_for(const xh_host *host, uint32_t metric) {
  static const struct figures none;
  return metric < metrics(host).count ? results_figures(&analysis_of(host)->results, metric)
                                      : &none;
}

static xh_array weighed_stats(const xh_host *host, uint32_t which, uint32_t metric) {
  return figures_stats(figures_for(host, metric), which & view_of(host)->wants);
}

static xh_array weighed_tree(const xh_host *host, uint32_t which, uint32_t metric) {
  return figures_tree(figures_for(host, metric), which & view_of(host)->wants);
}

static const xh_weights_service weights_service = {sizeof weights_service, 0, metrics,
                                                   weighed_stats, weighed_tree};

static const void *find_service(const xh_host *host, const char *id) {
  (void)host;
  static const struct {
    const char *id;
    const void *table;
  } services[] = {
      {XH_SYMBOLS_SERVICE, &symbols_service},         {XH_TRACE_SERVICE, &trace_service},
      {XH_OUTPUT_SERVICE, &output_service},           {XH_RESULTS_SERVICE, &results_service},
      {XH_DIAGNOSTICS_SERVICE, &diagnostics_service}, {XH_COMPARE_SERVICE, &compare_service},
      {XH_WEIGHTS_SERVICE, &weights_service}};
  for (size_t i = 0; i < sizeof services / sizeof *services; i++)
    if (strcmp(services[i].id, id) == 0)
      return services[i].table;
  return NULL;
}

xh_host services_host(void) { return (xh_host){.size = sizeof(xh_host), .service = find_service}; }
