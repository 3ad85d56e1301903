// A unit's line table, and the paths of its source files.
#include "symbols/debug_units.h"

#include <dwarf.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

static const Elf_Data *line_section(const debug_info *debug) {
  Elf_Scn *section = elf_file_section(debug->file, ".debug_line", NULL);
  if (!section)
    section = elf_file_section(debug->file, ".zdebug_line", NULL);
  return section ? elf_getdata(elf_getscn(debug->elf, elf_ndxscn(section)), NULL) : NULL;
}

static void set_length(const line_program *program, const uint8_t *end, bool is_big_endian) {
  size_t size = program->length_size;
  uint64_t length = (uint64_t)(end - (program->length_field + size));
  for (size_t i = 0; i < size; i++)
    program->length_field[is_big_endian ? size - 1 - i : i] = (uint8_t)(length >> 8 * i);
}

// libdw would read all rows to get at the files, so it is shown a table that ends with its header.
static bool read_files(debug_unit *unit, const line_program *program, bool is_big_endian,
                       failure *error) {
  set_length(program, program->opcodes, is_big_endian);
  bool is_read = dwarf_getsrcfiles(&unit->die, &unit->files, NULL) == 0;
  set_length(program, program->end, is_big_endian);
  return is_read || fail(error, "%s", dwarf_errmsg(-1));
}

static void read_lines(debug_info *debug, debug_unit *unit) {
  Dwarf_Attribute attribute;
  Dwarf_Word offset;
  if (!dwarf_attr(&unit->die, DW_AT_stmt_list, &attribute) ||
      debug_check(debug, dwarf_formudata(&attribute, &offset)))
    return;
  failure error = {0};
  line_program program;
  bool is_big_endian = elf_file_is_big_endian(debug->file);
  if (!line_program_find(line_section(debug), offset, is_big_endian, &program, &error) ||
      !read_files(unit, &program, is_big_endian, &error) ||
      !line_table_read(&unit->lines, &program, debug->file, &error))
    debug_report_fault(debug, "the line table at offset %#" PRIx64 ": %s", offset, error.text);
}

const line_table *debug_lines(debug_info *debug, debug_unit *unit) {
  if (!unit->has_read_lines)
    read_lines(debug, unit);
  unit->has_read_lines = true;
  return &unit->lines;
}

// "link/.." is not the folder that the link lies in.
static bool may_climb_out(char *path, char *end, const char *last_part) {
  struct stat status;
  *end = '\0';
  return last_part < end && strcmp(last_part, "..") != 0 &&
         !(lstat(path, &status) == 0 && S_ISLNK(status.st_mode));
}

// Drops each "." but a leading one, each doubled slash, and each ".." with the folder before it.
static void tidy(char *path) {
  char *root = path + (strncmp(path, "./", 2) == 0 ? 2 : *path == '/'), *end = root, *rest = root;
  for (char *part; (part = strsep(&rest, "/"));) {
    size_t size = strlen(part);
    if (!size || strcmp(part, ".") == 0)
      continue;
    char *slash = memrchr(root, '/', (size_t)(end - root));
    if (strcmp(part, "..") == 0 && end > root &&
        may_climb_out(path, end, slash ? slash + 1 : root)) {
      end = slash ? slash : root;
      continue;
    }
    if (end > root)
      *end++ = '/';
    end = (char *)memmove(end, part, size) + size;
  }
  *end = '\0';
}

// libdw has put the unit's folder before the names of the files that lie right in it.
static char *join(debug_unit *unit, const char *name) {
  Dwarf_Attribute attribute;
  const char *folder = dwarf_formstring(dwarf_attr(&unit->die, DW_AT_comp_dir, &attribute));
  size_t length = folder ? strlen(folder) : 0;
  if (!length || *name == '/' || (strncmp(name, folder, length) == 0 && name[length] == '/'))
    return strdup(name);
  char *path;
  return asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path;
}

const char *debug_path(debug_info *debug, debug_unit *unit, const char *name) {
  if (!name)
    return "";
  uint32_t number = xh_map_find(&debug->path_by_pointer, (uintptr_t)name);
  if (number != XH_NONE)
    return debug->paths.texts.items[number].bytes;
  char *path = join(unit, name);
  if (!path)
    return name;
  tidy(path);
  number = xh_strings_number(&debug->paths, path, strlen(path));
  free(path);
  if (number == XH_NONE || !xh_map_put(&debug->path_by_pointer, (uintptr_t)name, number))
    return name;
  return debug->paths.texts.items[number].bytes;
}

const char *debug_file_path(debug_info *debug, debug_unit *unit, uint64_t file) {
  return debug_path(debug, unit, dwarf_filesrc(unit->files, (size_t)file, NULL, NULL));
}

bool debug_info_function_line(debug_info *debug, uint64_t start, uint64_t end,
                              xh_source_line *line) {
  const address_span *span = address_span_at(&debug->unit_spans, start, &end);
  debug_unit *unit = span ? &debug->units.items[span->index] : NULL;
  const line_row *row = unit ? line_table_first_line(debug_lines(debug, unit), start, end) : NULL;
  if (!row)
    return false;
  line->line = row->line;
  line->column = row->column;
  line->file = debug_file_path(debug, unit, row->file);
  return true;
}
