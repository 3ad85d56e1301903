// The file `info`: the byte order, the word size and the settings of a recording.
#include "recording.h"

#include <inttypes.h>

enum { KNOWN_VERSION = 4, LITTLE_ENDIAN_MARK = 1, WIDE_CLASS = 2 };
enum { FEATURE_KERNEL = 1 << 2, FEATURE_STACK_LIMIT = 1 << 6, FEATURE_ESTIMATED_EXITS = 1 << 11 };

static line_verdict take_setting(void *context, char *line) {
  recording *data = context;
  const struct {
    const char *prefix;
    const char **kept;
    const char *fact;
  } keys[] = {{"exename:", &data->info.program, "program"},
              {"cmdline:", &data->info.command, "command"},
              {"record_date:", NULL, "date"},
              {"uftrace_version:", NULL, "recorder"},
              {"argspec:", &data->info.argument_specs, NULL},
              {"retspec:", &data->info.result_specs, NULL},
              {"argauto:", &data->info.known_arguments, NULL},
              {"retauto:", &data->info.known_results, NULL},
              {"pattern_type:", &data->info.pattern_type, NULL}};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
    char *value = after_prefix(line, keys[i].prefix);
    if (!value || after_prefix(value, "lines="))
      continue;
    if (keys[i].fact)
      data->files.feed->fact(data->files.feed, keys[i].fact, value);
    if (keys[i].kept && !(*keys[i].kept = xh_strings_keep(&data->texts, value)))
      return LINE_NO_MEMORY;
  }
  return LINE_TAKEN;
}

static bool read_header(recording *data, FILE *file) {
  folder *files = &data->files;
  uint8_t header[HEADER_SIZE];
  if (fread(header, sizeof header, 1, file) != 1)
    return xh_feed_refuse(files->feed, XH_NO_PLACE, "info: its header is cut short");
  files->swaps_bytes =
      (header[14] == LITTLE_ENDIAN_MARK) != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  files->word_size = header[15] == WIDE_CLASS ? 8 : 4;
  uint64_t version = folder_number(files, header + 8, 4);
  if (version != KNOWN_VERSION)
    return xh_feed_refuse(files->feed, XH_NO_PLACE,
                          "info: the data has version %" PRIu64 ", and only version %d can be read",
                          version, KNOWN_VERSION);
  uint64_t features = folder_number(files, header + 16, 8);
  if (features & FEATURE_STACK_LIMIT)
    data->stack_limit = (uint32_t)folder_number(files, header + 32, 2);
  data->has_estimated_exits = features & FEATURE_ESTIMATED_EXITS;
  if (data->has_estimated_exits)
    xh_feed_report(files->feed, XH_NOTE, XH_NO_PLACE,
                   "it was recorded with --estimate-return, so every call's end is a guess");
  if (features & FEATURE_KERNEL)
    xh_feed_report(files->feed, XH_WARNING, XH_NO_PLACE,
                   "kernel functions are left out; their time counts as their callers' own");
  return true;
}

bool recording_read_info(recording *data, const xh_feed *feed) {
  data->files.feed = feed;
  FILE *file;
  if (!folder_open(&data->files, "info", &file))
    return false;
  if (!file)
    return xh_feed_refuse(feed, XH_NO_PLACE,
                          "the file `info` is missing; uftrace writes it last, so was `uftrace "
                          "record` killed, or is it still running?");
  if (read_header(data, file))
    return folder_read_lines(&data->files, "info", file, take_setting, data);
  fclose(file);
  return false;
}
