// The part of contents.h that is not about symbols.
#include "symbols/contents.h"

#include "base/message.h"

contents *contents_create(contents_kind kind) {
  contents *created = calloc(1, sizeof *created);
  if (!created)
    return NULL;
  created->kind = kind;
  // Symbols and debug data both ask for the debug file.
  pthread_mutexattr_t recursive;
  pthread_mutexattr_init(&recursive);
  pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
  pthread_mutex_init(&created->lock, &recursive);
  pthread_mutexattr_destroy(&recursive);
  return created;
}

contents *contents_of_elf(elf_file *file, const search_places *places) {
  contents *created = contents_create(CONTENTS_ELF);
  if (!created) {
    elf_file_close(file);
    return NULL;
  }
  created->file = file;
  created->places = places;
  created->has_xray_map = elf_file_section(file, XRAY_MAP_SECTION, NULL);
  return created;
}

void contents_destroy(contents *doomed) {
  if (!doomed)
    return;
  debug_info_close(doomed->debug);
  xray_map_deinit(&doomed->map);
  free(doomed->extents.items);
  symbol_index_deinit(&doomed->plt);
  free(doomed->parts.items);
  free(doomed->names.slots);
  symbol_index_deinit(&doomed->symbols);
  arena_deinit(&doomed->kept);
  free(doomed->text.bytes.items);
  elf_file_close(doomed->mini_debug_file);
  elf_file_close(doomed->debug_file);
  elf_file_close(doomed->file);
  unpacked_sections_deinit(&doomed->unpacked);
  pthread_mutex_destroy(&doomed->lock);
  free(doomed);
}

const xray_map *contents_xray_map(contents *held, failure *error) {
  static const xray_map empty;
  if (!held)
    return &empty;
  if (!held->file || held->has_loaded_map)
    return &held->map;
  pthread_mutex_lock(&held->lock);
  if (held->has_loaded_map || xray_map_read_elf(&held->map, held->file, error))
    held->has_loaded_map = true;
  else
    xray_map_deinit(&held->map);
  pthread_mutex_unlock(&held->lock);
  return held->has_loaded_map ? &held->map : NULL;
}

const elf_file *contents_debug_file(contents *held) {
  if (!held || !held->file)
    return NULL;
  pthread_mutex_lock(&held->lock);
  if (!held->debug_file && !held->has_sought_debug_file)
    held->debug_file = debug_file_find(held->places, held->file);
  held->has_sought_debug_file = true;
  pthread_mutex_unlock(&held->lock);
  return held->debug_file;
}

xh_array contents_section(contents *held, const char *name) {
  if (!held || !held->file)
    return xh_array_of(NULL, 0, 1);
  pthread_mutex_lock(&held->lock);
  const elf_file *file = held->file;
  Elf_Scn *section = elf_file_section(file, name, NULL);
  if (!section && (file = contents_debug_file(held)))
    section = elf_file_section(file, name, NULL);
  failure error = {0};
  const Elf_Data *data =
      section ? elf_section_unpack(file->elf, section, &held->unpacked, &error) : NULL;
  if (data && data->d_size > UINT32_MAX)
    (void)fail(&error, "it has more than %u bytes", UINT32_MAX);
  pthread_mutex_unlock(&held->lock);
  if (error.has_failed)
    message(XH_WARNING, "%s: section %s: %s", file->path, name, error.text);
  return data && !error.has_failed ? xh_array_of(data->d_buf, data->d_size, 1)
                                   : xh_array_of(NULL, 0, 1);
}

// Unless it is NULL, the caller unlocks.
static debug_info *lock_debug_info(contents *held) {
  if (!held || !held->file)
    return NULL;
  pthread_mutex_lock(&held->lock);
  if (!held->has_loaded_debug) {
    const elf_file *file = elf_file_has_dwarf(held->file) ? held->file : contents_debug_file(held);
    held->debug = file ? debug_info_open(file) : NULL;
    held->has_loaded_debug = true;
  }
  if (!held->debug)
    pthread_mutex_unlock(&held->lock);
  return held->debug;
}

xh_array contents_inline_stack(contents *held, uint64_t address, uint64_t *end) {
  *end = UINT64_MAX;
  debug_info *debug = lock_debug_info(held);
  if (!debug)
    return xh_array_of(NULL, 0, sizeof(xh_inline_frame));
  xh_array stack = debug_info_inline_stack(debug, address, end);
  pthread_mutex_unlock(&held->lock);
  return stack;
}

bool contents_function_line(contents *held, uint64_t start, uint64_t end, xh_source_line *line) {
  debug_info *debug = lock_debug_info(held);
  if (!debug)
    return false;
  bool is_found = debug_info_function_line(debug, start, end, line);
  pthread_mutex_unlock(&held->lock);
  return is_found;
}

const char *contents_why_no_lines(contents *held) {
  if (!held || !held->file)
    return "is not at hand as an ELF file; name it with -m";
  debug_info *debug = lock_debug_info(held);
  if (debug) {
    const char *fault = debug_info_fault(debug);
    pthread_mutex_unlock(&held->lock);
    return fault;
  }
  pthread_mutex_lock(&held->lock);
  bool has_link = elf_file_section(held->file, ".gnu_debuglink", NULL);
  pthread_mutex_unlock(&held->lock);
  return has_link ? "is stripped, and no debug file with lines was found; name one with -m"
                  : "has no debug data; build it with -g, or name its debug file with -m";
}
