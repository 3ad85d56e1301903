// The comparison for people, as plain text or Markdown.
#include "show.h"
#include <stdio.h>
#include <xhost/kit/table.h>

enum { FIGURE_COLUMNS = 8, MOST_EXTRA_CALLS = 10 };

typedef struct row {
  xh_label cells[FIGURE_COLUMNS];
} row;

static const struct {
  const char *heading;
  uint32_t least_width; // a narrower terminal needs its room for the names
  bool is_of_calls;
} columns[FIGURE_COLUMNS] = {{"verdict", 0, false},      {"change", 0, false},
                             {"95% interval", 0, false}, {"before", 100, false},
                             {"after", 90, false},       {"share", 0, false},
                             {"calls", 110, true},       {"calls change", 78, true}};

// `width` is 0 for any.
static bool has_column(const run_set *set, size_t column, uint32_t width) {
  return !(columns[column].is_of_calls && is_sampled(set)) &&
         (!width || width >= columns[column].least_width);
}

static xh_label rate_label(double rate) {
  xh_label label;
  if (rate >= 100)
    return xh_count_label((uint64_t)llround(rate));
  snprintf(label.text, sizeof label.text, "%.*f",
           rate > 0 ? (int)fmin(12, 2 - floor(log10(rate))) : 0, rate);
  return label;
}

static xh_label cost_label(const run_set *set, double cost) {
  if (isnan(cost))
    return (xh_label){"-"};
  return set->measure == BY_CALLS ? rate_label(cost)
         : is_sampled(set)        ? xh_metric_label(set->host, set->metric, cost)
                                  : xh_time_label(cost, set->frequency);
}

static row row_of(const run_set *set, const change *its) {
  const side *latest = its->candidate.runs ? &its->candidate : &its->baseline;
  double more_calls = its->candidate.calls / its->baseline.calls - 1;
  row made = {{{""},
               change_label(its->estimate, 1),
               {"-"},
               cost_label(set, its->baseline.cost),
               cost_label(set, its->candidate.cost),
               xh_share_label(latest->share, 1),
               xh_count_label((uint64_t)llround(fmax(0, latest->calls))),
               change_label(isfinite(more_calls) ? more_calls : NAN, 1)}};
  snprintf(made.cells[0].text, sizeof made.cells[0].text, "%s", verdict_word(its->verdict));
  if (!isnan(its->low))
    snprintf(made.cells[2].text, sizeof made.cells[2].text, "%.16s to %.16s",
             change_label(its->low, 0).text, change_label(its->high, 0).text);
  return made;
}

static xh_table *create_table(const run_set *set, uint32_t width) {
  char headings[128] = "<", *end = headings + 1;
  for (size_t column = 0; column < FIGURE_COLUMNS; column++)
    if (has_column(set, column, width))
      end = stpcpy(stpcpy(end, columns[column].heading), "|");
  stpcpy(end, "<function");
  return xh_table_create(headings);
}

static bool put_changes(xh_output *out, const judgement *result, size_t count) {
  xh_table *table = create_table(result->set, out->columns);
  for (const change *its = result->changes.items; its < result->changes.items + count; its++) {
    row figures_row = row_of(result->set, its);
    for (size_t column = 0; column < FIGURE_COLUMNS; column++)
      if (has_column(result->set, column, out->columns))
        xh_table_cell(table, figures_row.cells[column].text);
    xh_table_cell(table, its->name);
  }
  return xh_table_finish(table, out);
}

static void put_markdown_headings(xh_output *out, const run_set *set) {
  for (size_t column = 0; column < FIGURE_COLUMNS; column++)
    if (has_column(set, column, 0))
      xh_printf(out, "| %s ", columns[column].heading);
  xh_put(out, "| function |\n|:--|");
  for (size_t column = 1; column < FIGURE_COLUMNS; column++)
    xh_put(out, has_column(set, column, 0) ? "--:|" : "");
  xh_put(out, ":--|\n");
}

static void put_markdown_changes(xh_output *out, const judgement *result, size_t count) {
  put_markdown_headings(out, result->set);
  for (const change *its = result->changes.items; its < result->changes.items + count; its++) {
    row figures_row = row_of(result->set, its);
    for (size_t column = 0; column < FIGURE_COLUMNS; column++) {
      const char *stress = its->verdict == SLOWER && column < 2 ? "**" : "";
      if (has_column(result->set, column, 0))
        xh_printf(out, "| %s%s%s ", stress, figures_row.cells[column].text, stress);
    }
    xh_put(out, "| ");
    put_name(out, its->name, (layout){.is_markdown = true});
    xh_put(out, " |\n");
  }
}

static void put_waiters(xh_output *out, const judgement *result, size_t count, layout chosen) {
  for (const change *its = result->changes.items; its < result->changes.items + count; its++) {
    if (!its->waits)
      continue;
    xh_put_char(out, '\n');
    put_name(out, its->name, chosen);
    xh_put(out, " seems only to wait for other threads, so it is listed late.\n");
  }
}

static void put_extra_calls(xh_output *out, const judgement *result, layout chosen) {
  size_t all = result->extra_calls.count;
  size_t count = chosen.shows_all ? all : (size_t)xh_least(all, MOST_EXTRA_CALLS);
  xh_put(out, count ? "\nCalled more often, per call of the caller:\n" : "");
  for (size_t i = 0; i < count; i++) {
    const extra_calls *extra = &result->extra_calls.items[i];
    xh_put(out, "- ");
    put_name(out, extra->name, chosen);
    xh_printf(out, ", from %s to %s times in ", rate_label(extra->before).text,
              rate_label(extra->after).text);
    put_name(out, extra->caller, chosen);
    if (extra->cost > 0)
      xh_printf(out, ", which changes that caller's time by %s", change_label(extra->cost, 1).text);
    xh_put_char(out, '\n');
  }
  if (count < all)
    xh_printf(out, "- %s more; --all shows them\n", xh_count_label(all - count).text);
}

bool write_report(xh_output *out, const judgement *result, layout chosen) {
  size_t count = result->changes.count - (chosen.shows_all ? 0 : result->counts[NEGLIGIBLE]);
  put_method(out, result, chosen);
  if (chosen.is_markdown)
    put_markdown_changes(out, result, count);
  else if (!put_changes(out, result, count))
    return false;
  put_waiters(out, result, count, chosen);
  put_extra_calls(out, result, chosen);
  put_conclusion(out, result, chosen);
  return true;
}
