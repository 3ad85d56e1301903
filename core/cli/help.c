#include "cli/help.h"

#include "base/message.h"
#include "cli/actions.h"
#include "host/host_options.h"
#include "host/sources.h"
#include "host/values.h"
#include "record/record.h"

#include <xhost/kit/names.h>

enum { PAGE_WIDTH = 100, HELP_COLUMN = 30, SUMMARY_COLUMN = 22 };

// Writes `text` from `column` on, breaking lines between words. The cursor is at `used`.
static void put_wrapped(xh_output *out, size_t used, size_t column, const char *text) {
  size_t width = out->columns && out->columns < PAGE_WIDTH ? out->columns : PAGE_WIDTH;
  bool starts_line = true;
  while (*text) {
    size_t length = strcspn(text, " \n");
    if (used + (starts_line ? 2 : 1 + length) > (starts_line ? column : width) && used) {
      xh_put_char(out, '\n');
      used = 0;
      starts_line = true;
    }
    size_t gap = !starts_line ? 1 : length ? column - used : 0;
    xh_put_repeated(out, ' ', gap);
    xh_put_bytes(out, text, length);
    used += gap + length;
    text += length;
    starts_line = *text == '\n';
    if (starts_line) {
      xh_put_char(out, '\n');
      used = 0;
    }
    text += *text != '\0';
  }
  if (used)
    xh_put_char(out, '\n');
}

static void put_entry(xh_output *out, const char *term, size_t column, const char *text) {
  xh_printf(out, "  %s", term);
  put_wrapped(out, 2 + xh_text_width(term), column, text ? text : "");
}

static void put_option(xh_output *out, const xh_option *option) {
  xh_buffer term;
  xh_buffer text;
  if (option->letter)
    xh_printf(xh_buffer_init(&term), "-%c, ", (char)option->letter);
  else
    xh_put(xh_buffer_init(&term), "    ");
  xh_printf(&term.output, "--%s", option->name);
  if (option->type != XH_FLAG)
    xh_printf(&term.output, " %s", value_name(option));
  xh_put(xh_buffer_init(&text), option->help ? option->help : "");
  if (option->initial)
    xh_printf(&text.output, " (default: %s)", option->initial);
  xh_put(&text.output, option->flags & XH_OPTION_REQUIRED ? " (required)" : "");
  xh_put(&text.output, option->flags & XH_OPTION_REPEATS ? " (may repeat)" : "");
  put_entry(out, xh_buffer_text(&term).bytes, HELP_COLUMN, xh_buffer_text(&text).bytes);
  xh_buffer_deinit(&term);
  xh_buffer_deinit(&text);
}

static void put_options(xh_output *out, xh_array options) {
  XH_EACH (xh_option, option, options) {
    if (!(option->flags & XH_OPTION_HIDDEN))
      put_option(out, option);
  }
}

static void put_plugins(xh_output *out, struct loader *loader, uint32_t role) {
  loader_load_all(loader);
  for (size_t i = 0; i < loader->loaded.count; i++) {
    const xh_head *head = &loader->loaded.items[i]->head;
    if (head->role == role)
      put_entry(out, head->name, SUMMARY_COLUMN, head->summary);
  }
}

static void put_plugins_by_topic(xh_output *out, struct loader *loader) {
  static const char *const questions[] = {
      [0] = "Other plugins:",
      [XH_TOPIC_START] = "Where do I start?",
      [XH_TOPIC_COST] = "Where does the time go?",
      [XH_TOPIC_CALLS] = "What did single calls do, and why are some slow?",
      [XH_TOPIC_CHANGE] = "What changed between runs?",
      [XH_TOPIC_OPTIMISE] = "How should the code be compiled and laid out?",
      [XH_TOPIC_FILES] = "What is in this file, and can I have it in another form?"};
  enum { TOPICS = sizeof questions / sizeof *questions };
  loader_load_all(loader);
  for (uint32_t place = 1; place <= TOPICS; place++) {
    bool has_heading = false;
    for (size_t i = 0; i < loader->loaded.count; i++) {
      const loaded_plugin *loaded = loader->loaded.items[i];
      if (loaded->head.role != XH_ROLE_ANALYSIS ||
          (loaded->plugin.topic < TOPICS ? loaded->plugin.topic : 0) != place % TOPICS)
        continue;
      if (!has_heading)
        xh_printf(out, "\n%s\n", questions[place % TOPICS]);
      has_heading = true;
      put_entry(out, loaded->head.name, SUMMARY_COLUMN, loaded->head.summary);
    }
  }
}

void help_for_host(xh_output *out, struct loader *loader) {
  xh_put(out,
         "xhost reads function traces and perf samples once, and feeds them to plugins.\n\n"
         "Usage:\n"
         "  xhost record [--view] -- COMMAND         record a program, as an input for the rest\n"
         "  xhost [-m BINARY] INPUT...               the same as: xhost account\n"
         "  xhost NAME [OPTIONS] INPUT...            run one plugin; NAME --help has its options\n"
         "  xhost --plugin NAME [OPTIONS] --plugin NAME [OPTIONS]... INPUT...\n"
         "  xhost --config FILE [OPTIONS]\n"
         "  xhost llvm-xray|llvm-bolt-heatmap|create_llvm_prof|create_gcov ...\n\n"
         "Formats are recognised by content, and - is standard input.\n");
  put_plugins_by_topic(out, loader);
  xh_put(out, "\nHost options, which go anywhere:\n");
  put_options(out, host_option_table());
  const xh_source *source;
  for (size_t i = 0; (source = sources_at(loader, i)); i++)
    put_options(out, source->options);
  xh_put(out, "\nInstead of a run:\n");
  put_options(out, host_action_table());
  xh_put(out, "\nExit status: 0 done, 1 failed, 2 wrong usage, 3 diff found a regression.\n");
}

void help_for_plugin(xh_output *out, const loaded_plugin *loaded) {
  const xh_head *head = &loaded->head;
  xh_printf(out, "xhost %s: %s\n\n", head->name, head->summary ? head->summary : "");
  if (head->role == XH_ROLE_SOURCE) {
    xh_put(out, "This plugin reads an input format. It is chosen by the input's content.\n");
    xh_put(out, loaded->options.count ? "\nOptions, which go anywhere:\n" : "");
    put_options(out, loaded->options);
    return;
  }
  bool records = loaded->original == &record_command.head;
  xh_printf(out, "Usage: xhost %s [OPTIONS] %s\n\n", head->name,
            records ? "-- COMMAND [ARGUMENT]..." : "INPUT...");
  if (loaded->plugin.description) {
    put_wrapped(out, 0, 0, loaded->plugin.description);
    xh_put_char(out, '\n');
  }
  xh_put(out, "Options:\n");
  put_options(out, loaded->options);
  if (!records)
    xh_put(out, "\n`xhost --help` has the host's options, such as -m BINARY and the filters.\n");
}

void help_list_plugins(xh_output *out, struct loader *loader) {
  xh_put(out, "Plugins:\n");
  put_plugins(out, loader, XH_ROLE_ANALYSIS);
  xh_put(out, "\nInput formats:\n");
  xh_array sources = built_in_sources();
  for (uint32_t i = 0; i < sources.count; i++) {
    const xh_source *source = *(const xh_source *const *)xh_item(sources, i);
    put_entry(out, source->head.name, SUMMARY_COLUMN, source->head.summary);
  }
  put_plugins(out, loader, XH_ROLE_SOURCE);
  for (size_t i = 0; i < loader->complaints.count; i++)
    message(XH_WARNING, "%s", loader->complaints.items[i]);
}
