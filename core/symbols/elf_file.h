/* An open ELF file: its identity, where its code lies, and its symbol tables. */
#ifndef SYMBOLS_ELF_FILE_H
#define SYMBOLS_ELF_FILE_H

#include "base/failure.h"

#include <gelf.h>
#include <xhost/kit/vector.h>
#include <xhost/source.h>

typedef struct elf_file {
  Elf *elf;
  GElf_Ehdr header;
  char *path;
  int descriptor;                 /* that keeps `path` alive, for a file in memory; else -1 */
  char *build_id;                 /* lower-case hex, or NULL */
  bool is_debug_only;             /* its code was left out */
  XH_VECTOR(xh_extent) sections;  /* of code, by address */
  XH_VECTOR(xh_segment) segments; /* of code */
  /* In an object file all sections begin at 0, so those with code are laid out one after another.
   * By section index; each one that holds no code is empty and has no name. */
  XH_VECTOR(xh_extent) section_places;
} elf_file;

/* Only a regular file is opened. */
elf_file *elf_file_open(const char *path, failure *error);
/* The same, for a file that may well be missing. */
XH_PRINTF(1, 2) elf_file *elf_file_try(const char *path_format, ...);
/* Of a copy of the bytes, which has a path too. */
elf_file *elf_file_from_memory(const void *bytes, size_t size, failure *error);
/* The file in its .gnu_debugdata, whose path is of no use. NULL also if there is none. */
elf_file *elf_file_mini_debug_info(const elf_file *file, failure *error);
void elf_file_close(elf_file *file);

static inline bool elf_file_is_big_endian(const elf_file *file) {
  return file->header.e_ident[EI_DATA] == ELFDATA2MSB;
}

/* The next section of this name, or the first if `after` is NULL. NULL if there is none. */
Elf_Scn *elf_file_section(const elf_file *file, const char *name, Elf_Scn *after);
/* Never NULL. */
const char *elf_file_section_name(const elf_file *file, const GElf_Shdr *header);
/* The memory of sections that were unpacked, which must outlive their use. */
typedef XH_VECTOR(void *) unpacked_sections;

void unpacked_sections_deinit(unpacked_sections *kept);
/* A section's bytes, unpacked if need be, perhaps into `kept`. NULL after a failure. */
const Elf_Data *elf_section_unpack(Elf *elf, Elf_Scn *section, unpacked_sections *kept,
                                   failure *error);
/* The code section that holds an address, or NULL. */
const xh_extent *elf_file_code_at(const elf_file *file, uint64_t address);
bool elf_file_has_dwarf(const elf_file *file);
/* Whether it exports an outdated version of a symbol, the one way to export a name twice. */
bool elf_file_has_old_versions(const elf_file *file);

/* A symbol table, with the table that holds its section indexes if they need over 16 bits. */
typedef struct elf_symbols {
  const elf_file *file;
  Elf_Data *entries;
  Elf_Data *section_indexes;
  const char *names; /* with a NUL at the end */
  size_t names_size;
  int count;
} elf_symbols;

typedef struct elf_symbol {
  GElf_Sym entry;
  uint64_t address;
  const char *name;
  const xh_extent *code_section; /* NULL unless it lies in code */
} elf_symbol;

/* `type` is SHT_SYMTAB or SHT_DYNSYM. The count is 0 if the file has no such table. */
elf_symbols elf_file_symbols(const elf_file *file, uint32_t type);
bool elf_symbols_get(const elf_symbols *table, int index, elf_symbol *symbol);

/* Equal but for letter case and for zeros at the end, with which perf pads short ids. */
bool build_ids_agree(const char *left, const char *right);

#endif
