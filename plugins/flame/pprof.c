// pprof's sample types and samples. The first value of each sample is its calls or samples, and the
// chosen metrics follow. A metric comes by address where single samples carried it, and else by
// function, from its tree.
#include "flame.h"
#include "pprof_file.h"

#include <xhost/formats/pprof.h>
#include <xhost/views/levels.h>

enum { COUNT_COLUMN };

typedef struct column {
  uint32_t metric;
  const metric_weights *weights; // of a later metric, if the samples carried it
} column;

typedef struct exporter {
  const profile *calls;
  pprof_file file;
  xh_array metrics;
  XH_VECTOR(column) columns;
  XH_VECTOR(uint64_t) values; // by column
  XH_VECTOR(uint64_t) path;   // location ids, the root's last
  bool shows_process;
} exporter;

static bool may_go_on(const exporter *self) {
  return !self->file.has_failed && !(self->calls->out->flags & XH_OUTPUT_BROKEN);
}

static const xh_metric *metric_at(const exporter *self, uint32_t metric) {
  return XH_AT(xh_metric, self->metrics, metric);
}

static bool list_columns(exporter *self) {
  const profile *calls = self->calls;
  if (!XH_PUSH(self->columns, (column){.metric = XH_NONE}))
    return false;
  for (uint32_t metric = 0; metric < self->metrics.count; metric++) {
    column added = {.metric = metric};
    if (calls->stacks && metric > 0)
      added.weights = sampled_weights(calls->stacks, calls->host, calls->tree, metric);
    if (!(metric_at(self, metric)->flags & XH_METRIC_SAMPLES) && !XH_PUSH(self->columns, added))
      return false;
  }
  return XH_EXTEND(self->values, self->columns.count);
}

static Pprof__Measure measure_of(exporter *self, const char *name, const char *unit) {
  Pprof__Measure measure = PPROF__MEASURE__INIT;
  measure.name = pprof_string(&self->file, name);
  measure.unit = pprof_string(&self->file, unit);
  return measure;
}

static void put_header(exporter *self) {
  const profile *calls = self->calls;
  const xh_trace *trace = calls->trace;
  Pprof__Measure measure = measure_of(self, is_sampled(calls) ? "samples" : "calls", XH_UNIT_COUNT);
  PPROF_PUT_ONE(&self->file, measures, &measure);
  for (size_t i = COUNT_COLUMN + 1; i < self->columns.count; i++) {
    const xh_metric *metric = metric_at(self, self->columns.items[i].metric);
    measure = measure_of(self, metric->name, exported_unit(calls, metric));
    PPROF_PUT_ONE(&self->file, measures, &measure);
  }
  const xh_metric *first = metric_at(self, 0);
  measure = measure_of(self, first->name, exported_unit(calls, first));
  Pprof__Profile header = PPROF__PROFILE__INIT;
  header.default_measure = measure.name;
  header.period_measure = first->flags & XH_METRIC_OF_PERIODS ? &measure : NULL;
  if (trace->frequency && trace->last_time > trace->first_time)
    header.duration_nanoseconds =
        exported_amount(trace->last_time - trace->first_time, trace->frequency);
  pprof_put(&self->file, &header);

  PPROF_PUT_ONE(&self->file, comments, pprof_string(&self->file, calls->title));
  XH_EACH (xh_caption_line, line, XH_VIEW(calls->caption.lines)) {
    if (line->kind != XH_CAPTION_FIGURE)
      PPROF_PUT_ONE(&self->file, comments, pprof_string(&self->file, line->text));
  }
}

// Takes the values, and leaves them zero.
static void put_sample(exporter *self, uint64_t *locations, size_t depth, uint32_t thread) {
  Pprof__Tag tag = PPROF__TAG__INIT, *tags = &tag;
  Pprof__Sample sample = PPROF__SAMPLE__INIT;
  sample.n_locations = depth;
  sample.locations = locations;
  sample.n_values = self->values.count;
  sample.values = self->values.items;
  if (thread != XH_NONE) {
    xh_label id = xh_thread_label(xh_thread_of(self->calls->host, thread), self->shows_process);
    tag.key = pprof_string(&self->file, XH_PPROF_THREAD_LABEL);
    tag.text = pprof_string(&self->file, id.text);
    sample.n_tags = 1;
    sample.tags = &tags;
  }
  for (size_t i = 0; i < self->values.count; i++)
    self->values.items[i] = xh_least(self->values.items[i], INT64_MAX);
  PPROF_PUT_ONE(&self->file, samples, &sample);
  memset(self->values.items, 0, self->values.count * sizeof *self->values.items);
}

static bool put_stack(exporter *self, uint32_t index) {
  const xh_places *places = &self->calls->stacks->places;
  const xh_place_path *paths = places->paths.items;
  self->path.count = 0;
  for (uint32_t at = index; at != XH_NONE; at = paths[at].parent)
    if (!XH_PUSH(self->path, pprof_place_location(&self->file, places, paths[at].place)))
      return false;
  self->values.items[COUNT_COLUMN] = paths[index].count;
  for (size_t i = COUNT_COLUMN + 1; i < self->columns.count; i++) {
    const metric_weights *weights = self->columns.items[i].weights;
    if (weights && index < weights->by_path.count)
      self->values.items[i] = weights->by_path.items[index];
    else if (self->columns.items[i].metric == 0)
      self->values.items[i] = paths[index].weight;
  }
  put_sample(self, self->path.items, self->path.count, paths[index].thread);
  return true;
}

static bool put_stacks(exporter *self) {
  const xh_places *places = &self->calls->stacks->places;
  pprof_name_program(&self->file, places);
  for (uint32_t i = 0; i < places->paths.count && may_go_on(self); i++)
    if (places->paths.items[i].count && !put_stack(self, i))
      return false;
  return true;
}

// The counts go with the first metric.
static bool put_tree(exporter *self, xh_array nodes, uint32_t metric, size_t column_index) {
  const profile *calls = self->calls;
  XH_EACH (xh_node, node, nodes)
    if (!XH_EXTEND(self->path, (size_t)node->depth + 1))
      return false;
  uint64_t frequency = xh_metric_frequency(calls->host, metric_at(self, metric)), total = 0;
  xh_walk walk;
  xh_walk_init(&walk, calls->host, nodes, XH_WALK_BY_SUM);
  for (const xh_node *node; may_go_on(self) && (node = xh_walk_next(&walk));) {
    uint64_t *innermost = self->path.items + self->path.count - 1 - node->depth;
    *innermost = pprof_function_location(&self->file, node->function);
    uint64_t count = is_sampled(calls) ? samples_ending_at(node) : node->count;
    if (!count && !node->self)
      continue;
    uint64_t before = exported_amount(total, frequency);
    xh_add_to(&total, node->self);
    self->values.items[COUNT_COLUMN] = metric == 0 ? count : 0;
    self->values.items[column_index] = exported_amount(total, frequency) - before;
    put_sample(self, innermost, (size_t)node->depth + 1, node->thread);
  }
  return xh_walk_deinit(&walk);
}

static bool put_further_tree(exporter *self, size_t column_index) {
  const profile *calls = self->calls;
  uint32_t metric = self->columns.items[column_index].metric;
  xh_array nodes = xh_weights(calls->host)->tree(calls->host, calls->tree, metric);
  if (calls->stacks)
    xh_report(calls->host, XH_NOTE,
              "%s is counted by function; name it first in --metric to get its lines",
              metric_at(self, metric)->name);
  xh_node_list shallow = {0};
  uint64_t levels = calls->depth ? calls->depth : xh_levels_to_spell(calls->host, nodes);
  bool ok = xh_keep_levels(&nodes, levels, &shallow) && put_tree(self, nodes, metric, column_index);
  free(shallow.items);
  return ok;
}

static bool put_samples(exporter *self) {
  bool counts_lead = metric_at(self, 0)->flags & XH_METRIC_SAMPLES;
  bool ok = self->calls->stacks
                ? put_stacks(self)
                : put_tree(self, self->calls->nodes, 0, counts_lead ? COUNT_COLUMN : 1);
  for (size_t i = COUNT_COLUMN + 1; ok && i < self->columns.count; i++)
    if (self->columns.items[i].metric != 0 && !self->columns.items[i].weights)
      ok = put_further_tree(self, i);
  return ok;
}

bool write_pprof(const profile *calls) {
  exporter self = {.calls = calls,
                   .metrics = xh_weights(calls->host)->metrics(calls->host),
                   .shows_process = xh_thread_ids_repeat(calls->host)};
  bool ok = list_columns(&self) && pprof_begin(&self.file, calls->host, calls->out);
  if (ok) {
    put_header(&self);
    ok = put_samples(&self);
    ok &= pprof_end(&self.file, calls->title);
  }
  free(self.columns.items);
  free(self.values.items);
  free(self.path.items);
  return ok;
}
