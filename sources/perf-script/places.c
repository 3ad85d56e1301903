#include "places.h"

#include <xhost/kit/code_places.h>

enum { MOST_TEXT_BYTES = 1 << 26, MOST_TEXTS = 1 << 20, MOST_FILES = 1 << 20 };

#define LOWEST_KERNEL_ADDRESS 0xffff000000000000u

uint32_t places_file(place_table *table, xh_text path) {
  uint32_t file = xh_strings_number(&table->paths, path.bytes, path.size);
  if (file < table->files.count)
    return file;
  if (file == MOST_FILES)
    (void)xh_feed_fail(table->feed, XH_NO_PLACE, "it names over %d files", MOST_FILES);
  else if (file == XH_NONE ||
           !XH_PUSH(table->files, (code_file){.path = table->paths.texts.items[file].bytes}))
    (void)xh_feed_out_of_memory(table->feed);
  else
    return file;
  return XH_NONE;
}

static const code_file *open_file(const xh_feed *feed, code_file *file) {
  if (!file->is_open) {
    file->is_open = true;
    file->module = feed->module(feed, file->path, file->build_id);
    file->segments = feed->segments(feed, file->module);
  }
  return file;
}

const code_file *places_open(place_table *table, uint32_t file) {
  return open_file(table->feed, &table->files.items[file]);
}

uint32_t places_nameless(place_table *table, uint32_t file) {
  const code_file *named = file == XH_NONE ? &(code_file){0} : places_open(table, file);
  uint32_t *function = file == XH_NONE ? &table->nameless : &table->files.items[file].nameless;
  if (!*function)
    *function = xh_nameless_function(table->feed, named->module, named->path);
  return *function;
}

static bool name_place(place_table *table, xh_text symbol, place *named) {
  uint32_t module = named->file == XH_NONE ? 0 : places_open(table, named->file)->module;
  table->has_names = true;
  return (named->function = xh_function_named(table->feed, module, symbol));
}

const place *places_find(place_table *table, xh_text code) {
  uint32_t known;
  xh_memo_find(&table->texts, &code, 1, &known);
  if (known != XH_NONE)
    return &table->known.items[known];
  code_text parts = parse_code(code);
  place added = {.address = parts.address, .file = XH_NONE, .is_inlined = parts.is_inlined};
  if ((parts.file.size && (added.file = places_file(table, parts.file)) == XH_NONE) ||
      (parts.symbol.size && !name_place(table, parts.symbol, &added)))
    return NULL;
  if (xh_memo_add(&table->texts, code, (uint32_t)table->known.count) &&
      XH_PUSH(table->known, added))
    return &table->known.items[table->known.count - 1];
  (void)xh_feed_out_of_memory(table->feed);
  return NULL;
}

void places_limit_memory(place_table *table) {
  if (table->texts.entries.count > MOST_TEXT_BYTES || table->known.count > MOST_TEXTS) {
    xh_memo_deinit(&table->texts);
    table->known.count = 0;
  }
}

static xh_address in_kernel(place_table *table, uint64_t address, uint32_t file) {
  if (file == XH_NONE && !table->kernel)
    table->kernel = table->feed->module(table->feed, "[kernel]", NULL);
  uint32_t module = file == XH_NONE ? table->kernel : places_open(table, file)->module;
  return (xh_address){address, module, XH_ADDRESS_KERNEL};
}

xh_address places_translate(place_table *table, int32_t process_id, uint64_t address,
                            uint32_t file) {
  if (address >= LOWEST_KERNEL_ADDRESS)
    return in_kernel(table, address, file);
  const mapping *holder = mappings_find(&table->mappings, process_id, address);
  if (holder && holder->file != XH_NONE && (file == XH_NONE || file == holder->file)) {
    const code_file *mapped = places_open(table, holder->file);
    return xh_address_at_offset(mapped->module, mapped->segments,
                                address - holder->start + holder->offset);
  }
  // A program that is not position-independent runs at its own addresses.
  const code_file *named = file != XH_NONE         ? places_open(table, file)
                           : table->mappings.count ? NULL
                                                   : open_file(table->feed, &table->binary);
  if (named && xh_segments_hold(named->segments, address)) {
    table->assumed_count += file == XH_NONE;
    return (xh_address){.address = address, .module = named->module};
  }
  table->unplaced_count++;
  return (xh_address){.address = address};
}

// Where both readings fit, the last address that fitted only one of them decides.
xh_address places_translate_chained(place_table *table, int32_t process_id, uint64_t address,
                                    uint32_t file) {
  if (file == XH_NONE || address >= LOWEST_KERNEL_ADDRESS) {
    xh_address found = places_translate(table, process_id, address, file);
    table->loose_count += !found.module && address && address <= UINT32_MAX;
    return found;
  }
  const code_file *named = places_open(table, file);
  xh_address at_offset = xh_address_at_offset(named->module, named->segments, address);
  bool is_known = named->segments.count;
  bool may_be_offset = is_known ? !at_offset.flags : address <= UINT32_MAX;
  if (may_be_offset && !table->has_running_chains)
    return at_offset;
  xh_address running = places_translate(table, process_id, address, file);
  if (is_known)
    table->has_running_chains = running.module || !may_be_offset;
  return running.module || !may_be_offset ? running : at_offset;
}

void places_deinit(place_table *table) {
  mappings_deinit(&table->mappings);
  xh_strings_deinit(&table->paths);
  xh_memo_deinit(&table->texts);
  free(table->files.items);
  free(table->known.items);
}
