// Hot lines for people: as a ranking, and within the source of their functions.
#include "source.h"

#include <xhost/kit/names.h>
#include <xhost/kit/table.h>
#include <xhost/views/titles.h>

enum { LONGEST_NAME = 48, TAB_SIZE = 4, CONTEXT = 2, LONGEST_GAP = 12 };

// The lines of one function that lie in one file.
typedef struct block {
  const xh_hot_line *lines; // by number
  size_t count;
  uint64_t self;
  uint64_t largest_total;
} block;

static void put_heading(const listing *view) {
  xh_put(view->out, "Source lines by ");
  xh_put_plain(view->out, xh_metric_of(view->host)->name);
  xh_printf(view->out, ": %s in all", xh_weight_label(view->host, view->hot.total).text);
  if (view->hot.unplaced)
    xh_printf(view->out, ", %s in code without lines",
              xh_share_label((double)view->hot.unplaced, (double)view->hot.total).text);
  xh_put_char(view->out, '\n');
}

static void put_footing(const listing *view) {
  if (view->hidden)
    xh_printf(view->out, "\n%s more; --top 0 shows all\n", xh_count_label(view->hidden).text);
}

static void add_figure(const listing *view, xh_table *table, uint64_t weight) {
  xh_table_cell(table, weight ? xh_weight_label(view->host, weight).text : "");
  xh_table_cell(table, weight ? xh_share_label((double)weight, (double)view->hot.total).text : "");
}

static void add_text(xh_table *table, const char *text) {
  char spaced[XH_LONGEST_SOURCE_LINE * TAB_SIZE + 1];
  size_t size = 0;
  for (; text && *text; text++)
    do
      spaced[size++] = (char)(*text == '\t' ? ' ' : *text);
    while (*text == '\t' && size % TAB_SIZE);
  spaced[size] = '\0';
  xh_table_cell(table, spaced);
}

bool write_ranking(listing *view) {
  xh_table *table = xh_table_create("self|share|total|share|<line|<function|<source");
  xh_buffer name;
  xh_buffer_init(&name);
  XH_EACH (xh_hot_line, line, XH_VIEW(view->hot.lines)) {
    add_figure(view, table, line->self);
    add_figure(view, table, line->total);
    xh_table_cellf(table, "%s:%u", xh_file_name(line->source.file).bytes, line->source.line);
    xh_buffer_clear(&name);
    xh_put_fitted(&name.output, line->source.name, LONGEST_NAME);
    xh_table_cell(table, xh_buffer_text(&name).bytes);
    add_text(table, bare_text(view, line));
  }
  xh_buffer_deinit(&name);
  put_heading(view);
  xh_put_char(view->out, '\n');
  bool ok = xh_table_finish(table, view->out);
  put_footing(view);
  return ok;
}

static int compare_functions(const xh_hot_line *left, const xh_hot_line *right) {
  int order = strcmp(left->source.name, right->source.name);
  return order ? order : strcmp(left->source.file, right->source.file);
}

static int in_source_order(const void *left_item, const void *right_item) {
  const xh_hot_line *left = left_item, *right = right_item;
  int order = compare_functions(left, right);
  return order ? order : XH_COMPARE(left->source.line, right->source.line);
}

static int hottest_first(const void *left_item, const void *right_item) {
  const block *left = left_item, *right = right_item;
  int order = XH_COMPARE(right->self, left->self);
  order = order ? order : XH_COMPARE(right->largest_total, left->largest_total);
  return order ? order : compare_functions(left->lines, right->lines);
}

static void add_row(listing *view, xh_table *table, const xh_hot_line *near, uint32_t number) {
  const char *text = xh_source_text(&view->files, near, number);
  bool is_hot = number == near->source.line;
  if (!text && !is_hot)
    return;
  add_figure(view, table, is_hot ? near->self : 0);
  add_figure(view, table, is_hot ? near->total : 0);
  xh_table_cellf(table, "%u", number);
  add_text(table, text);
}

// The lines between two numbers, which lie before the hot one. A long stretch keeps only its ends.
static void add_cold_rows(listing *view, xh_table *table, const xh_hot_line *hot, uint32_t after) {
  uint32_t before = hot->source.line;
  bool is_long = before - after > LONGEST_GAP;
  for (uint32_t number = after + 1; number < before; number++) {
    if (is_long && number == after + CONTEXT + 1)
      number = before - CONTEXT;
    add_row(view, table, hot, number);
  }
}

static bool put_block(listing *view, const block *function) {
  const xh_place_line *first = &function->lines->source;
  xh_put_char(view->out, '\n');
  xh_put_plain(view->out, first->name);
  xh_put(view->out, " in ");
  xh_put_plain(view->out, first->file);
  xh_put_char(view->out, '\n');
  xh_table *table = xh_table_create("self|share|total|share|line|<source");
  bool knows_start = first->function_line && first->function_line <= first->line;
  uint32_t last = knows_start ? first->function_line - 1
                              : first->line - (uint32_t)xh_least(first->line, CONTEXT + 1);
  for (const xh_hot_line *line = function->lines; line < function->lines + function->count;
       line++) {
    add_cold_rows(view, table, line, last);
    add_row(view, table, line, last = line->source.line);
  }
  for (uint32_t number = last + 1; number - last <= CONTEXT; number++)
    add_row(view, table, &function->lines[function->count - 1], number);
  return xh_table_finish(table, view->out);
}

bool write_functions(listing *view) {
  XH_VECTOR(block) blocks = {0};
  bool ok = true;
  XH_SORT(view->hot.lines, in_source_order);
  XH_EACH (xh_hot_line, line, XH_VIEW(view->hot.lines)) {
    bool is_new = !blocks.count || compare_functions(line - 1, line) != 0;
    if (is_new && !(ok = XH_PUSH(blocks, (block){.lines = line})))
      break;
    block *function = &blocks.items[blocks.count - 1];
    function->count++;
    xh_add_to(&function->self, line->self);
    if (line->total > function->largest_total)
      function->largest_total = line->total;
  }
  XH_SORT(blocks, hottest_first);
  put_heading(view);
  for (size_t i = 0; ok && i < blocks.count; i++)
    ok = put_block(view, &blocks.items[i]);
  put_footing(view);
  free(blocks.items);
  return ok;
}
