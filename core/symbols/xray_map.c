#include "symbols/xray_map.h"

#include "base/bytes.h"

const char *const xray_sled_kinds[] = {
    "function-enter", "function-exit", "tail-exit", "log-args-enter",
    "custom-event",   "typed-event",   NULL,
};

enum {
  SLED_KIND_COUNT = sizeof xray_sled_kinds / sizeof *xray_sled_kinds - 1,
  SLED_WORDS = 4,
  RELATIVE_VERSION = 2,
};

bool xray_map_add(xray_map *map, const xray_sled *sled) {
  return (xray_map_find(map, sled->id) ||
          xh_map_put(&map->first_by_id, (uint32_t)sled->id, (uint32_t)map->sleds.count)) &&
         XH_PUSH(map->sleds, *sled);
}

const xray_sled *xray_map_find(const xray_map *map, int32_t id) {
  uint32_t at = xh_map_find(&map->first_by_id, (uint32_t)id);
  return at < map->sleds.count ? &map->sleds.items[at] : NULL;
}

void xray_map_deinit(xray_map *map) {
  free(map->sleds.items);
  xh_map_deinit(&map->first_by_id);
  xh_strings_deinit(&map->names);
  *map = (xray_map){0};
}

// One xray_instr_map section. Its entries are added to the map first, and relocated afterwards.
typedef struct map_section {
  const uint8_t *bytes;
  size_t size;
  uint64_t address;
  size_t first_sled;
} map_section;

typedef struct map_reader {
  xray_map *map;
  const elf_file *file;
  size_t word_size;
  XH_VECTOR(map_section) sections;
  xh_map by_section_index;
  elf_symbols symbols;
  failure *error;
} map_reader;

static uint64_t wrap(const map_reader *reader, uint64_t address) {
  return reader->word_size == 8 ? address : (uint32_t)address;
}

static uint64_t load_word(const map_reader *reader, const uint8_t *bytes) {
  bool is_big_endian = reader->file->header.e_ident[EI_DATA] == ELFDATA2MSB;
  return reader->word_size == 8 ? load_u64(bytes, is_big_endian) : load_u32(bytes, is_big_endian);
}

static bool read_sled(map_reader *reader, const map_section *section, size_t offset) {
  size_t word = reader->word_size;
  const uint8_t *entry = section->bytes + offset;
  xray_sled sled = {.address = load_word(reader, entry),
                    .function = load_word(reader, entry + word),
                    .kind = entry[2 * word],
                    .is_always_instrumented = entry[2 * word + 1],
                    .version = entry[2 * word + 2]};
  if (sled.kind >= SLED_KIND_COUNT)
    return fail(reader->error, "sled %zu has the unknown kind %u", reader->map->sleds.count + 1,
                sled.kind);
  if (sled.version >= RELATIVE_VERSION) {
    sled.address = wrap(reader, sled.address + section->address + offset);
    sled.function = wrap(reader, sled.function + section->address + offset + word);
  }
  return XH_PUSH(reader->map->sleds, sled) || fail_memory(reader->error);
}

static bool read_section(map_reader *reader, Elf_Scn *found) {
  GElf_Shdr header;
  Elf_Data *data = elf_rawdata(found, NULL);
  if (!data || !gelf_getshdr(found, &header))
    return fail(reader->error, "it lies outside the file");
  map_section section = {data->d_buf, data->d_size, header.sh_addr, reader->map->sleds.count};
  size_t entry_size = SLED_WORDS * reader->word_size;
  if (section.size % entry_size)
    return fail(reader->error, "its size, %zu, is no multiple of %zu", section.size, entry_size);
  if (!xh_map_put(&reader->by_section_index, elf_ndxscn(found), (uint32_t)reader->sections.count) ||
      !XH_PUSH(reader->sections, section))
    return fail_memory(reader->error);
  for (size_t offset = 0; offset < section.size; offset += entry_size)
    if (!read_sled(reader, &section, offset))
      return false;
  return true;
}

// The address that is stored at an offset in a section, or NULL if none is.
static uint64_t *field_at(map_reader *reader, const map_section *section, uint64_t offset) {
  uint64_t word = offset / reader->word_size;
  if (offset >= section->size || offset % reader->word_size || word % SLED_WORDS > 1)
    return NULL;
  xray_sled *sled = &reader->map->sleds.items[section->first_sled + word / SLED_WORDS];
  return word % SLED_WORDS ? &sled->function : &sled->address;
}

// Whether the field is absolute or relative, the address meant is the symbol plus the addend, so
// the types of each processor need not be known. RISC-V and LoongArch subtract a label in the
// map with a second relocation, and that label need not be at the field.
static void relocate_object(map_reader *reader, const map_section *section, GElf_Rela relocation,
                            bool has_addend) {
  uint64_t *field = field_at(reader, section, relocation.r_offset);
  const GElf_Ehdr *header = &reader->file->header;
  // Little-endian MIPS64 has the halves of this word the other way round.
  bool is_swapped = header->e_machine == EM_MIPS && reader->word_size == 8 &&
                    header->e_ident[EI_DATA] == ELFDATA2LSB;
  int index = (int)(is_swapped ? GELF_R_TYPE(relocation.r_info) : GELF_R_SYM(relocation.r_info));
  elf_symbol symbol;
  if (!field || !elf_symbols_get(&reader->symbols, index, &symbol))
    return;
  uint64_t addend = has_addend ? (uint64_t)relocation.r_addend
                               : load_word(reader, section->bytes + relocation.r_offset);
  if (symbol.code_section)
    *field = wrap(reader, symbol.address + addend);
  else if (symbol.entry.st_shndx != SHN_UNDEF)
    *field = wrap(reader, *field + relocation.r_offset - symbol.address - addend);
}

// The linker may leave an absolute address as 0, for the loader to fill in.
static void relocate_linked(map_reader *reader, GElf_Rela relocation) {
  const map_section *section = &reader->sections.items[0];
  uint64_t *field = field_at(reader, section, relocation.r_offset - section->address);
  if (!field || *field)
    return;
  elf_symbol symbol = {0};
  int index = (int)GELF_R_SYM(relocation.r_info);
  if (!index || elf_symbols_get(&reader->symbols, index, &symbol))
    *field = wrap(reader, symbol.address + (uint64_t)relocation.r_addend);
}

static bool get_relocation(Elf_Data *data, int index, GElf_Rela *relocation) {
  GElf_Rel plain;
  if (data->d_type == ELF_T_RELA)
    return gelf_getrela(data, index, relocation);
  if (!gelf_getrel(data, index, &plain))
    return false;
  *relocation = (GElf_Rela){plain.r_offset, plain.r_info, 0};
  return true;
}

static void apply_relocations(map_reader *reader) {
  bool is_object = reader->file->header.e_type == ET_REL;
  reader->symbols = elf_file_symbols(reader->file, is_object ? SHT_SYMTAB : SHT_DYNSYM);
  for (Elf_Scn *section = NULL; (section = elf_nextscn(reader->file->elf, section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) ||
        (header.sh_type != SHT_RELA && header.sh_type != SHT_REL))
      continue;
    uint32_t target = xh_map_find(&reader->by_section_index, header.sh_info);
    if (is_object ? target == XH_NONE : !(header.sh_flags & SHF_ALLOC))
      continue;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Rela relocation;
    for (int i = 0; data && get_relocation(data, i, &relocation); i++)
      if (is_object)
        relocate_object(reader, &reader->sections.items[target], relocation,
                        header.sh_type == SHT_RELA);
      else
        relocate_linked(reader, relocation);
  }
}

// As the runtime does: the id grows whenever the function differs from that of the entry before.
static bool number_functions(xray_map *map, failure *error) {
  int32_t id = 0;
  for (uint32_t i = 0; i < map->sleds.count; i++) {
    xray_sled *sled = &map->sleds.items[i];
    bool is_first = i == 0 || sled->function != sled[-1].function;
    sled->id = id += is_first;
    if (is_first && !xh_map_put(&map->first_by_id, (uint32_t)id, i))
      return fail_memory(error);
  }
  return true;
}

static bool needs_relocation(const map_reader *reader) {
  bool has_blank = false;
  for (size_t i = 0; i < reader->map->sleds.count; i++)
    has_blank |= !reader->map->sleds.items[i].address || !reader->map->sleds.items[i].function;
  return has_blank || reader->file->header.e_type == ET_REL;
}

bool xray_map_read_elf(xray_map *map, const elf_file *file, failure *error) {
  map_reader reader = {.map = map, .file = file, .error = error};
  reader.word_size = file->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
  bool is_read = true;
  for (Elf_Scn *at = NULL; is_read && (at = elf_file_section(file, XRAY_MAP_SECTION, at));)
    is_read = read_section(&reader, at);
  if (is_read && reader.sections.count && needs_relocation(&reader))
    apply_relocations(&reader);
  free(reader.sections.items);
  xh_map_deinit(&reader.by_section_index);
  return (is_read && number_functions(map, error)) ||
         fail_within(error, "%s: section " XRAY_MAP_SECTION, file->path);
}
