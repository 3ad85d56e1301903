/* A source of samples that uses what came after ABI 1.0: options, metrics, labels, named frames,
 * decoding on all workers, and a review. Its input is the word "scripted", the metrics as
 * NAME:UNIT, and then lines of: thread cpu count label first-weight second-weight outer;inner A
 * weight of 0 means that it is no sample of that metric. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <xhost/kit/feed.h>

enum { LINE_SIZE = 256, MOST_FRAMES = 32, METRICS = 2 };

typedef struct scripted {
  uint64_t scale;
  uint64_t lines;
} scripted;

typedef struct raw_line {
  uint64_t number;
  char text[LINE_SIZE];
} raw_line;

static int32_t probe(const xh_probe *seen) {
  return strncmp((const char *)seen->head, "scripted", 8) == 0 ? XH_PROBE_SURE : XH_PROBE_NO;
}

static bool read_line(const xh_feed *feed, char text[LINE_SIZE]) {
  size_t size = 0;
  while (size < LINE_SIZE - 1 && feed->read(feed, &text[size], 1) == 1 && text[size] != '\n')
    size++;
  text[size] = '\0';
  return size;
}

static int32_t open_script(void *state, const xh_feed *feed, xh_format *format) {
  (void)state;
  char text[LINE_SIZE], *rest = text;
  read_line(feed, text);
  strsep(&rest, " ");
  while (rest) {
    xh_metric metric = {.size = sizeof metric, .flags = XH_METRIC_OF_PERIODS};
    metric.name = strsep(&rest, ":");
    metric.unit = strsep(&rest, " ");
    feed->add_metric(feed, &metric);
  }
  format->contents = XH_INPUT_SAMPLES;
  format->place_unit = XH_PLACE_LINE;
  format->flags = XH_FORMAT_CPUS | XH_FORMAT_LABELS | XH_FORMAT_NAMED_FRAMES | XH_FORMAT_NO_TIMES;
  return XH_OK;
}

static int32_t read_script(void *state, const xh_feed *feed) {
  raw_line *line = feed->worker;
  line->number = ++((scripted *)state)->lines + 1;
  return read_line(feed, line->text) ? XH_OK : XH_DONE;
}

static xh_array take_frames(const xh_feed *feed, char *names, xh_frame frames[MOST_FRAMES]) {
  size_t first = MOST_FRAMES;
  while (names && first) {
    xh_function function = {.size = sizeof function, .symbol = strsep(&names, ";")};
    frames[--first] = (xh_frame){.function = feed->named_function(feed, &function, NULL)};
  }
  return xh_array_of(frames + first, MOST_FRAMES - first, sizeof *frames);
}

static int32_t decode(void *state, const xh_feed *feed) {
  const raw_line *line = feed->worker;
  xh_sample sample = {.traits = XH_SAMPLE_HAS_CPU};
  int64_t thread;
  uint64_t amounts[METRICS];
  char label[LINE_SIZE], names[LINE_SIZE];
  if (!line->text[0])
    return XH_OK;
  if (sscanf(line->text, "%" SCNd64 " %u %" SCNu64 " %255s %" SCNu64 " %" SCNu64 " %255s", &thread,
             &sample.cpu, &sample.count, label, &amounts[0], &amounts[1], names) != 7) {
    feed->repair(feed, "bad_lines", "bad lines", 1, line->number);
    return XH_OK;
  }
  xh_weight weights[METRICS];
  size_t count = 0;
  for (uint32_t metric = 0; metric < METRICS; metric++)
    if (amounts[metric] && feed->wants_metric(feed, metric))
      weights[count++] = (xh_weight){amounts[metric] * ((scripted *)state)->scale, metric, 0};
  xh_value value = {.type = XH_VALUE_TEXT, .name = "tenant", .text = label};
  xh_frame frames[MOST_FRAMES];
  sample.thread = feed->thread(feed, 1, thread);
  sample.weights = xh_array_of(weights, count, sizeof *weights);
  sample.values = xh_array_of(&value, *label != '-', sizeof value);
  sample.frames = take_frames(feed, names, frames);
  feed->add_samples(feed, xh_array_of(&sample, count > 0, sizeof sample));
  return XH_OK;
}

static void review(void *state, const xh_feed *feed, const xh_review *seen) {
  if (((scripted *)state)->scale > 1 && !seen->is_empty)
    feed->report(feed, XH_NOTE, XH_NO_PLACE, "its weights are scaled");
}

static const xh_option options[] = {{XH_OPTION("weight-scale", XH_INTEGER, scripted, scale),
                                     .initial = "1", .minimum = 1, .help = "multiply all weights"}};

static const xh_source source = {
    .head = XH_SOURCE_HEAD("scripted", scripted, "samples for tests"),
    .probe = probe,
    .open = open_script,
    .read = read_script,
    .options = XH_ARRAY(options),
    .worker_size = sizeof(raw_line),
    .decode = decode,
    .review = review,
};
XH_EXPORT(source)
