#include "symbols/module.h"

#include "base/message.h"

void module_destroy(module *doomed) {
  if (!doomed)
    return;
  debug_info_close(doomed->debug);
  symbol_index_deinit(&doomed->symbols);
  xray_map_deinit(&doomed->map);
  elf_file_close(doomed->debug_file);
  elf_file_close(doomed->file);
  free(doomed->extents.items);
  free(doomed->listing);
  free(doomed->changed_build_id);
  free(doomed);
}

bool module_has_xray_map(const module *owner) {
  return owner->is_yaml_map ||
         (owner->file && elf_file_section(owner->file, XRAY_MAP_SECTION, NULL));
}

const char *module_why_no_xray_map(const module *owner) {
  if (!owner->file)
    return "is an nm listing, which has no instrumentation map; use the binary itself";
  if (owner->file->is_debug_only)
    return "has only debug data, and no instrumentation map; name the binary too";
  return "has no " XRAY_MAP_SECTION " section; was it built with -fxray-instrument?";
}

const xray_map *module_xray_map(module *owner, failure *error) {
  if (owner->file && !owner->has_loaded_map) {
    if (!xray_map_read_elf(&owner->map, owner->file, error)) {
      xray_map_deinit(&owner->map);
      return NULL;
    }
    owner->has_loaded_map = true;
  }
  return &owner->map;
}

// A recording names many files, and only those that are used are worth a warning.
static void warn_if_changed(module *owner) {
  if (owner->changed_build_id && !owner->file)
    message(XH_WARNING,
            "%s is not used, because its build id is %s and the recording has %s; "
            "name the recorded build with -m",
            owner->facts.path, owner->changed_build_id, owner->facts.build_id);
  free(owner->changed_build_id);
  owner->changed_build_id = NULL;
}

const elf_file *module_debug_file(module *owner) {
  if (owner->file && !owner->debug_file && !owner->has_sought_debug_file)
    owner->debug_file = debug_file_find(owner->file);
  owner->has_sought_debug_file = true;
  return owner->debug_file;
}

static elf_symbols fullest_symbol_table(module *owner) {
  elf_symbols table = elf_file_symbols(owner->file, SHT_SYMTAB);
  if ((!table.count || owner->debug_file) && module_debug_file(owner)) {
    elf_symbols separate = elf_file_symbols(owner->debug_file, SHT_SYMTAB);
    table = separate.count > table.count ? separate : table;
  }
  return table.count ? table : elf_file_symbols(owner->file, SHT_DYNSYM);
}

static bool load_symbols(module *owner) {
  if (owner->file) {
    elf_symbols table = fullest_symbol_table(owner);
    return symbol_index_add_elf(&owner->symbols, &table);
  }
  for (size_t i = 0; i < owner->map.sleds.count; i++) {
    const xray_sled *sled = &owner->map.sleds.items[i];
    if (sled->name && xray_map_find(&owner->map, sled->id) == sled &&
        !symbol_index_add(&owner->symbols, sled->name, sled->function, 0, sled->function))
      return false;
  }
  return true;
}

const symbol_index *module_symbols(module *owner) {
  warn_if_changed(owner);
  if (owner->has_loaded_symbols || !(owner->file || owner->is_yaml_map))
    return &owner->symbols;
  owner->has_loaded_symbols = true;
  if (!load_symbols(owner) || !symbol_index_complete(&owner->symbols)) {
    message(XH_WARNING, "%s: out of memory for its symbols", owner->facts.path);
    symbol_index_deinit(&owner->symbols);
  }
  return &owner->symbols;
}

debug_info *module_debug_info(module *owner) {
  if (owner->file && !owner->has_loaded_debug) {
    const elf_file *file = elf_file_has_dwarf(owner->file) ? owner->file : module_debug_file(owner);
    owner->debug = file ? debug_info_open(file) : NULL;
    owner->has_loaded_debug = true;
  }
  return owner->debug;
}

const code_symbol *module_symbol_of_sled(module *owner, const xray_sled *sled) {
  const symbol_index *index = module_symbols(owner);
  if (!owner->is_yaml_map)
    return symbol_index_at(index, sled->function);
  return sled->name ? symbol_index_exact(index, sled->name, sled->function) : NULL;
}

bool module_find_symbol(module *owner, const char *name, uint64_t *address) {
  if (!owner->file) {
    const code_symbol *symbol = symbol_index_last_named(module_symbols(owner), name);
    if (symbol)
      *address = symbol->extent.address;
    return symbol;
  }
  elf_symbols table = fullest_symbol_table(owner);
  // Backwards, since the global symbols come last.
  for (int i = table.count - 1; i > 0; i--) {
    elf_symbol symbol;
    if (elf_symbols_get(&table, i, &symbol) && symbol.entry.st_shndx != SHN_UNDEF &&
        strcmp(symbol.name, name) == 0) {
      *address = symbol.address;
      return true;
    }
  }
  return false;
}

// A copy, because a longer stride would tell plugins that xh_extent has grown.
xh_array module_extents(module *owner) {
  const symbol_index *index = module_symbols(owner);
  if (XH_RESERVE(owner->extents, index->all.count))
    for (size_t *at = &owner->extents.count; *at < index->all.count; ++*at)
      owner->extents.items[*at] = index->all.items[*at].extent;
  return XH_VIEW(owner->extents);
}

xh_array module_segments(module *owner) {
  warn_if_changed(owner);
  return owner->file ? XH_VIEW(owner->file->segments) : xh_array_of(NULL, 0, sizeof(xh_segment));
}
