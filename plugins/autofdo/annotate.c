// The hottest source lines, for people: each with its text and the calls that it was inlined by.
#include "writers.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <xhost/kit/names.h>
#include <xhost/xhost.h>

enum { LONGEST_SOURCE_LINE = 200, MOST_TARGETS = 3, MARGIN = 2 };

typedef struct hot_line {
  const position *place;
  size_t rank; // in the profile, which breaks ties
  char source[LONGEST_SOURCE_LINE + 1];
} hot_line;

typedef struct listing {
  xh_output *out;
  const profile *all;
  const sampled_code *code;
  XH_VECTOR(hot_line) lines;
  int count_width;
} listing;

static int hottest_first(const void *left, const void *right) {
  const hot_line *a = left, *b = right;
  return a->place->weight != b->place->weight ? XH_COMPARE(b->place->weight, a->place->weight)
                                              : XH_COMPARE(a->rank, b->rank);
}

static int in_source_order(const void *left, const void *right) {
  const position *a = ((const hot_line *)left)->place, *b = ((const hot_line *)right)->place;
  int order = strcmp(a->file, b->file);
  return order ? order : XH_COMPARE(a->line, b->line);
}

static FILE *open_regular(const xh_host *host, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return NULL;
  xh_note_file(host, path);
  return fopen(path, "re");
}

// A relative path is most likely relative to where the binary was built.
static FILE *open_source(const sampled_code *code, const char *path) {
  const char *binary = binary_of(code);
  char beside[PATH_MAX];
  snprintf(beside, sizeof beside, "%.*s%s", (int)(basename(binary) - binary), binary, path);
  FILE *stream = *path == '/' ? NULL : open_regular(code->host, beside);
  return stream ? stream : open_regular(code->host, path);
}

// Keeps the start of the next line, without its indentation and with blanks for tabs.
static void read_line(FILE *stream, char *text) {
  size_t length = 0;
  for (int next; (next = getc(stream)) != EOF && next != '\n';) {
    bool is_blank = next == ' ' || next == '\t' || next == '\r';
    if (length < LONGEST_SOURCE_LINE && (length || !is_blank))
      text[length++] = (char)(is_blank ? ' ' : next);
  }
  while (length && text[length - 1] == ' ')
    length--;
  text[length] = '\0';
}

static void read_sources(listing *view) {
  XH_SORT(view->lines, in_source_order);
  FILE *stream = NULL;
  uint32_t number = 0, missing = 0;
  for (size_t i = 0; i < view->lines.count; i++) {
    hot_line *line = &view->lines.items[i];
    if (i == 0 || strcmp(line->place->file, line[-1].place->file) != 0) {
      if (stream)
        fclose(stream);
      stream = open_source(view->code, line->place->file);
      number = 0;
      if (!stream && !missing++)
        xh_report(view->code->host, XH_NOTE, "cannot read %s, so its lines have no text",
                  line->place->file);
    } else if (line->place->line == number) {
      memcpy(line->source, line[-1].source, sizeof line->source);
    }
    for (; stream && !feof(stream) && !ferror(stream) && number < line->place->line; number++)
      read_line(stream, line->source);
    if (number < line->place->line)
      line->source[0] = '\0';
  }
  if (stream)
    fclose(stream);
  XH_SORT(view->lines, hottest_first);
}

static bool list_hot_lines(listing *view) {
  const profile *all = view->all;
  for (size_t i = 0; i < all->preorder.count; i++) {
    const instance *body = &all->instances.items[all->preorder.items[i]];
    for (uint32_t j = 0; j < body->line_count; j++) {
      const position *place = profile_line(all, body->first_line + j);
      if (place->weight && !XH_PUSH(view->lines, (hot_line){place, view->lines.count, ""}))
        return false;
    }
  }
  XH_SORT(view->lines, hottest_first);
  return true;
}

static xh_label count_of(const listing *view, const position *place) {
  return xh_count_label(view->code->has_runs ? place->count : place->weight);
}

static size_t put_location(xh_output *out, const position *place) {
  xh_put_plain(out, basename(place->file));
  char number[16];
  snprintf(number, sizeof number, ":%u", place->line);
  xh_put(out, number);
  return xh_text_width(basename(place->file)) + strlen(number);
}

// The rest of a row that has `used` columns so far.
static void put_function(const listing *view, uint32_t name, size_t used) {
  const xh_host *host = view->code->host;
  size_t columns = view->out->columns, least = 24;
  size_t width = !columns ? 0 : columns > used + least ? columns - used : least;
  xh_put_fitted(view->out, xh_symbols(host)->demangle(host, profile_name(view->all, name)), width);
  xh_put_char(view->out, '\n');
}

static size_t put_lead(const listing *view, const char *words) {
  size_t indent = sizeof "100.0%" - 1 + (size_t)view->count_width + 3 * MARGIN;
  xh_put_repeated(view->out, ' ', indent);
  xh_put(view->out, words);
  return indent + strlen(words);
}

static void put_targets(const listing *view, const position *place) {
  for (uint32_t i = 0; i < place->target_count && i < MOST_TARGETS; i++) {
    const call_target *target = &view->all->targets.items[place->first_target + i];
    char words[80];
    snprintf(words, sizeof words, "%s %s to ", xh_count_label(target->count).text,
             target->count == 1 ? "call" : "calls");
    put_function(view, target->name, put_lead(view, words));
  }
}

static void put_hot_line(const listing *view, const hot_line *line) {
  xh_output *out = view->out;
  bool has_colour = out->flags & XH_OUTPUT_COLOUR;
  xh_printf(out, "%s%6s  %*s  ", has_colour ? "\033[1m" : "",
            xh_share_label((double)line->place->weight, (double)view->code->weight).text,
            view->count_width, count_of(view, line->place).text);
  put_location(out, line->place);
  xh_put(out, *line->source ? "  " : "");
  xh_put_plain(out, line->source);
  xh_put(out, has_colour ? "\033[0m\n" : "\n");
  const instance *body = &view->all->instances.items[line->place->owner];
  put_function(view, body->name, put_lead(view, "in "));
  while (body->site != XH_NONE) {
    const position *site = &view->all->positions.items[body->site];
    body = &view->all->instances.items[site->owner];
    size_t used = put_lead(view, "inlined at ");
    used += put_location(out, site);
    xh_put(out, " in ");
    put_function(view, body->name, used + strlen(" in "));
  }
  put_targets(view, line->place);
}

static void put_heading(listing *view) {
  const char *counted = view->code->has_runs ? "runs" : "samples";
  view->count_width = (int)strlen(counted);
  for (size_t i = 0; i < view->lines.count; i++) {
    int width = (int)strlen(count_of(view, view->lines.items[i].place).text);
    view->count_width = width > view->count_width ? width : view->count_width;
  }
  xh_put(view->out, "Hot source lines of ");
  xh_put_plain(view->out, binary_of(view->code));
  xh_printf(view->out, ", by %s\n\n%6s  %*s  line\n",
            view->code->has_runs ? "the code run in branch records" : "samples", "share",
            view->count_width, counted);
}

bool write_annotated(xh_output *out, const profile *all, const sampled_code *code, uint64_t top) {
  listing view = {.out = out, .all = all, .code = code};
  bool has_memory = list_hot_lines(&view);
  size_t hidden = top && top < view.lines.count ? view.lines.count - (size_t)top : 0;
  view.lines.count -= hidden;
  read_sources(&view);
  put_heading(&view);
  for (size_t i = 0; i < view.lines.count; i++)
    put_hot_line(&view, &view.lines.items[i]);
  if (hidden)
    xh_printf(out, "\n%s more; --top 0 shows all\n", xh_count_label(hidden).text);
  free(view.lines.items);
  return has_memory;
}
