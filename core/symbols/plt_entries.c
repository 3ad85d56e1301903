// A stub jumps through a slot of the global offset table, and that slot's relocation names the
// target. Linkers order and size stubs in many ways, so the jumps themselves are decoded.
#include "symbols/plt_entries.h"

#include "base/bytes.h"

#include <xhost/kit/map.h>
#include <xhost/kit/units.h>

enum { X86_STUB = 16, X86_SHORT_STUB = 8, X86_JUMP = 6, X86_BOUND_PREFIX = 0xf2 };
enum { ARM_WORD = 4, ARM_STUB = 16, ARM_PAGE = 4096 };

#define ARM_LANDING_PAD 0xd503245fu // bti c

typedef struct stub_list {
  symbol_index *entries; // without names until the relocations are read
  xh_map by_slot;
} stub_list;

bool is_plt_section(const xh_extent *section) {
  return strncmp(section->name, ".plt", 4) == 0 || strcmp(section->name, ".iplt") == 0;
}

static bool add_stub(stub_list *stubs, uint64_t address, uint64_t size, uint64_t slot) {
  return xh_map_put(&stubs->by_slot, slot, (uint32_t)stubs->entries->all.count) &&
         symbol_index_add(stubs->entries, NULL, address, size, address);
}

// [endbr64] [bnd] jmp *slot(%rip), where mold has a move to %r11d before the jump.
static bool find_x86_stubs(stub_list *stubs, const uint8_t *code, size_t size, uint64_t address,
                           size_t stride) {
  for (size_t start = 0; start + stride <= size; start += stride) {
    const uint8_t *at = code + start, *last = at + stride - X86_JUMP;
    at += memcmp(at, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0;
    at += memcmp(at, "\x41\xbb", 2) == 0 ? 6 : *at == X86_BOUND_PREFIX;
    if (at > last || memcmp(at, "\xff\x25", 2) != 0)
      continue;
    uint64_t next = address + (uint64_t)(at + X86_JUMP - code);
    if (!add_stub(stubs, address + start, stride,
                  next + (uint64_t)(int32_t)load_u32(at + 2, false)))
      return false;
  }
  return true;
}

// [bti c] adrp x16, page; ldr x17, [x16, offset]; add x16, x16, offset; br x17
static bool find_arm_stubs(stub_list *stubs, const uint8_t *code, size_t size, uint64_t address) {
  for (size_t at = 0; at + ARM_STUB <= size; at += ARM_WORD) {
    uint32_t page = load_u32(code + at, false), load = load_u32(code + at + ARM_WORD, false);
    if ((page & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
      continue;
    uint64_t pages = (page >> 5 & 0x7ffff) << 2 | (page >> 29 & 3);
    pages -= (pages & 1 << 20) << 1;
    uint64_t slot = ((address + at) / ARM_PAGE + pages) * ARM_PAGE + (load >> 10 & 0xfff) * 8ull;
    size_t lead = at && load_u32(code + at - ARM_WORD, false) == ARM_LANDING_PAD ? ARM_WORD : 0;
    if (!add_stub(stubs, address + at - lead, ARM_STUB + lead, slot))
      return false;
  }
  return true;
}

// Stubs that are never bound lazily are short, unless they open with endbr64.
static bool has_short_stubs(const GElf_Shdr *header, const uint8_t *code, size_t size) {
  return header->sh_entsize == X86_SHORT_STUB ||
         (size >= X86_SHORT_STUB && code[0] == 0xff && memcmp(code + X86_JUMP, "\x66\x90", 2) == 0);
}

static bool find_stubs(stub_list *stubs, const elf_file *file, size_t section_index) {
  Elf_Scn *section = elf_getscn(file->elf, section_index);
  const Elf_Data *data = elf_rawdata(section, NULL);
  GElf_Shdr header;
  if (!data || !data->d_buf || !gelf_getshdr(section, &header))
    return true;
  if (file->header.e_machine == EM_AARCH64)
    return find_arm_stubs(stubs, data->d_buf, data->d_size, header.sh_addr);
  size_t stride = has_short_stubs(&header, data->d_buf, data->d_size) ? X86_SHORT_STUB : X86_STUB;
  return file->header.e_machine != EM_X86_64 ||
         find_x86_stubs(stubs, data->d_buf, data->d_size, header.sh_addr, stride);
}

// A relocation without a symbol has the address of the file's own resolver, as for its `strlen`.
static const char *target_of(GElf_Rela relocation, const elf_symbols *table,
                             const symbol_index *functions) {
  elf_symbol symbol;
  int index = (int)GELF_R_SYM(relocation.r_info);
  if (index)
    return elf_symbols_get(table, index, &symbol) && *symbol.name ? symbol.name : NULL;
  const code_symbol *resolver = symbol_index_at(functions, (uint64_t)relocation.r_addend);
  return resolver && resolver->address == (uint64_t)relocation.r_addend ? resolver->name : NULL;
}

// From the end, where those with symbols follow what may be a million without.
static void name_stubs(stub_list *stubs, const elf_file *file, const symbol_index *functions) {
  elf_symbols table = elf_file_symbols(file, SHT_DYNSYM);
  size_t nameless = stubs->entries->all.count;
  for (size_t i = file->section_places.count; nameless && i--;) {
    Elf_Scn *section = elf_getscn(file->elf, i);
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA ||
        !(header.sh_flags & SHF_ALLOC))
      continue;
    Elf_Data *data = elf_getdata(section, NULL);
    size_t count = data ? data->d_size / gelf_fsize(file->elf, ELF_T_RELA, 1, EV_CURRENT) : 0;
    GElf_Rela relocation;
    for (int at = (int)xh_least(count, INT32_MAX);
         nameless && at-- && gelf_getrela(data, at, &relocation);) {
      uint32_t place = xh_map_find(&stubs->by_slot, relocation.r_offset);
      if (place != XH_NONE && !stubs->entries->all.items[place].name)
        nameless -= (stubs->entries->all.items[place].name =
                         target_of(relocation, &table, functions)) != NULL;
    }
  }
}

static bool keep_named(symbol_index *entries, arena *names) {
  size_t count = 0;
  for (size_t i = 0; i < entries->all.count; i++) {
    code_symbol stub = entries->all.items[i];
    if (!stub.name)
      continue;
    if (!(stub.name = arena_printf(names, "%.*s@plt", (int)strcspn(stub.name, "@"), stub.name)))
      return false;
    entries->all.items[count++] = stub;
  }
  entries->all.count = count;
  return true;
}

bool plt_entries_read(symbol_index *entries, arena *names, const elf_file *file,
                      const symbol_index *functions) {
  stub_list stubs = {.entries = entries};
  bool has_memory = true;
  for (size_t i = 0; has_memory && i < file->section_places.count; i++)
    if (file->section_places.items[i].name && is_plt_section(&file->section_places.items[i]))
      has_memory = find_stubs(&stubs, file, i);
  if (has_memory)
    name_stubs(&stubs, file, functions);
  xh_map_deinit(&stubs.by_slot);
  entries->has_no_namesakes = true; // stubs for one target are one function
  return has_memory && keep_named(entries, names) && symbol_index_complete(entries);
}
