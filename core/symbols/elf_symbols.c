// The part of elf_file.h that is about symbol tables.
#include "symbols/elf_file.h"

#include <limits.h>
#include <string.h>

enum { IS_OLD_VERSION = 0x8000 };

// elf_strptr would read each name, and most of a large table's are never needed.
static void find_names(elf_symbols *table, size_t section_index) {
  const Elf_Data *data = elf_rawdata(elf_getscn(table->file->elf, section_index), NULL);
  const char *last = data && data->d_buf ? memrchr(data->d_buf, '\0', data->d_size) : NULL;
  table->names = last ? data->d_buf : NULL;
  table->names_size = last ? (size_t)(last - table->names) + 1 : 0;
}

elf_symbols elf_file_symbols(const elf_file *file, uint32_t type) {
  elf_symbols table = {.file = file};
  for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
      continue;
    if (header.sh_type == SHT_SYMTAB_SHNDX && type == SHT_SYMTAB)
      table.section_indexes = elf_getdata(section, NULL);
    if (header.sh_type == type && (table.entries = elf_getdata(section, NULL))) {
      size_t count = table.entries->d_size / gelf_fsize(file->elf, ELF_T_SYM, 1, EV_CURRENT);
      table.count = count < INT_MAX ? (int)count : INT_MAX;
      find_names(&table, header.sh_link);
    }
  }
  return table;
}

bool elf_symbols_get(const elf_symbols *table, int index, elf_symbol *symbol) {
  const elf_file *file = table->file;
  Elf32_Word section = 0;
  if (!gelf_getsymshndx(table->entries, table->section_indexes, index, &symbol->entry, &section) ||
      symbol->entry.st_name >= table->names_size)
    return false;
  symbol->name = table->names + symbol->entry.st_name;
  if (symbol->entry.st_shndx != SHN_XINDEX)
    section = symbol->entry.st_shndx < SHN_LORESERVE ? symbol->entry.st_shndx : 0;
  bool is_code = section < file->section_places.count && file->section_places.items[section].name;
  symbol->code_section = is_code ? &file->section_places.items[section] : NULL;
  symbol->address = symbol->entry.st_value;
  if (is_code && file->header.e_type == ET_REL)
    symbol->address += symbol->code_section->address;
  if (file->header.e_machine == EM_ARM && GELF_ST_TYPE(symbol->entry.st_info) == STT_FUNC)
    symbol->address &= ~(uint64_t)1; // the mark of Thumb code
  return true;
}

bool elf_file_has_old_versions(const elf_file *file) {
  Elf_Scn *section = elf_file_section(file, ".gnu.version", NULL);
  const Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
  const GElf_Versym *versions = data && data->d_type == ELF_T_HALF ? data->d_buf : NULL;
  for (size_t i = 0; versions && i < data->d_size / sizeof *versions; i++)
    if (versions[i] & IS_OLD_VERSION)
      return true;
  return false;
}
