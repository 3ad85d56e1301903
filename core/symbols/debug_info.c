#include "base/message.h"
#include "base/read_files.h"
#include "symbols/debug_units.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void debug_report_fault(debug_info *debug, const char *format, ...) {
  if (debug->fault)
    return;
  char text[sizeof(failure)];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  debug->fault = arena_printf(&debug->kept, "has debug data that cannot be read: %s", text);
  if (!debug->fault)
    debug->fault = "has debug data for which there is no memory";
  message(XH_WARNING, "%s: cannot read its debug data: %s", debug->file->path, text);
}

const char *debug_info_fault(const debug_info *debug) { return debug->fault; }

ptrdiff_t debug_check(debug_info *debug, ptrdiff_t result) {
  if (result < 0)
    debug_report_fault(debug, "%s", dwarf_errmsg(-1));
  return result;
}

bool debug_add_spans(debug_info *debug, Dwarf_Die *die, uint32_t index, address_spans *spans) {
  Dwarf_Addr base, start, end;
  for (ptrdiff_t at = 0; (at = debug_check(debug, dwarf_ranges(die, at, &base, &start, &end))) > 0;)
    if (start < end && elf_file_code_at(debug->file, start) &&
        !XH_PUSH(*spans, (address_span){start, end, index}))
      return false;
  return true;
}

// libdw opens some files by itself, and seeks them beside the one that names them.
static void note_file_beside(const debug_info *debug, const char *name) {
  char real[PATH_MAX], path[PATH_MAX];
  if (*name == '/')
    read_files_note(name);
  else if (realpath(debug->file->path, real) &&
           snprintf(path, sizeof path, "%s/%s", dirname(real), name) < (int)sizeof path)
    read_files_note(path);
}

Dwarf_Die debug_full_unit(debug_info *debug, debug_unit *unit) {
  uint8_t type;
  Dwarf_Die split;
  if (debug_check(debug,
                  dwarf_cu_info(unit->die.cu, NULL, &type, NULL, &split, NULL, NULL, NULL)) ||
      type != DW_UT_skeleton)
    return unit->die;
  Dwarf_Attribute attribute;
  const char *name = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_dwo_name, &attribute));
  if (!name)
    name = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_GNU_dwo_name, &attribute));
  const char *path = debug_path(debug, unit, name);
  if (!name || !split.addr) {
    debug_report_fault(debug, "its split debug data in %s is missing, or from another build", path);
    return unit->die;
  }
  note_file_beside(debug, name);
  note_file_beside(debug, path);
  return split;
}

// Clang writes no .debug_aranges, so the units themselves are asked.
static bool index_units(debug_info *debug) {
  Dwarf_Die die;
  uint8_t type;
  for (Dwarf_CU *unit = NULL;
       !debug_check(debug, dwarf_get_units(debug->dwarf, unit, &unit, NULL, &type, &die, NULL));) {
    // libdw takes a DWARF 4 skeleton that has children for the split unit itself.
    if (type == DW_UT_split_compile)
      debug_report_fault(debug, "libdw cannot follow its split DWARF 4; "
                                "build with -gdwarf-5 or -fno-split-dwarf-inlining");
    if (type != DW_UT_compile && type != DW_UT_skeleton)
      continue;
    if (!debug_add_spans(debug, &die, (uint32_t)debug->units.count, &debug->unit_spans) ||
        !XH_PUSH(debug->units, (debug_unit){.die = die}))
      return false;
  }
  // GNU ld points each unit's copy of an inline function at the one that it kept, the first.
  address_spans_remove_overlaps(&debug->unit_spans);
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
  if (!debug_prepare_sections(debug, error))
    return false;
  debug->dwarf = dwarf_begin_elf(debug->elf, DWARF_C_READ, NULL);
  if (!debug->dwarf)
    return fail(error, "%s", dwarf_errmsg(-1));
  const char *common_file; // as dwz makes
  const void *common_id;
  if (dwelf_dwarf_gnu_debugaltlink(debug->dwarf, &common_file, &common_id) > 0)
    note_file_beside(debug, common_file);
  if (!index_units(debug))
    return fail_memory(error);
  return debug->units.count || fail(error, "it has no compile units");
}

debug_info *debug_info_open(const elf_file *file) {
  debug_info *debug = elf_file_has_dwarf(file) ? calloc(1, sizeof *debug) : NULL;
  if (!debug)
    return NULL;
  *debug = (debug_info){.file = file, .descriptor = -1};
  failure error = {0};
  if (file->header.e_type == ET_REL) {
    debug->fault = "is an object file, whose debug data has no addresses until it is linked";
  } else if (!start_reading(debug, &error)) {
    debug->unit_spans.count = 0;
    debug_report_fault(debug, "%s", error.text);
  }
  return debug;
}

void debug_info_close(debug_info *debug) {
  if (!debug)
    return;
  for (size_t i = 0; i < debug->units.count; i++) {
    unit_scopes_destroy(debug->units.items[i].scopes);
    line_table_deinit(&debug->units.items[i].lines);
  }
  dwarf_end(debug->dwarf);
  elf_end(debug->elf);
  unpacked_sections_deinit(&debug->unpacked);
  arena_deinit(&debug->kept);
  if (debug->descriptor >= 0)
    close(debug->descriptor);
  free(debug->units.items);
  free(debug->unit_spans.items);
  free(debug->frames.items);
  free(debug->stacks.items);
  xh_map_deinit(&debug->stack_by_end);
  xh_strings_deinit(&debug->paths);
  xh_map_deinit(&debug->path_by_pointer);
  free(debug);
}
