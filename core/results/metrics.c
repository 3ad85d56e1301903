#include "results/metrics.h"

#include "base/message.h"
#include "results/repairs.h"

#include <strings.h>
#include <xhost/kit/write.h>
#include <xhost/options.h>

enum { MOST_LISTED = 20 };

static const xh_metric time_metric = {sizeof(xh_metric), 0, "time", XH_UNIT_TICKS, NULL};
static const xh_metric samples_metric = {sizeof(xh_metric), XH_METRIC_SAMPLES, "samples",
                                         XH_UNIT_COUNT, NULL};

const xh_metric *plain_metric(uint32_t contents) {
  return contents & XH_INPUT_SAMPLED ? &samples_metric : &time_metric;
}

static bool is_word(xh_text word, const char *text, size_t size) {
  return word.size == size && strncasecmp(word.bytes, text, size) == 0;
}

static bool has_alias(const xh_metric *metric, xh_text word) {
  for (const char *at = metric->aliases; at; at = strchr(at, '|') ? strchr(at, '|') + 1 : NULL)
    if (is_word(word, at, strcspn(at, "|")))
      return true;
  return false;
}

// The index among the input's metrics, or XH_NONE.
static uint32_t find_metric(const xh_input *input, xh_text word) {
  uint32_t found = XH_NONE;
  for (uint32_t i = 0; i < input->metrics.count; i++) {
    const xh_metric *metric = XH_AT(xh_metric, input->metrics, i);
    if (is_word(word, metric->name, strlen(metric->name)))
      return i;
    found = found == XH_NONE && has_alias(metric, word) ? i : found;
  }
  return found;
}

static uint32_t find_namesake(const xh_input *input, const xh_metric *metric) {
  return find_metric(input, (xh_text){metric->name, strlen(metric->name)});
}

// Counts of different events do not add up, but any two times or sizes do.
static bool add_up(const xh_metric *left, const xh_metric *right) {
  return strcmp(left->unit, right->unit) == 0 &&
         (strcmp(left->unit, XH_UNIT_COUNT) != 0 || strcasecmp(left->name, right->name) == 0);
}

static bool refuse(const xh_input *input, xh_text word, failure *error) {
  xh_buffer known;
  xh_output *out = xh_buffer_init(&known);
  for (uint32_t i = 0; i < input->metrics.count && i < MOST_LISTED; i++)
    xh_printf(out, "%s, ", XH_AT(xh_metric, input->metrics, i)->name);
  xh_put(out, input->metrics.count > MOST_LISTED ? "..., " : "");
  failure_set(error, true, "--metric: %s has no metric '%.*s'; its metrics are: %s%s",
              input_name(input->path), (int)word.size, word.bytes, xh_buffer_text(&known).bytes,
              plain_metric(input->contents)->name);
  xh_buffer_deinit(&known);
  return false;
}

static uint32_t measure_named(const metric_table *table, const char *name) {
  for (uint32_t i = table->follows_leads; i < table->measures.count; i++)
    if (strcmp(table->measures.items[i].name, name) == 0)
      return i;
  return XH_NONE;
}

static bool list_measure(metric_table *table, const xh_metric *metric, failure *error) {
  return measure_named(table, metric->name) != XH_NONE ||
         (XH_PUSH(table->listed, (uint32_t)table->measures.count) &&
          XH_PUSH(table->measures, *metric)) ||
         fail_memory(error);
}

static bool choose_one(metric_table *table, xh_text word, failure *error) {
  const char *plain = plain_metric(table->trace->contents)->name;
  if (is_word(word, plain, strlen(plain)))
    return XH_PUSH(table->listed, PLAIN_METRIC) || fail_memory(error);
  const xh_input *first = XH_AT(xh_input, table->trace->inputs, 0);
  if (find_metric(first, word) == XH_NONE)
    return refuse(first, word, error);
  const xh_metric *metric = XH_AT(xh_metric, first->metrics, find_metric(first, word));
  XH_EACH (xh_input, input, table->trace->inputs) {
    uint32_t index = find_namesake(input, metric);
    if (index == XH_NONE)
      return refuse(input, word, error);
    const char *unit = XH_AT(xh_metric, input->metrics, index)->unit;
    if (strcmp(unit, metric->unit) != 0)
      return fail(error, "%s is in %s in %s, and in %s in %s, which do not add up", metric->name,
                  metric->unit, input_name(first->path), unit, input_name(input->path));
  }
  return list_measure(table, metric, error);
}

// A comma between slashes is part of a name, as in "cpu/event=0xc4,umask=0x20/".
static xh_text take_word(const char **list) {
  const char *start = *list + strspn(*list, " ");
  const char *end = start;
  for (bool is_inside = false; *end && (is_inside || *end != ','); end++)
    is_inside = *end == '/' ? !is_inside && strchr(end + 1, '/') : is_inside;
  *list = *end ? end + 1 : NULL;
  while (end > start && end[-1] == ' ')
    end--;
  return (xh_text){start, (size_t)(end - start)};
}

bool metrics_choose(metric_table *table, xh_array lists, failure *error) {
  if (table->trace->inputs.count == 0)
    lists.count = 0;
  XH_EACH (xh_string, list, lists)
    for (const char *rest = *list; rest;)
      if (!choose_one(table, take_word(&rest), error))
        return false;
  bool is_sampled = table->trace->contents & XH_INPUT_SAMPLED;
  table->follows_leads = is_sampled && table->measures.count == 0;
  bool has_room = (!table->follows_leads || XH_PUSH(table->measures, samples_metric)) &&
                  (table->listed.count || XH_PUSH(table->listed, is_sampled ? 0 : PLAIN_METRIC));
  table->chosen_count = table->listed.count;
  return has_room || fail_memory(error);
}

static bool all_inputs_have(const metric_table *table, const xh_metric *metric) {
  XH_EACH (xh_input, input, table->trace->inputs) {
    uint32_t index = find_namesake(input, metric);
    if (index == XH_NONE || !add_up(metric, XH_AT(xh_metric, input->metrics, index)))
      return false;
  }
  return true;
}

bool metrics_add_others(metric_table *table, failure *error) {
  if (table->follows_leads && table->listed.items[0] != 0 && !XH_PUSH(table->listed, 0))
    return fail_memory(error);
  XH_EACH (xh_metric, metric, XH_AT(xh_input, table->trace->inputs, 0)->metrics) {
    if (all_inputs_have(table, metric) && !list_measure(table, metric, error))
      return false;
  }
  return true;
}

bool metrics_bind(metric_table *table, const xh_input *input, uint32_t lead, failure *error) {
  table->lead = lead < input->metrics.count ? lead : XH_NONE;
  table->measure_of.count = 0;
  for (uint32_t i = 0; i < input->metrics.count; i++)
    if (!XH_PUSH(table->measure_of, XH_NONE))
      return fail_memory(error);
  for (uint32_t measure = table->follows_leads; measure < table->measures.count; measure++)
    table->measure_of.items[find_namesake(input, &table->measures.items[measure])] = measure;
  if (table->follows_leads && table->lead != XH_NONE)
    table->measure_of.items[lead] = 0;
  return true;
}

static void unlist(metric_table *table, uint32_t measure) {
  size_t kept = table->chosen_count;
  for (size_t i = kept; i < table->listed.count; i++)
    if (table->listed.items[i] != measure)
      table->listed.items[kept++] = table->listed.items[i];
  table->listed.count = kept;
}

void metrics_end_input(metric_table *table, const xh_input *input) {
  if (!table->follows_leads)
    return;
  const xh_metric *lead =
      table->lead == XH_NONE ? &samples_metric : XH_AT(xh_metric, input->metrics, table->lead);
  unlist(table, measure_named(table, lead->name)); // this input's part went to the first measure
  xh_metric *first = &table->measures.items[0];
  if (!table->lead_inputs[0] || (add_up(first, lead) && strcmp(lead->name, first->name) < 0)) {
    *first = *lead;
    table->lead_inputs[0] = input;
  } else if (!add_up(first, lead)) {
    table->other_lead = *lead;
    table->lead_inputs[1] = input;
  }
}

void metrics_settle(metric_table *table) {
  if (!table->follows_leads)
    return;
  xh_metric *first = &table->measures.items[0];
  if (table->other_lead.name && table->listed.items[0] == 0)
    message(XH_WARNING, "%s has %s and %s has %s, which do not add up, so the metric is samples",
            input_name(table->lead_inputs[0]->path), first->name,
            input_name(table->lead_inputs[1]->path), table->other_lead.name);
  if (!table->other_lead.name && !(first->flags & XH_METRIC_SAMPLES))
    return;
  unlist(table, 0);
  for (size_t i = 0; i < table->chosen_count; i++)
    table->listed.items[i] = PLAIN_METRIC;
}

bool metrics_describe(metric_table *table, failure *error) {
  for (size_t i = 0; i < table->listed.count; i++) {
    uint32_t measure = table->listed.items[i];
    xh_metric metric = measure == PLAIN_METRIC ? *plain_metric(table->trace->contents)
                                               : table->measures.items[measure];
    metric.flags |= measure == 0 ? XH_METRIC_COUNTED : 0;
    if (!XH_PUSH(table->descriptions, metric))
      return fail_memory(error);
  }
  return true;
}

void metrics_deinit(metric_table *table) {
  free(table->measures.items);
  free(table->listed.items);
  free(table->descriptions.items);
  free(table->measure_of.items);
}
