// The comparison for people, as plain text or Markdown.
#include "show.h"
#include <math.h>
#include <stdio.h>
#include <xhost/kit/table.h>

enum { FIGURE_COLUMNS = 8 };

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

static xh_label change_label(double fraction, int decimals) {
  xh_label label = {"-"};
  // Adding 0 turns a negative zero into a positive one.
  double scale = pow(10, decimals), percent = round(fraction * 100 * scale) / scale + 0.0;
  if (percent >= 1e4)
    snprintf(label.text, sizeof label.text, "%.3gx", fraction + 1);
  else if (!isnan(percent))
    snprintf(label.text, sizeof label.text, "%+.*f%%", decimals, percent);
  return label;
}

static xh_label cost_label(const run_set *set, double cost) {
  if (isnan(cost))
    return (xh_label){"-"};
  return is_sampled(set) ? xh_count_label((uint64_t)llround(cost))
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

static const char *plural(size_t count) { return count == 1 ? "" : "s"; }

static void put_method(xh_output *out, const judgement *result) {
  const run_set *set = result->set;
  xh_printf(out, "Compared %s in %zu baseline run%s and %zu new run%s.\n", measure_of(set),
            set->baseline_count, plural(set->baseline_count), candidate_count(set),
            plural(candidate_count(set)));
  if (isnan(result->drift))
    xh_put(out, "Whole-run drift is unknown, since too few functions are in every run.\n\n");
  else
    xh_printf(out, "Whole-run drift is %s, and is taken out of each change.\n\n",
              change_label(result->drift, 1).text);
}

static void put_conclusion(xh_output *out, const judgement *result) {
  const size_t *counts = result->counts;
  double percent = 100 * result->limit;
  size_t open = counts[INCONCLUSIVE];
  if (counts[SLOWER])
    xh_printf(out, "Regression: %zu function%s slower by over %g%%.\n", counts[SLOWER],
              counts[SLOWER] == 1 ? " is" : "s are", percent);
  else if (open == 0 && counts[SAME] + counts[FASTER] == 0)
    xh_put(out, "The result is inconclusive: no function of any weight is on both sides.\n");
  else if (open == 0)
    xh_printf(out, "No function is slower by over %g%%.\n", percent);
  else if (result->set->runs.count == 2)
    xh_put(out, "The result is inconclusive: one run a side shows what differs, but not whether\n"
                "that is more than any two runs differ. Give three or more runs a side.\n");
  else
    xh_printf(out,
              "No regression is shown, but the result is inconclusive for %zu function%s.\nMore "
              "runs may settle it.\n",
              open, plural(open));
}

static size_t shown_count(const judgement *result, bool shows_all) {
  return result->changes.count - (shows_all ? 0 : result->counts[NEGLIGIBLE]);
}

static void put_ending(xh_output *out, const judgement *result, bool shows_all) {
  size_t hidden = result->changes.count - shown_count(result, shows_all);
  xh_put_char(out, '\n');
  if (hidden)
    xh_printf(out, "Not judged: %s function%s below %g%% of the self time (--all shows them).\n",
              xh_count_label(hidden).text, plural(hidden), 100 * result->least_share);
  put_conclusion(out, result);
}

static xh_table *create_table(const run_set *set, uint32_t width) {
  char headings[128] = "<", *end = headings + 1;
  for (size_t column = 0; column < FIGURE_COLUMNS; column++)
    if (has_column(set, column, width))
      end = stpcpy(stpcpy(end, columns[column].heading), "|");
  stpcpy(end, "<function");
  return xh_table_create(headings);
}

bool write_text(xh_output *out, const judgement *result, bool shows_all) {
  xh_table *table = create_table(result->set, out->columns);
  for (size_t i = 0; i < shown_count(result, shows_all); i++) {
    row figures_row = row_of(result->set, &result->changes.items[i]);
    for (size_t column = 0; column < FIGURE_COLUMNS; column++)
      if (has_column(result->set, column, out->columns))
        xh_table_cell(table, figures_row.cells[column].text);
    xh_table_cell(table, result->changes.items[i].name);
  }
  put_method(out, result);
  bool is_written = xh_table_finish(table, out);
  put_ending(out, result, shows_all);
  return is_written;
}

// Within a code span only its own fence and the table's bars mean anything. The first cannot be
// escaped, nor can a backslash before a bar, so both are spelled out like control characters.
static const char *replace_in_code_span(uint32_t character) {
  return character == '|' ? "\\|" : character == '`' ? "\\x60" : character == '\\' ? "\\x5c" : NULL;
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

void write_markdown(xh_output *out, const judgement *result, bool shows_all) {
  put_method(out, result);
  put_markdown_headings(out, result->set);
  for (size_t i = 0; i < shown_count(result, shows_all); i++) {
    const change *its = &result->changes.items[i];
    row figures_row = row_of(result->set, its);
    for (size_t column = 0; column < FIGURE_COLUMNS; column++) {
      const char *stress = its->verdict == SLOWER && column < 2 ? "**" : "";
      if (has_column(result->set, column, 0))
        xh_printf(out, "| %s%s%s ", stress, figures_row.cells[column].text, stress);
    }
    xh_put(out, "| `");
    xh_put_replacing(out, *its->name ? its->name : " ", replace_in_code_span, "\\");
    xh_put(out, "` |\n");
  }
  put_ending(out, result, shows_all);
}
