// The part of contents.h that is about symbols.
#include "base/message.h"
#include "symbols/contents.h"
#include "symbols/plt_entries.h"

#include <errno.h>
#include <unistd.h>
#include <xhost/kit/units.h>

enum { SMALLEST_PAGE = 4096 };

// With the lock. Empty if the files are stripped.
static elf_symbols full_table(contents *held) {
  elf_symbols table = elf_file_symbols(held->file, SHT_SYMTAB);
  if ((!table.count || held->debug_file) && contents_debug_file(held)) {
    elf_symbols separate = elf_file_symbols(held->debug_file, SHT_SYMTAB);
    table = separate.count > table.count ? separate : table;
  }
  return table;
}

// MiniDebugInfo has just the functions that the dynamic table lacks.
static bool load_stripped(contents *held) {
  failure error = {0};
  held->mini_debug_file = elf_file_mini_debug_info(held->file, &error);
  if (error.has_failed)
    message(XH_WARNING, "%s: section .gnu_debugdata is not used: %s", held->file->path, error.text);
  elf_symbols exported = elf_file_symbols(held->file, SHT_DYNSYM), hidden = {0};
  if (held->mini_debug_file)
    hidden = elf_file_symbols(held->mini_debug_file, SHT_SYMTAB);
  held->symbols.has_no_namesakes = !hidden.count && !elf_file_has_old_versions(held->file);
  return symbol_index_add_elf(&held->symbols, &hidden) &&
         symbol_index_add_elf(&held->symbols, &exported);
}

static bool load_elf(contents *held) {
  elf_symbols table = full_table(held);
  return table.count ? symbol_index_add_elf(&held->symbols, &table) : load_stripped(held);
}

static bool load_yaml_map(contents *held) {
  for (size_t i = 0; i < held->map.sleds.count; i++) {
    const xray_sled *sled = &held->map.sleds.items[i];
    if (sled->name && xray_map_find(&held->map, sled->id) == sled &&
        !symbol_index_add(&held->symbols, sled->name, sled->function, 0, sled->function))
      return false;
  }
  return true;
}

// Where nothing says otherwise, a module begins with the page of its first function.
static bool load_part(contents *held) {
  const contents *whole = held->part.whole;
  uint64_t lowest = UINT64_MAX;
  for (size_t i = 0; i < whole->parts.count; i++) {
    const listing_part *part = &whole->parts.items[i];
    for (size_t at = 0; at < part->count && strcmp(part->name, held->part.name) == 0; at++) {
      const code_symbol *symbol = &whole->symbols.all.items[part->first + at];
      lowest = xh_least(lowest, symbol->address);
      if (symbol->address >= held->part.address &&
          !symbol_index_add(&held->symbols, symbol->name, symbol->address, code_size_of(symbol),
                            UINT64_MAX))
        return false;
    }
  }
  uint64_t start = held->part.address ? held->part.address : lowest - lowest % SMALLEST_PAGE;
  for (size_t i = 0; i < held->symbols.all.count; i++) {
    held->symbols.all.items[i].address -= start;
    held->symbols.all.items[i].end -= start;
  }
  return true;
}

static bool load_listing(contents *held, failure *error) {
  int descriptor = open_found_file(held->listing_path);
  if (descriptor < 0)
    return fail(error, "%s", strerror(errno));
  bool is_read = file_text_read_rest(&held->text, descriptor, error);
  close(descriptor);
  return is_read && nm_listing_read(&held->symbols, &held->parts, held->text.bytes.items, error);
}

static bool load_symbols(contents *held, failure *error) {
  if (held->kind == CONTENTS_LISTING)
    return load_listing(held, error);
  bool is_added = held->kind == CONTENTS_ELF        ? load_elf(held)
                  : held->kind == CONTENTS_YAML_MAP ? load_yaml_map(held)
                                                    : load_part(held);
  return (is_added && symbol_index_complete(&held->symbols)) || fail_memory(error);
}

static void load_once(contents *held) {
  pthread_mutex_lock(&held->lock);
  failure error = {0};
  if (!held->has_loaded_symbols && !load_symbols(held, &error)) {
    const char *path = held->file ? held->file->path : held->listing_path;
    message(XH_WARNING, "the symbols of %s are not used: %s", path ? path : "a map", error.text);
    symbol_index_deinit(&held->symbols);
    held->parts.count = 0;
  }
  held->has_loaded_symbols = true;
  pthread_mutex_unlock(&held->lock);
}

const symbol_index *contents_symbols(contents *held) {
  static const symbol_index empty;
  if (held && !held->has_loaded_symbols) {
    if (held->part.whole)
      load_once(held->part.whole);
    load_once(held);
  }
  return held ? &held->symbols : &empty;
}

const code_symbol *contents_symbol_at(contents *held, uint64_t address) {
  const code_symbol *symbol = symbol_index_at(contents_symbols(held), address);
  if (symbol || !held || !held->file)
    return symbol;
  const xh_extent *section = elf_file_code_at(held->file, address);
  if (!section || !is_plt_section(section))
    return NULL;
  pthread_mutex_lock(&held->lock);
  if (!held->has_loaded_plt &&
      !plt_entries_read(&held->plt, &held->kept, held->file, &held->symbols)) {
    message(XH_WARNING, "%s: out of memory for the names of its PLT", held->file->path);
    symbol_index_deinit(&held->plt);
  }
  held->has_loaded_plt = true;
  pthread_mutex_unlock(&held->lock);
  return symbol_index_at(&held->plt, address);
}

const code_symbol *contents_last_named(contents *held, const char *name) {
  const symbol_index *index = contents_symbols(held);
  if (!held)
    return NULL;
  pthread_mutex_lock(&held->lock);
  if (!held->names.slots)
    symbol_names_build(&held->names, index);
  const code_symbol *symbol = symbol_names_last(&held->names, index, name);
  pthread_mutex_unlock(&held->lock);
  return symbol;
}

// Backwards, since the global symbols come last.
static bool find_in_table(const elf_symbols *table, const char *name, uint64_t *address) {
  for (int i = table->count - 1; i > 0; i--) {
    elf_symbol symbol;
    if (elf_symbols_get(table, i, &symbol) && symbol.entry.st_shndx != SHN_UNDEF &&
        strcmp(symbol.name, name) == 0) {
      *address = symbol.address;
      return true;
    }
  }
  return false;
}

// The highest of its namesakes. One look-up is quicker than making a table for it.
static bool find_in_index(const symbol_index *index, const char *name, uint64_t *address) {
  for (size_t i = index->by_address.count; i--;) {
    const code_symbol *symbol = &index->all.items[index->by_address.items[i]];
    if (*symbol->name == *name && strcmp(symbol->name, name) == 0) {
      *address = symbol->address;
      return true;
    }
  }
  return false;
}

bool contents_find_symbol(contents *held, const char *name, uint64_t *address) {
  if (!held || !held->file)
    return find_in_index(contents_symbols(held), name, address);
  pthread_mutex_lock(&held->lock);
  elf_symbols table = full_table(held);
  bool is_stripped = !table.count;
  if (is_stripped)
    table = elf_file_symbols(held->file, SHT_DYNSYM);
  bool is_found = find_in_table(&table, name, address);
  pthread_mutex_unlock(&held->lock);
  return is_found || (is_stripped && find_in_index(contents_symbols(held), name, address));
}

static void list_extents(contents *held, const symbol_index *index) {
  xh_extent *extents = held->extents.items;
  size_t count = held->extents.count = index->by_address.count;
  for (size_t i = 0; i < count; i++) {
    const code_symbol *symbol = &index->all.items[index->by_address.items[i]];
    extents[i] = (xh_extent){symbol->address, code_size_of(symbol), symbol->name, NULL};
  }
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && extents[end].address == extents[first].address)
      end++;
    if (end - first > 1)
      qsort(extents + first, end - first, sizeof *extents, xh_compare_extents);
  }
}

xh_array contents_extents(contents *held) {
  const symbol_index *index = contents_symbols(held);
  if (!held)
    return xh_array_of(NULL, 0, sizeof(xh_extent));
  pthread_mutex_lock(&held->lock);
  if (!held->extents.count && XH_RESERVE(held->extents, index->by_address.count))
    list_extents(held, index);
  xh_array extents = XH_VIEW(held->extents);
  pthread_mutex_unlock(&held->lock);
  return extents;
}
