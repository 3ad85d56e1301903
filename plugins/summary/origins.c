// How a summary came about, so that one made of a part cannot pass for the whole.
#include "save.h"

#include <xhost/formats/summary.h>
#include <xhost/kit/strings.h>
#include <xhost/views/caption.h>

static const char OTHERS[] = "(and more, which are left out)";

static bool add_inherited(xh_strings *texts, const xh_host *host, const char *kind) {
  XH_EACH (xh_input, input, xh_trace_of(host)->inputs)
    XH_EACH (xh_fact, fact, input->facts)
      if (strcmp(input->format, "xsum") == 0 && strncmp(fact->key, kind, strlen(kind)) == 0 &&
          !xh_strings_keep(texts, fact->value))
        return false;
  return true;
}

// What a line of the caption has to say as an origin of this kind, without its opening; or NULL.
static const char *origin_in(const xh_caption_line *line, uint32_t kind) {
  if (kind == XH_SUMMARY_MADE_WITH)
    return line->kind == XH_CAPTION_CHOICES ? strstr(line->text, "--") : NULL;
  // Repairs have their own table, and are told again from that.
  if (line->kind != XH_CAPTION_WARNING || strstr(line->text, " needed repairs: "))
    return NULL;
  return line->text + strcspn(line->text, " ") + 1;
}

static bool gather(xh_strings *texts, const xh_host *host, const xh_caption *caption,
                   xh_summary_kind kind) {
  for (size_t i = 0; i < caption->lines.count; i++) {
    const char *text = origin_in(&caption->lines.items[i], kind.value);
    if (text && !xh_strings_keep(texts, text))
      return false;
  }
  return add_inherited(texts, host, kind.name);
}

static int compare_texts(const void *left, const void *right) {
  return strcmp(((const xh_text *)left)->bytes, ((const xh_text *)right)->bytes);
}

static void save_kind(writer *to, const xh_caption *caption, xh_summary_kind kind) {
  xh_strings found = {0};
  if (!gather(&found, to->host, caption, kind))
    keep_status(to, SQLITE_NOMEM);
  XH_SORT(found.texts, compare_texts);
  for (size_t i = 0; i < found.texts.count && i < XH_SUMMARY_MOST_ORIGINS; i++) {
    bool has_room = i + 1 < XH_SUMMARY_MOST_ORIGINS || i + 1 == found.texts.count;
    put_text(to, kind.name);
    put_text(to, has_room ? found.texts.items[i].bytes : OTHERS);
    end_row(to);
  }
  xh_strings_deinit(&found);
}

void save_origins(writer *to) {
  xh_caption caption;
  if (!xh_caption_init(&caption, to->host, NULL))
    keep_status(to, SQLITE_NOMEM);
  begin_table(to, "origins", 2);
  for (size_t i = 0; i < XH_SUMMARY_ORIGIN_KINDS; i++)
    save_kind(to, &caption, xh_summary_origin_kinds[i]);
  xh_caption_deinit(&caption);
}
