// Writes the records of any function trace in another format.
#include "last_exits.h"

#include <stdio.h>
#include <xhost/kit/sieve.h>

static const writer *const writers[] = {&yaml_writer, &raw_writer, &trace_event_writer,
                                        &chrome_writer, &perfetto_writer};

typedef struct convert {
  uint32_t format;
  uint32_t symbolize;
  uint32_t sort;
  uint32_t arguments;
  xh_time min_duration;
  xh_sieve sieve;
  conversion job;
  void *writer_state;
  last_exits held;
  bool has_begun;
} convert;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, convert, format), .letter = 'f',
     .values = "yaml|raw|trace_event|chrome|perfetto", .initial = "yaml", .help = "what to write"},
    {XH_OPTION("symbolize", XH_FLAG, convert, symbolize), .letter = 'y',
     .help = "write names, not XRay ids, in yaml and trace_event"},
    {XH_OPTION("sort", XH_FLAG, convert, sort), .letter = 's', .initial = "true",
     .help = "merge the threads by time; if false, keep the order of the input"},
    {XH_OPTION("arguments", XH_FLAG, convert, arguments), .initial = "true",
     .help = "if false, raw and trace_event hold no more than llvm-xray puts in them"},
    {XH_OPTION("min-duration", XH_TIME, convert, min_duration), .values = "TIME",
     .help = "leave out calls shorter than this, and the events inside them"},
};

const char *function_label(const conversion *job, uint32_t function, xh_label *room) {
  const xh_function *facts = xh_function_of(job->host, function);
  if (function && (job->wants_names || !(facts->flags & XH_FUNCTION_XRAY_ID)))
    return xh_name_of(job->host, function);
  snprintf(room->text, sizeof room->text, "%s%d", job->wants_names ? "#" : "", facts->id);
  return room->text;
}

static const char *fact_of(const xh_input *input, const char *key) {
  const char *value = xh_fact_of(input, key);
  return value ? value : "";
}

static bool is_xray(const xh_input *input) { return *fact_of(input, "constant-tsc"); }

// Other traces pass for basic logs of the first version that has process ids.
static log_header header_of_input(const xh_input *input) {
  if (!is_xray(input))
    return (log_header){.version = 3, .is_constant = true, .is_nonstop = true};
  return (log_header){.version = (uint16_t)strtoul(fact_of(input, "version"), NULL, 10),
                      .type = (uint16_t)strtoul(fact_of(input, "type"), NULL, 10),
                      .is_constant = strcmp(fact_of(input, "constant-tsc"), "true") == 0,
                      .is_nonstop = strcmp(fact_of(input, "nonstop-tsc"), "true") == 0};
}

// One that is true of all inputs, in whatever order they come.
static log_header header_of(const xh_trace *trace) {
  log_header header = {
      .frequency = trace->frequency, .is_constant = true, .is_nonstop = true, .traits = UINT32_MAX};
  XH_EACH (xh_input, input, trace->inputs) {
    log_header own = header_of_input(input);
    header.version = own.version > header.version ? own.version : header.version;
    header.type = own.type > header.type ? own.type : header.type;
    header.is_constant &= own.is_constant;
    header.is_nonstop &= own.is_nonstop;
    header.traits &= input->traits;
  }
  return header;
}

// In other traces an exit need not say what it leaves, and only the accountant can tell. Nor
// can a reader tell where one input ended and the next began.
static bool needs_balancing(const xh_trace *trace) {
  XH_EACH (xh_input, input, trace->inputs) {
    if (!is_xray(input))
      return true;
  }
  return trace->inputs.count > 1;
}

static int32_t convert_start(void *state, const xh_host *host, xh_subscription *subscription) {
  convert *self = state;
  const writer *chosen = writers[self->format];
  const xh_trace *trace = xh_trace_of(host);
  self->job = (conversion){host, xh_primary_output(host), header_of(trace), self->symbolize,
                           !self->arguments};
  if (chosen->is_binary && self->job.out->flags & XH_OUTPUT_TERMINAL)
    return xh_bad_usage(host, "%s is a binary format; send it to a file with -o, or use -f yaml",
                        chosen->name);
  self->sieve = (xh_sieve){.max_depth = UINT64_MAX, .is_in_time_order = self->sort};
  if (xh_ticks_of(host, "min-duration", self->min_duration, &self->sieve.min_duration) != XH_OK)
    return XH_BAD_USAGE;
  subscription->wants |= chosen->wants | (self->sort ? XH_WANT_TIME_ORDER : 0);
  if (needs_balancing(trace) || self->sieve.min_duration)
    subscription->wants |= XH_WANT_BALANCED;
  // A reader needs a thread's name before its first call, to filter by it.
  if (!(self->job.header.traits & XH_FORMAT_XRAY))
    subscription->wants |= XH_WANT_FIRST_TIME;
  self->writer_state = calloc(1, chosen->state_size);
  return self->writer_state ? XH_OK : xh_out_of_memory(host);
}

// Not from `start`: a run that fails before its first record should write nothing.
static void begin_once(convert *self) {
  if (!self->has_begun)
    writers[self->format]->begin(self->writer_state, &self->job);
  self->has_begun = true;
}

static int32_t convert_records(void *state, const xh_host *host, const xh_batch *batch) {
  convert *self = state;
  begin_once(self);
  const writer *chosen = writers[self->format];
  xh_batch kept;
  bool is_written =
      xh_sift(&self->sieve, batch, &kept) &&
      (chosen->partial_ends == ENDS_MARKED
           ? chosen->write(self->writer_state, &self->job, &kept)
           : write_without_last_exits(&self->held, chosen, self->writer_state, &self->job, &kept));
  return is_written ? XH_OK : xh_out_of_memory(host);
}

static int32_t convert_finish(void *state, const xh_host *host) {
  convert *self = state;
  begin_once(self);
  bool is_written = writers[self->format]->end(self->writer_state, &self->job);
  return is_written ? XH_OK : xh_out_of_memory(host);
}

static void convert_destroy(void *state) {
  convert *self = state;
  if (self->writer_state)
    writers[self->format]->deinit(self->writer_state);
  free(self->writer_state);
  last_exits_deinit(&self->held);
  xh_sieve_deinit(&self->sieve);
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("convert", convert, "a trace in another format"),
    .topic = XH_TOPIC_FILES,
    .description =
        "Writes every record of a function trace. yaml, raw (an XRay basic log) and "
        "trace_event have llvm-xray's layouts. perfetto and chrome are for timeline viewers: they "
        "have names, exact times, arguments and events, and perfetto is much the smaller.",
    .extensions = "yaml|xray|json|json|pftrace",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_RECORDS | XH_WANT_VALUES,
    .start = convert_start,
    .on_records = convert_records,
    .finish = convert_finish,
    .destroy = convert_destroy,
};
XH_EXPORT(plugin)
