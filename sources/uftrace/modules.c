#include "modules.h"

#include <ctype.h>
#include <limits.h>

// Linkers put a program with fixed addresses this low. The kernel puts nothing movable there.
enum { HIGHEST_FIXED_BASE = 0x10000000 };

typedef struct symbol_reader {
  module *image;
  bool is_of_other_module;
  symbol *described; // by the lines of a .dbg file
} symbol_reader;

static void end_last_symbol(module *image, uint64_t offset) {
  symbol *last = image->symbols.count ? &image->symbols.items[image->symbols.count - 1] : NULL;
  if (last && !last->size && offset > last->offset)
    last->size = offset - last->offset;
}

static void check_header(symbol_reader *reader, char *line) {
  const char *path = after_prefix(line, "# path name: ");
  const char *build_id = after_prefix(line, "# build-id: ");
  if (path)
    reader->is_of_other_module = strcmp(path, reader->image->path) != 0;
  else if (build_id && reader->image->build_id)
    reader->is_of_other_module = strcmp(build_id, reader->image->build_id) != 0;
}

// ADDRESS [SIZE] TYPE NAME
static line_verdict take_symbol(void *context, char *line) {
  symbol_reader *reader = context;
  module *image = reader->image;
  if (*line == '#') {
    check_header(reader, line);
    return LINE_TAKEN;
  }
  char *rest;
  symbol added = {.offset = strtoull(line, &rest, 16)};
  if (rest[0] == ' ' && isdigit((unsigned char)rest[1]))
    added.size = strtoull(rest, &rest, 16);
  if (rest == line || rest[0] != ' ' || !rest[1] || (rest[2] && rest[2] != ' '))
    return LINE_MALFORMED;
  added.type = rest[1];
  end_last_symbol(image, added.offset);
  if (added.offset + added.size > image->span)
    image->span = added.offset + added.size;
  bool is_in_order =
      !image->symbols.count || image->symbols.items[image->symbols.count - 1].offset < added.offset;
  if (!rest[2] || !strchr("TtWwP", added.type) || !is_in_order)
    return LINE_TAKEN;
  added.name = xh_strings_keep(&image->texts, rest + 3);
  return added.name && XH_PUSH(image->symbols, added) ? LINE_TAKEN : LINE_NO_MEMORY;
}

static line_verdict keep(module *image, const char *text, const char **kept) {
  *kept = xh_strings_keep(&image->texts, text + strspn(text, " @"));
  return *kept ? LINE_TAKEN : LINE_NO_MEMORY;
}

// "F: ADDRESS NAME" opens a function. "L: LINE FILE", "A: @ARGUMENTS" and "R: @RESULT" describe it.
static line_verdict take_description(void *context, char *line) {
  symbol_reader *reader = context;
  char *rest;
  if ((rest = after_prefix(line, "F:"))) {
    reader->described = module_symbol_at(reader->image, strtoull(rest, &rest, 16));
    return reader->described ? keep(reader->image, rest, &reader->described->short_name)
                             : LINE_TAKEN;
  }
  symbol *described = reader->described;
  if (described && (rest = after_prefix(line, "L:"))) {
    described->line = (uint32_t)strtoul(rest, &rest, 10);
    return keep(reader->image, rest, &described->file);
  }
  if (described && (rest = after_prefix(line, "A:")))
    return keep(reader->image, rest, &described->argument_spec);
  if (described && (rest = after_prefix(line, "R:")))
    return keep(reader->image, rest, &described->result_spec);
  return LINE_TAKEN;
}

static bool read_file(symbol_reader *reader, const folder *files, const char *tag,
                      const char *ending, line_verdict (*take)(void *context, char *line)) {
  char name[NAME_MAX + 1];
  FILE *file;
  snprintf(name, sizeof name, "%s%s.%s", basename(reader->image->path), tag, ending);
  return folder_open(files, name, &file) &&
         (!file || folder_read_lines(files, name, file, take, reader));
}

// Of two modules with one base name, the second has four more characters in its file names.
static void make_tag(const module *image, char tag[static 6]) {
  uint16_t sum = 0;
  for (const char *at = image->path; *at; at++)
    sum = (uint16_t)(sum + *at);
  if (image->build_id)
    snprintf(tag, 6, "-%.4s", image->build_id);
  else
    snprintf(tag, 6, "-%04x", sum);
}

static bool number_namesakes(module *image) {
  xh_map counts = {0};
  bool has_memory = true;
  for (size_t i = 0; i < image->symbols.count && has_memory; i++) {
    symbol *next = &image->symbols.items[i];
    if (next->type == 'P')
      continue;
    uint32_t count = xh_map_find(&counts, (uintptr_t)next->name);
    next->ordinal = count == XH_NONE ? 0 : count;
    has_memory = xh_map_put(&counts, (uintptr_t)next->name, next->ordinal + 1);
  }
  xh_map_deinit(&counts);
  return has_memory;
}

bool module_load(module *image, const folder *files) {
  if (image->is_loaded)
    return true;
  image->is_loaded = true;
  symbol_reader reader = {.image = image};
  char tag[6] = "";
  if (!read_file(&reader, files, tag, "sym", take_symbol))
    return false;
  if (reader.is_of_other_module) {
    image->symbols.count = 0;
    image->span = 0;
    make_tag(image, tag);
    if (!read_file(&reader, files, tag, "sym", take_symbol))
      return false;
  }
  return (number_namesakes(image) || xh_feed_no_memory(files->feed)) &&
         read_file(&reader, files, tag, "dbg", take_description);
}

symbol *module_symbol_at(const module *image, uint64_t offset) {
  size_t low = 0;
  for (size_t high = image->symbols.count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (image->symbols.items[middle].offset <= offset)
      low = middle + 1;
    else
      high = middle;
  }
  symbol *found = low ? &image->symbols.items[low - 1] : NULL;
  return found && (!found->size || offset - found->offset < found->size) ? found : NULL;
}

uint32_t module_function(module *image, const xh_feed *feed, uint64_t base, uint64_t offset,
                         symbol *found) {
  if (found && found->function)
    return found->function;
  if (!image->index)
    image->index = feed->module(feed, image->path, image->build_id);
  uint64_t link_base = base <= HIGHEST_FIXED_BASE ? base : 0;
  if (!found)
    return feed->function_at(feed, image->index, link_base + offset);
  xh_function named = {.size = sizeof named,
                       .address = link_base + found->offset,
                       .code_size = found->size,
                       .module = image->index,
                       .ordinal = found->ordinal,
                       .symbol = found->name};
  xh_source_line line = {.size = sizeof line, .line = found->line, .file = found->file};
  found->function = feed->named_function(feed, &named, found->file ? &line : NULL);
  return found->function;
}

void module_deinit(module *image) {
  free(image->symbols.items);
  xh_strings_deinit(&image->texts);
}
