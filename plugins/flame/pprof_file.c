#include "pprof_file.h"

#include <xhost/formats/pprof.h>
#include <xhost/xhost.h>

enum { GZIP_WINDOW = MAX_WBITS + 16, MEMORY_LEVEL = 8 };
enum { LOCATION_OF_FUNCTION, LOCATION_OF_PLACE };

static void compress_bytes(pprof_file *file, const uint8_t *bytes, size_t size, int flush) {
  file->gzip.next_in = bytes;
  file->gzip.avail_in = (uInt)size;
  do {
    file->gzip.next_out = (Bytef *)xh_room(file->out, XH_OUTPUT_ROOM);
    file->gzip.avail_out = XH_OUTPUT_ROOM;
    deflate(&file->gzip, flush);
    file->out->cursor = (char *)file->gzip.next_out;
  } while (file->gzip.avail_out == 0);
}

void pprof_put(pprof_file *file, const Pprof__Profile *part) {
  if (XH_RESERVE(file->packed, pprof__profile__get_packed_size(part)))
    compress_bytes(file, file->packed.items, pprof__profile__pack(part, file->packed.items),
                   Z_NO_FLUSH);
  else
    file->has_failed = true;
}

uint32_t pprof_string(pprof_file *file, const char *text) {
  xh_buffer_clear(&file->text);
  xh_put_plain(&file->text.output, text ? text : "");
  xh_text plain = xh_buffer_text(&file->text);
  size_t known = file->strings.texts.count;
  uint32_t number = xh_strings_number(&file->strings, plain.bytes, plain.size);
  file->has_failed |= number == XH_NONE || file->text.output.flags & XH_OUTPUT_BROKEN;
  if (number == known)
    PPROF_PUT_ONE(file, strings, ((ProtobufCBinaryData){plain.size, (uint8_t *)file->text.start}));
  return number;
}

// Gives the key an id, and tells whether it had none.
static bool is_new(pprof_file *file, xh_map *ids, uint64_t key, uint64_t *id) {
  size_t known = ids->count;
  uint32_t number = xh_map_number(ids, key);
  file->has_failed |= number == XH_NONE;
  *id = (uint64_t)number + 1;
  return number == known;
}

// Unless a mapping says that it has names, pprof goes looking for a binary.
static void put_mapping(pprof_file *file, uint64_t id, const char *path, const char *build_id) {
  Pprof__Mapping mapping = PPROF__MAPPING__INIT;
  mapping.id = id;
  mapping.file = pprof_string(file, path);
  mapping.build_id = pprof_string(file, build_id);
  mapping.has_functions = true;
  PPROF_PUT_ONE(file, mappings, &mapping);
}

static uint64_t mapping_id(pprof_file *file, uint32_t index) {
  const xh_module *module = xh_symbols(file->host)->module(file->host, index);
  uint64_t id = 0;
  if (module && is_new(file, &file->mappings, index, &id))
    put_mapping(file, id, module->path, module->build_id);
  return id;
}

// To pprof a line has no file of its own, so a function with lines in two files is two functions.
static uint64_t function_id(pprof_file *file, const xh_place_line *line) {
  Pprof__Function function = PPROF__FUNCTION__INIT;
  uint32_t name = pprof_string(file, line->name), path = pprof_string(file, line->file);
  if (!is_new(file, &file->functions, xh_pair_key(name, path), &function.id))
    return function.id;
  function.name = name;
  function.file = path;
  function.first_line = line->function_line;
  if (line->symbol && strcmp(line->symbol, line->name) != 0)
    function.symbol = pprof_string(file, line->symbol);
  PPROF_PUT_ONE(file, functions, &function);
  return function.id;
}

static void put_location(pprof_file *file, uint64_t id, uint32_t module, uint64_t address,
                         xh_array levels) {
  Pprof__Line *lines = calloc(levels.count, sizeof *lines);
  Pprof__Line **pointers = calloc(levels.count, sizeof(Pprof__Line *));
  Pprof__Location location = PPROF__LOCATION__INIT;
  location.id = id;
  location.mapping = mapping_id(file, module);
  location.address = address;
  location.lines = pointers;
  file->has_failed |= !lines || !pointers;
  for (uint32_t i = 0; lines && pointers && i < levels.count; i++, location.n_lines++) {
    pprof__line__init(pointers[i] = &lines[i]);
    lines[i].function = function_id(file, XH_AT(xh_place_line, levels, i));
    lines[i].number = XH_AT(xh_place_line, levels, i)->line;
  }
  PPROF_PUT_ONE(file, locations, &location);
  free(lines);
  free(pointers);
}

uint64_t pprof_function_location(pprof_file *file, uint32_t function) {
  uint64_t id;
  if (!is_new(file, &file->locations, xh_pair_key(LOCATION_OF_FUNCTION, function), &id))
    return id;
  const xh_function *facts = xh_function_of(file->host, function);
  xh_place_line line = {.name = xh_name_of(file->host, function), .symbol = facts->symbol};
  xh_source_line start = {.size = sizeof start};
  if (xh_symbols(file->host)->source_line(file->host, function, &start) == XH_OK) {
    line.file = start.file;
    line.line = line.function_line = start.line;
  }
  put_location(file, id, facts->module, facts->address, xh_array_of(&line, 1, sizeof line));
  return id;
}

uint64_t pprof_place_location(pprof_file *file, const xh_places *places, uint32_t place) {
  uint64_t id;
  if (!is_new(file, &file->locations, xh_pair_key(LOCATION_OF_PLACE, place), &id))
    return id;
  const xh_frame *frame = xh_place_frame(places, place);
  file->lines.count = 0;
  if (xh_find_place_lines(file->host, places, place, &file->lines))
    put_location(file, id, frame->module, frame->address, XH_VIEW(file->lines));
  else
    file->has_failed = true;
  file->has_added_inlines |= file->lines.count > places->all.items[place].frame_count;
  return id;
}

void pprof_name_program(pprof_file *file, const xh_places *places) {
  XH_EACH (xh_frame, frame, XH_VIEW(places->frames)) {
    const xh_module *module = xh_symbols(file->host)->module(file->host, frame->module);
    if (module && *module->path != '[' && !(frame->flags & XH_ADDRESS_KERNEL) &&
        !strstr(basename(module->path), ".so")) {
      mapping_id(file, frame->module);
      return;
    }
  }
}

bool pprof_begin(pprof_file *file, const xh_host *host, xh_output *out) {
  *file = (pprof_file){.host = host, .out = out};
  if (deflateInit2(&file->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, MEMORY_LEVEL,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    return false;
  xh_buffer_init(&file->text);
  pprof_string(file, "");
  return true;
}

bool pprof_end(pprof_file *file, const char *title) {
  if (file->mappings.count == 0)
    put_mapping(file, 1, title, NULL);
  if (file->has_added_inlines)
    PPROF_PUT_ONE(file, comments, pprof_string(file, XH_PPROF_ADDED_INLINES));
  compress_bytes(file, NULL, 0, Z_FINISH);
  deflateEnd(&file->gzip);
  free(file->packed.items);
  xh_buffer_deinit(&file->text);
  xh_strings_deinit(&file->strings);
  xh_map_deinit(&file->mappings);
  xh_map_deinit(&file->functions);
  xh_map_deinit(&file->locations);
  free(file->lines.items);
  return !file->has_failed;
}
