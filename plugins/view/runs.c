// The pickers of metric and grouping. Both are the host's options, so another choice reads the
// inputs again.
#include "view.h"

#include <stdio.h>

enum { MOST_ARGUMENT_NAMES = 16, LONGEST_ARGUMENT_NAME = 100, CALLS_LOOKED_AT = 64 };

xh_page *runs_create_page(struct runs *runs) {
  xh_page *page = xh_page_create(runs->given.host, XH_PAGE_TIMELINE | XH_PAGE_SERVED);
  if (page)
    xh_page_share(page, &runs->page_lock);
  return page;
}

void runs_note_arguments(struct runs *runs, const xh_batch *batch) {
  size_t looks = CALLS_LOOKED_AT;
  XH_EACH (xh_array, values, batch->call_values) {
    if (values->count && looks-- == 0)
      break;
    for (uint32_t i = 0; i < values->count; i++) {
      const xh_value *value = XH_AT(xh_value, *values, i);
      xh_label room;
      const char *name = xh_value_name(value, i, &room);
      if (runs->argument_names.texts.count < MOST_ARGUMENT_NAMES &&
          !(value->flags & XH_VALUE_AT_EXIT) && strlen(name) <= LONGEST_ARGUMENT_NAME &&
          !strchr(name, ','))
        xh_strings_keep(&runs->argument_names, name); // without memory, the picker lacks a choice
    }
  }
}

// The host frees the analysis itself when the plugin ends.
static void empty_run(struct run *run) {
  xh_page_destroy(run->page);
  free(run->metric);
  free(run->grouping);
  *run = (struct run){.serial = run->serial};
}

void runs_deinit(struct runs *runs) {
  empty_run(&runs->given);
  empty_run(&runs->picked);
  xh_strings_deinit(&runs->argument_names);
}

static void drop_picked(struct runs *runs) {
  const xh_host *host = runs->given.host, *analysis = runs->picked.host;
  empty_run(&runs->picked);
  if (analysis)
    xh_compare(host)->release(host, analysis);
}

static int32_t on_calls(void *page, const xh_host *host, const xh_batch *batch) {
  return xh_page_add_calls(page, host, batch);
}

static int32_t on_samples(void *page, const xh_host *host, const xh_batch *batch) {
  return xh_page_add_samples(page, host, batch);
}

static bool read_again(struct runs *runs) {
  const xh_host *host = runs->given.host;
  struct run *run = &runs->picked;
  xh_fact choices[2];
  size_t count = 0;
  if (*run->metric)
    choices[count++] = (xh_fact){"metric", run->metric};
  if (*run->grouping)
    choices[count++] = (xh_fact){"by", run->grouping};
  xh_analysis_request request = {.size = sizeof request,
                                 .wants = xh_page_wants(run->page),
                                 .choices = xh_array_of(choices, count, sizeof *choices),
                                 .on_calls = on_calls,
                                 .on_samples = on_samples,
                                 .state = run->page,
                                 .error = runs->failure,
                                 .error_size = sizeof runs->failure};
  run->host = xh_compare(host)->analyse(host, &request);
  return run->host && xh_page_open(run->page, run->host);
}

struct run *runs_pick(struct runs *runs, const char *metric, const char *grouping) {
  struct run *run = &runs->picked;
  if (!*metric && !*grouping)
    return &runs->given;
  if (run->page && strcmp(run->metric, metric) == 0 && strcmp(run->grouping, grouping) == 0)
    return run;
  drop_picked(runs);
  snprintf(runs->failure, sizeof runs->failure, "the terminal of xhost view says why");
  *run = (struct run){.page = runs_create_page(runs),
                      .serial = (run->serial ? run->serial : runs->given.serial) + 1,
                      .metric = strdup(metric),
                      .grouping = strdup(grouping)};
  if (!run->page || !run->metric || !run->grouping)
    snprintf(runs->failure, sizeof runs->failure, "out of memory");
  else if (read_again(runs))
    return run;
  drop_picked(runs);
  return NULL;
}

struct run *runs_find(struct runs *runs, uint64_t serial) {
  return serial == runs->given.serial                         ? &runs->given
         : serial == runs->picked.serial && runs->picked.page ? &runs->picked
                                                              : NULL;
}

static void put_metrics(xh_output *out, const xh_trace *trace) {
  const xh_input *input = XH_AT(xh_input, trace->inputs, 0);
  xh_put(out, trace->contents & XH_INPUT_SAMPLED ? "[\"samples\"" : "[\"time\"");
  XH_EACH (xh_metric, metric, input->metrics) {
    xh_put_char(out, ',');
    xh_put_json(out, metric->name);
  }
  xh_put_char(out, ']');
}

static void put_groupings(xh_output *out, const struct runs *runs, const xh_trace *trace) {
  xh_put(out, "[\"function\",\"module\",\"file\",\"module,function\",\"thread,function\","
              "\"process,function\"");
  if (trace->contents & XH_INPUT_SAMPLES)
    xh_put(out, ",\"command,function\",\"function,line\"");
  if (XH_AT(xh_input, trace->inputs, 0)->traits & XH_FORMAT_CPUS)
    xh_put(out, ",\"cpu,function\"");
  if (trace->inputs.count > 1)
    xh_put(out, ",\"input,function\"");
  XH_EACH (xh_text, name, XH_VIEW(runs->argument_names.texts)) {
    char grouping[LONGEST_ARGUMENT_NAME + 32];
    snprintf(grouping, sizeof grouping, "function,arg.%s", name->bytes);
    xh_put_char(out, ',');
    xh_put_json(out, grouping);
  }
  xh_put_char(out, ']');
}

void runs_put_choices(xh_output *out, const struct runs *runs, const struct run *run) {
  const xh_trace *trace = xh_trace_of(runs->given.host);
  xh_printf(out, "\"serial\":%u", run->serial);
  XH_EACH (xh_input, input, trace->inputs)
    if (input->traits & XH_FORMAT_PIPE)
      return;
  xh_put(out, ",\"metrics\":");
  put_metrics(out, trace);
  xh_put(out, ",\"groupings\":");
  put_groupings(out, runs, trace);
  xh_buffer keys;
  xh_output *text = xh_buffer_init(&keys);
  XH_EACH (xh_fact, choice, xh_trace_of(run->host)->choices)
    if (strcmp(choice->key, "by") == 0)
      xh_printf(text, "%s%s", xh_buffer_text(&keys).size ? "," : "", choice->value);
  xh_put(out, ",\"grouping\":");
  xh_put_json(out, xh_buffer_text(&keys).size ? xh_buffer_text(&keys).bytes : "function");
  xh_buffer_deinit(&keys);
}
