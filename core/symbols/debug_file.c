// Finds the separate debug file of a stripped binary. libdwfl's search is not used, because it also
// asks debuginfod servers.
#include "symbols/elf_file.h"

#include <elfutils/libdwelf.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"

bool debug_file_fits(const elf_file *file, const elf_file *debug) {
  if (file->build_id && debug->build_id)
    return build_ids_agree(file->build_id, debug->build_id);
  GElf_Word checksum;
  size_t size;
  const char *bytes = elf_rawfile(debug->elf, &size);
  return bytes && dwelf_elf_gnu_debuglink(file->elf, &checksum) &&
         crc32_z(0, (const Bytef *)bytes, size) == checksum;
}

XH_PRINTF(2, 3) static elf_file *try_path(const elf_file *file, const char *format, ...) {
  char path[PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(path, sizeof path, format, arguments);
  va_end(arguments);
  failure ignored = {0};
  elf_file *debug = elf_file_open(path, &ignored);
  // The link may name the stripped file itself, with the debug file of that name in another folder.
  if (debug && (debug->is_debug_only || elf_file_has_dwarf(debug)) && debug_file_fits(file, debug))
    return debug;
  elf_file_close(debug);
  return NULL;
}

static elf_file *try_build_id(const elf_file *file, const char *root) {
  if (!file->build_id)
    return NULL;
  return try_path(file, "%s/.build-id/%.2s/%s.debug", root, file->build_id, file->build_id + 2);
}

elf_file *debug_file_find(const elf_file *file) {
  char folder[PATH_MAX];
  elf_file *debug = try_build_id(file, SYSTEM_DEBUG_FOLDER);
  if (debug || !realpath(file->path, folder))
    return debug;
  *strrchr(folder, '/') = '\0';
  debug = try_build_id(file, folder);
  GElf_Word checksum;
  const char *link = dwelf_elf_gnu_debuglink(file->elf, &checksum);
  if (link && !debug)
    debug = try_path(file, "%s/%s", folder, link);
  if (link && !debug)
    debug = try_path(file, "%s/.debug/%s", folder, link);
  if (link && !debug)
    debug = try_path(file, SYSTEM_DEBUG_FOLDER "%s/%s", folder, link);
  return debug;
}
