#include "base/message.h"
#include "symbols/debug_units.h"

#include <dwarf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

bool debug_add_spans(const debug_info *debug, Dwarf_Die *die, uint32_t index,
                     address_spans *spans) {
  Dwarf_Addr base, start, end;
  for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
    if (start < end && elf_file_code_at(debug->file, start) &&
        !XH_PUSH(*spans, (address_span){start, end, index}))
      return false;
  return true;
}

static void lower(uint64_t *end, uint64_t bound) { *end = bound < *end ? bound : *end; }

const address_span *debug_span_at(const address_spans *spans, uint64_t address, uint64_t *end) {
  size_t low = 0, high = spans->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (spans->items[middle].start <= address)
      low = middle + 1;
    else
      high = middle;
  }
  if (low < spans->count)
    lower(end, spans->items[low].start);
  if (low == 0 || spans->items[low - 1].end <= address)
    return NULL;
  lower(end, spans->items[low - 1].end);
  return &spans->items[low - 1];
}

int debug_compare_spans(const void *left, const void *right) {
  const address_span *a = left, *b = right;
  return a->start != b->start ? XH_COMPARE(a->start, b->start) : XH_COMPARE(a->index, b->index);
}

// GNU ld points each unit's copy of an inline function at the one that it kept, which is the first.
static void remove_overlaps(address_spans *spans) {
  XH_SORT(*spans, debug_compare_spans);
  size_t kept = 0;
  for (size_t i = 0; i < spans->count; i++) {
    address_span span = spans->items[i];
    if (kept && span.start < spans->items[kept - 1].end)
      span.start = spans->items[kept - 1].end;
    if (span.start < span.end)
      spans->items[kept++] = span;
  }
  spans->count = kept;
}

// libdw takes a DWARF 4 skeleton that has children for the split unit itself.
static void warn_of_inlining_skeleton(debug_info *debug) {
  if (!debug->has_warned_of_split_unit)
    message(
        XH_WARNING,
        "%s: cannot follow its split DWARF 4; build with -gdwarf-5 or -fno-split-dwarf-inlining",
        debug->file->path);
  debug->has_warned_of_split_unit = true;
}

// Clang writes no .debug_aranges, so the units themselves are asked.
static bool index_units(debug_info *debug) {
  Dwarf_Die die;
  uint8_t type;
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units(debug->dwarf, unit, &unit, NULL, &type, &die, NULL) == 0;) {
    if (type == DW_UT_split_compile)
      warn_of_inlining_skeleton(debug);
    if (type != DW_UT_compile && type != DW_UT_skeleton)
      continue;
    if (!debug_add_spans(debug, &die, (uint32_t)debug->units.count, &debug->unit_spans) ||
        !XH_PUSH(debug->units, (debug_unit){.die = die}))
      return false;
  }
  remove_overlaps(&debug->unit_spans);
  return true;
}

static bool start_reading(debug_info *debug, failure *error) {
  // From the descriptor libdw learns the folder in which to look for .dwo and dwz files.
  debug->descriptor = open(debug->file->path, O_RDONLY | O_CLOEXEC);
  if (debug->descriptor < 0)
    return fail(error, "%s", strerror(errno));
  debug->elf = elf_begin(debug->descriptor, ELF_C_READ_MMAP_PRIVATE, NULL);
  if (!debug->elf)
    return fail(error, "%s", elf_errmsg(-1));
  if (!debug_unpack_zstd_sections(debug, error))
    return false;
  debug->dwarf = dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);
  if (debug->dwarf && !index_units(debug))
    return fail_memory(error);
  const char *fault = dwarf_errmsg(0);
  return debug->units.count || fail(error, "%s", fault ? fault : "it has no compile units");
}

debug_info *debug_info_open(const elf_file *file) {
  if (file->header.e_type == ET_REL || !elf_file_has_dwarf(file))
    return NULL;
  failure error = {0};
  debug_info *debug = calloc(1, sizeof *debug);
  if (debug)
    debug->file = file;
  if (debug ? start_reading(debug, &error) : fail_memory(&error))
    return debug;
  message(XH_WARNING, "%s: cannot read its debug data: %s", file->path, error.text);
  debug_info_close(debug);
  return NULL;
}

void debug_info_close(debug_info *debug) {
  if (!debug)
    return;
  for (size_t i = 0; i < debug->units.count; i++)
    unit_scopes_destroy(debug->units.items[i].scopes);
  dwarf_end(debug->dwarf);
  elf_end(debug->elf);
  for (size_t i = 0; i < debug->unpacked_sections.count; i++)
    free(debug->unpacked_sections.items[i]);
  free(debug->unpacked_sections.items);
  if (debug->descriptor >= 0)
    close(debug->descriptor);
  free(debug->units.items);
  free(debug->unit_spans.items);
  free(debug->frames.items);
  xh_strings_deinit(&debug->paths);
  xh_map_deinit(&debug->path_by_pointer);
  free(debug);
}

const char *debug_path(debug_info *debug, debug_unit *unit, const char *name) {
  if (!name || *name == '/')
    return name ? name : "";
  uint32_t number = xh_map_find(&debug->path_by_pointer, (uintptr_t)name);
  if (number != XH_NONE)
    return debug->paths.texts.items[number].bytes;
  Dwarf_Attribute attribute;
  const char *folder = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_comp_dir, &attribute));
  char *path;
  if (!folder || *folder != '/' || asprintf(&path, "%s/%s", folder, name) < 0)
    return name;
  number = xh_strings_number(&debug->paths, path, strlen(path));
  free(path);
  if (number == XH_NONE || !xh_map_put(&debug->path_by_pointer, (uintptr_t)name, number))
    return name;
  return debug->paths.texts.items[number].bytes;
}

static uint64_t row_address(const debug_unit *unit, size_t index) {
  Dwarf_Addr address = 0;
  dwarf_lineaddr(dwarf_onesrcline(unit->rows, index), &address);
  return address;
}

// NULL if the row only marks the end of some code.
static Dwarf_Line *code_row(const debug_unit *unit, size_t index) {
  Dwarf_Line *row = dwarf_onesrcline(unit->rows, index);
  bool is_end;
  return dwarf_lineendsequence(row, &is_end) == 0 && !is_end ? row : NULL;
}

static void read_rows(debug_info *debug, debug_unit *unit) {
  debug_move_dropped_lines(debug, unit);
  if (dwarf_getsrclines(&unit->die, &unit->rows, &unit->row_count) != 0)
    unit->row_count = 0;
  unit->has_read_rows = true;
}

// The index of the first row that lies after the address.
static size_t row_after(debug_info *debug, debug_unit *unit, uint64_t address) {
  if (!unit->has_read_rows)
    read_rows(debug, unit);
  size_t low = 0, high = unit->row_count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (row_address(unit, middle) <= address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

Dwarf_Line *debug_row_at(debug_info *debug, debug_unit *unit, uint64_t address, uint64_t *end) {
  size_t next = row_after(debug, unit, address);
  if (next < unit->row_count)
    lower(end, row_address(unit, next));
  return next ? code_row(unit, next - 1) : NULL;
}

static bool take_line(debug_info *debug, debug_unit *unit, size_t index, xh_source_line *line) {
  Dwarf_Line *row = code_row(unit, index);
  int number, column;
  if (!row || dwarf_lineno(row, &number) != 0 || number == 0 || dwarf_linecol(row, &column) != 0)
    return false;
  line->line = (uint32_t)number;
  line->column = (uint32_t)column;
  line->file = debug_path(debug, unit, dwarf_linesrc(row, NULL, NULL));
  return true;
}

// The last row for an address is the one that holds. Where that has line 0, as the entry sled of
// optimised code has, a row that it hides or the next real one stands in.
bool debug_info_function_line(debug_info *debug, uint64_t start, uint64_t end,
                              xh_source_line *line) {
  const address_span *span = debug_span_at(&debug->unit_spans, start, &end);
  if (!span)
    return false;
  debug_unit *unit = &debug->units.items[span->index];
  size_t next = row_after(debug, unit, start);
  for (size_t at = next; at && (at == next || row_address(unit, at - 1) == start); at--)
    if (take_line(debug, unit, at - 1, line))
      return true;
  for (size_t at = next; at < unit->row_count && row_address(unit, at) < end; at++)
    if (take_line(debug, unit, at, line))
      return true;
  return false;
}
