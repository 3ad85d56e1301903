#include "host/output_names.h"

#include "base/message.h"
#include "host/options.h"
#include "host/values.h"

#include <string.h>

// Endings that promise a format, whether or not this plugin has it. Any output may end in "txt".
#define TELLING_ENDINGS "csv|json|svg|png|pdf|html"

static const xh_option *format_option(const instance *plugin) {
  const xh_option *option = option_named(plugin->loaded->options, "format");
  return option && option->type == XH_CHOICE ? option : NULL;
}

static uint32_t format_of(const instance *plugin) {
  const xh_option *option = format_option(plugin);
  uint32_t format = 0;
  if (option)
    memcpy(&format, (const char *)plugin->state + option->offset, sizeof format);
  return format;
}

static xh_text ending_of(const instance *plugin, uint32_t format) {
  const char *endings = plugin->loaded->plugin.extensions;
  xh_text ending = choice_word(endings ? endings : "txt", format);
  return ending.bytes ? ending : choice_word(endings ? endings : "txt", 0);
}

static const char *given_path(const instance *plugin) {
  const char *given;
  memcpy(&given, (const char *)plugin->state + plugin->loaded->output_offset, sizeof given);
  return given;
}

const char *output_path_of(const instance *plugin, arena *text) {
  const char *given = given_path(plugin), *folder = plugin->options->output_folder;
  if (given || !folder)
    return given ? given : "-";
  xh_text ending = ending_of(plugin, format_of(plugin));
  char *path =
      arena_printf(text, "%s/%s.%.*s", folder, plugin->label, (int)ending.size, ending.bytes);
  for (char *at = path ? path + strlen(folder) + 1 : NULL; at && (at = strpbrk(at, ":/"));)
    *at = '-';
  return path;
}

// By the last part alone, so that x.json has the ending "speedscope.json" too.
static bool ends_in(const char *path, xh_text ending) {
  const char *dot = memrchr(ending.bytes, '.', ending.size), *own = strrchr(path, '.');
  const char *last = dot ? dot + 1 : ending.bytes;
  size_t size = ending.size - (size_t)(last - ending.bytes);
  return own && strlen(own + 1) == size && strncasecmp(own + 1, last, size) == 0;
}

void output_check_ending(const instance *plugin, const setting_list *settings) {
  const char *path = given_path(plugin);
  const xh_option *option = format_option(plugin);
  xh_text own = ending_of(plugin, format_of(plugin)), word;
  if (!path || !plugin->loaded->plugin.extensions || ends_in(path, own) ||
      ends_in(path, choice_word("txt", 0)) || (option && option_last_setting(option, settings)))
    return;
  for (uint32_t i = 0; option && (word = choice_word(option->values, i)).bytes; i++) {
    if (ends_in(path, ending_of(plugin, i))) {
      message(XH_WARNING, "%s: %s gets the default format, %s; its name suggests -f %.*s",
              plugin->label, path, option->initial ? option->initial : "the first",
              (int)strcspn(word.bytes, "=|"), word.bytes);
      return;
    }
  }
  for (uint32_t i = 0; (word = choice_word(TELLING_ENDINGS, i)).bytes; i++)
    if (ends_in(path, word))
      message(XH_WARNING, "%s writes no %.*s, so %s gets what belongs in a .%.*s file",
              plugin->label, (int)word.size, word.bytes, path, (int)own.size, own.bytes);
}
