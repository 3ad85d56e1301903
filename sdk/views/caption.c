#include <stdio.h>
#include <xhost/views/caption.h>
#include <xhost/views/titles.h>
#include <xhost/xhost.h>

enum { LONGEST_ROW = 400, ROW_HEIGHT = 14 };
#define CHARACTER_WIDTH 6.7 // of a monospace font of 11 pixels

static bool add_line(xh_caption *caption, uint32_t kind, xh_buffer *text) {
  bool is_whole = !(text->output.flags & XH_OUTPUT_BROKEN);
  xh_caption_line line = {kind, is_whole ? strdup(xh_buffer_text(text).bytes) : NULL};
  xh_buffer_clear(text);
  if (line.text && XH_PUSH(caption->lines, line))
    return true;
  free(line.text);
  return false;
}

static bool add_choices(xh_caption *caption, const xh_host *host, xh_buffer *text) {
  xh_array choices = xh_trace_of(host)->choices;
  if (choices.count == 0)
    return true;
  xh_put(&text->output, "Made with");
  XH_EACH (xh_fact, choice, choices)
    xh_printf(&text->output, " --%s%s%s", choice->key, *choice->value ? " " : "", choice->value);
  return add_line(caption, XH_CAPTION_CHOICES, text);
}

static void drop_folder(char *text, const char *path) {
  xh_text name = xh_file_name(path);
  size_t folder = (size_t)(name.bytes - path);
  for (char *at = text; folder && (at = strstr(at, path)); at += name.size)
    memmove(at, at + folder, strlen(at + folder) + 1);
}

// A picture that is passed around should not tell of its maker's folders.
static void drop_folders(char *text, const xh_host *host) {
  XH_EACH (xh_string, path, xh_compare(host)->inputs(host))
    drop_folder(text, *path);
  XH_EACH (xh_input, input, xh_trace_of(host)->inputs)
    drop_folder(text, input->path);
  const xh_symbols_service *symbols = xh_symbols(host);
  for (uint32_t module = 1; module < symbols->module_limit(host); module++)
    drop_folder(text, symbols->module(host, module)->path);
}

void xh_caption_drop_folders(xh_caption *caption, const xh_host *analysis) {
  for (size_t i = 0; i < caption->lines.count; i++)
    if (caption->lines.items[i].kind >= XH_CAPTION_WARNING)
      drop_folders(caption->lines.items[i].text, analysis);
}

static bool add_notices(xh_caption *caption, const xh_host *host, uint32_t level, xh_buffer *text) {
  bool is_warning = level == XH_WARNING;
  XH_EACH (xh_notice, notice, xh_diagnostics(host)->notices(host)) {
    if (notice->level != level)
      continue;
    xh_printf(&text->output, "%s: %s", is_warning ? "Warning" : "Note", notice->text);
    if (!add_line(caption, is_warning ? XH_CAPTION_WARNING : XH_CAPTION_NOTE, text))
      return false;
  }
  return true;
}

bool xh_caption_init(xh_caption *caption, const xh_host *host, const char *figure) {
  *caption = (xh_caption){0};
  xh_buffer text;
  xh_printf(xh_buffer_init(&text), "Metric: %s", figure ? figure : xh_metric_of(host)->name);
  bool is_made = add_line(caption, XH_CAPTION_FIGURE, &text) && add_choices(caption, host, &text) &&
                 add_notices(caption, host, XH_WARNING, &text) &&
                 add_notices(caption, host, XH_NOTE, &text);
  xh_buffer_deinit(&text);
  xh_caption_drop_folders(caption, host);
  return is_made;
}

void xh_caption_deinit(xh_caption *caption) {
  for (size_t i = 0; i < caption->lines.count; i++)
    free(caption->lines.items[i].text);
  free(caption->lines.items);
  *caption = (xh_caption){0};
}

void xh_put_caption_json(xh_output *out, const xh_caption *caption) {
  static const char *const kinds[] = {"figure", "choices", "warning", "note"};
  xh_put_char(out, '[');
  for (size_t i = 0; i < caption->lines.count; i++) {
    xh_printf(out, "%s{\"kind\":\"%s\",\"text\":", i ? "," : "",
              kinds[caption->lines.items[i].kind]);
    xh_put_script_json(out, caption->lines.items[i].text);
    xh_put_char(out, '}');
  }
  xh_put_char(out, ']');
}

// In bytes. It ends before a space if one lies in its second half.
static size_t row_size(const char *text, size_t columns) {
  size_t size = 0, at_space = 0;
  for (size_t column = 0; text[size] && column < columns; column++) {
    uint32_t character;
    size_t step = xh_utf8_next(text + size, strnlen(text + size, 4), &character);
    size += step ? step : 1;
    at_space = text[size] == ' ' && column >= columns / 2 ? size : at_space;
  }
  return text[size] && at_space ? at_space : size;
}

size_t xh_put_caption_rows(xh_output *out, const xh_caption *caption, size_t columns,
                           xh_escaper escape, const char *before, const char *after) {
  columns = columns < 1 ? 1 : columns > LONGEST_ROW ? LONGEST_ROW : columns;
  size_t rows = 0;
  for (size_t i = 0; i < caption->lines.count; i++)
    for (const char *text = caption->lines.items[i].text; *text; rows++) {
      size_t size = row_size(text, columns);
      if (out) {
        char row[4 * LONGEST_ROW + 1];
        snprintf(row, sizeof row, "%.*s", (int)size, text);
        xh_put(out, before);
        escape(out, row);
        xh_put(out, after);
      }
      text += size + (text[size] == ' ');
    }
  return rows;
}

double xh_put_caption_svg(xh_output *out, const xh_caption *caption, double x, double y,
                          double width) {
  char before[64];
  snprintf(before, sizeof before, "<tspan x=\"%g\" dy=\"%d\">", x, ROW_HEIGHT);
  if (out)
    xh_printf(out,
              "<style>@media(prefers-color-scheme:dark){text.caption{fill:#aab2bf}}</style>\n"
              "<text class=\"caption\" y=\"%g\" style=\"font:11px monospace\" fill=\"#555\">",
              y);
  size_t rows = xh_put_caption_rows(out, caption, (size_t)(width / CHARACTER_WIDTH), xh_put_xml,
                                    before, " </tspan>");
  if (out)
    xh_put(out, "</text>\n");
  return (double)(rows * ROW_HEIGHT) + 4;
}
