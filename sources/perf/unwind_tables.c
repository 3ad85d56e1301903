#include "perf/unwind_tables.h"

#include "perf/unwind_screen.h"
#include "perf/unwind_stubs.h"

#include <fcntl.h>
#include <search.h>
#include <unistd.h>

// Go's tables do not mark where goroutines and threads begin.
static const char *const go_root_names[] = {"runtime.goexit.abi0", "runtime.goexit",
                                            "runtime.mstart.abi0"};
enum { GO_ROOTS = sizeof go_root_names / sizeof *go_root_names };

typedef struct module_tables {
  uint32_t module;
  Elf *code; // NULL if the file is not at hand
  uint16_t elf_machine;
  Dwarf_CFI *eh_frame;
  stub_places stubs;
  uint64_t go_roots[GO_ROOTS];
  size_t go_root_count;
  void *rows; // a search tree

  bool has_sought_debug_frame;
  Elf *debug;
  Dwarf *dwarf;
  Dwarf_CFI *debug_frame;
} module_tables;

// Addresses that have one rule.
typedef struct row {
  uint64_t start;
  uint64_t end;
  const unwind_rule *rule;
} row;

static Elf *open_elf(const char *path) {
  int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (descriptor < 0)
    return NULL;
  Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
  // A recording can name more files than a process may keep open.
  if (elf && elf_cntl(elf, ELF_C_FDREAD) != 0) {
    elf_end(elf);
    elf = NULL;
  }
  close(descriptor);
  return elf;
}

static Elf_Scn *find_section(Elf *elf, const char *wanted) {
  size_t names;
  if (!elf || elf_getshdrstrndx(elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header;
    const char *name =
        gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
    if (name && strcmp(name, wanted) == 0)
      return section;
  }
  return NULL;
}

static Elf_Scn *find_debug_frame(Elf *elf) {
  Elf_Scn *section = find_section(elf, ".debug_frame");
  return section ? section : find_section(elf, ".zdebug_frame");
}

// libdw unpacks all debug sections of a file at once, so it is asked only for one that has this.
static Dwarf_CFI *debug_frame_of(module_tables *tables, const xh_feed *feed) {
  if (tables->has_sought_debug_frame)
    return tables->debug_frame;
  tables->has_sought_debug_frame = true;
  Elf *holder = tables->code;
  if (!find_debug_frame(holder))
    holder = tables->debug = open_elf(feed->module_file(feed, tables->module, XH_FILE_DEBUG));
  Elf_Scn *section = find_debug_frame(holder);
  if (!section || !(tables->dwarf = dwarf_begin_elf(holder, DWARF_C_READ, NULL)))
    return NULL;
  screen_unwind_table(holder, elf_getdata(section, NULL), false);
  return tables->debug_frame = dwarf_getcfi(tables->dwarf);
}

// In a file without sections, libdw follows the pointer that opens the table's index.
static void screen_eh_frame(Elf *elf) {
  Elf_Scn *section = find_section(elf, ".eh_frame");
  screen_unwind_table(elf, elf_rawdata(section, NULL), true);
  enum { POINTER_OFFSET = 4, POINTER_END = 8 };
  size_t size = 0;
  char *bytes = elf_rawfile(elf, &size);
  GElf_Phdr index;
  for (int i = 0; !section && size >= POINTER_END && gelf_getphdr(elf, i, &index); i++) {
    if (index.p_type != PT_GNU_EH_FRAME || index.p_offset > size - POINTER_END)
      continue;
    uint64_t at = index.p_offset + POINTER_OFFSET;
    at += (uint64_t)(int32_t)load_u32(bytes + at, bytes[EI_DATA] == ELFDATA2MSB);
    if (at < size)
      screen_unwind_table(elf, &(Elf_Data){.d_buf = bytes + at, .d_size = size - at}, true);
    return;
  }
}

static module_tables *tables_of(unwind_tables *all, const xh_feed *feed, uint32_t module) {
  if (!XH_EXTEND(all->by_module, (size_t)module + 1))
    return NULL;
  module_tables *tables = all->by_module.items[module];
  if (tables ||
      !(tables = all->by_module.items[module] = arena_take(&all->rules.memory, sizeof *tables)))
    return tables;
  *tables =
      (module_tables){module, .code = open_elf(feed->module_file(feed, module, XH_FILE_CODE))};
  GElf_Ehdr header;
  if (tables->code && gelf_getehdr(tables->code, &header)) {
    tables->elf_machine = header.e_machine;
    screen_eh_frame(tables->code);
    tables->eh_frame = dwarf_getcfi_elf(tables->code);
    stub_places_init(&tables->stubs, tables->code);
  }
  for (size_t i = 0; tables->stubs.is_go && i < GO_ROOTS; i++)
    if (feed->find_symbol(feed, module, go_root_names[i],
                          &tables->go_roots[tables->go_root_count]) == XH_OK)
      tables->go_root_count++;
  return tables;
}

// Rows that overlap compare as equal, so a search finds any one of them.
static int compare_rows(const void *left, const void *right) {
  const row *a = left, *b = right;
  return a->end <= b->start ? -1 : b->end <= a->start;
}

static row *find_row(const module_tables *tables, uint64_t address) {
  row key = {address, address + 1, NULL};
  void *node = tfind(&key, &tables->rows, compare_rows);
  return node ? *(row **)node : NULL;
}

static Dwarf_Frame *ask(Dwarf_CFI *table, uint64_t address) {
  Dwarf_Frame *frame;
  return table && dwarf_cfi_addrframe(table, address, &frame) == 0 ? frame : NULL;
}

// Only a row's end can be trusted: after DW_CFA_restore_state libdw gives the start of the row that
// was remembered. So a row starts at the lowest address that was asked for.
static const unwind_rule *add_row(module_tables *tables, rule_store *store,
                                  const architecture *machine, Dwarf_Frame *frame,
                                  uint64_t address) {
  row added = {.start = address};
  dwarf_frame_info(frame, NULL, &added.end, NULL);
  if (!(added.rule = rule_of_frame(store, machine, frame)) || added.end <= address)
    return added.rule;
  row *known = find_row(tables, added.end - 1);
  if (known && known->end == added.end && known->start > address) {
    known->start = address;
    return added.rule;
  }
  row *kept = arena_copy(&store->memory, &added, sizeof added);
  return kept && tsearch(kept, &tables->rows, compare_rows) ? added.rule : NULL;
}

static bool is_root_of_go(const module_tables *tables, uint64_t address) {
  enum { CALL_END = 8 }; // each opens with its call
  for (size_t i = 0; i < tables->go_root_count; i++)
    if (address - tables->go_roots[i] < CALL_END)
      return true;
  return false;
}

static const unwind_rule *find_rule(module_tables *tables, rule_store *store, const xh_feed *feed,
                                    const architecture *machine, uint64_t address) {
  if (tables->elf_machine != machine->elf_machine)
    return rule_of_kind(RULE_NO_FILE);
  if (is_root_of_go(tables, address))
    return rule_of_kind(RULE_OUTERMOST);
  const row *known = find_row(tables, address);
  if (known)
    return known->rule;
  Dwarf_Frame *frame = ask(tables->eh_frame, address);
  bool is_signal = false;
  if (frame)
    dwarf_frame_info(frame, NULL, NULL, &is_signal);
  // The kernels that describe AArch64's signal frame at all leave out the interrupted address.
  const unwind_rule *stub = !frame || is_signal
                                ? rule_of_stub(store, machine, &tables->stubs, address)
                                : rule_of_kind(RULE_NO_TABLE);
  const unwind_rule *rule = stub;
  if (stub && stub->kind != RULE_KNOWN &&
      (frame || (frame = ask(debug_frame_of(tables, feed), address))))
    rule = add_row(tables, store, machine, frame, address);
  free(frame);
  return rule;
}

const unwind_rule *unwind_tables_find(unwind_tables *tables, const xh_feed *feed,
                                      const architecture *machine, xh_address place) {
  pthread_mutex_lock(&tables->lock);
  module_tables *its = tables_of(tables, feed, place.module);
  const unwind_rule *rule =
      its ? find_rule(its, &tables->rules, feed, machine, place.address) : NULL;
  pthread_mutex_unlock(&tables->lock);
  return rule;
}

static void leave_row(void *kept) { (void)kept; }

void unwind_tables_deinit(unwind_tables *tables) {
  for (size_t i = 0; i < tables->by_module.count; i++) {
    module_tables *its = tables->by_module.items[i];
    if (!its)
      continue;
    tdestroy(its->rows, leave_row);
    dwarf_cfi_end(its->eh_frame);
    dwarf_end(its->dwarf);
    elf_end(its->debug);
    elf_end(its->code);
  }
  free(tables->by_module.items);
  rule_store_deinit(&tables->rules);
}
