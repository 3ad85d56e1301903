// Finds the separate debug file of a stripped binary. libdwfl's search is not used, because it also
// asks debuginfod servers.
#include "symbols/search_places.h"

#include <elfutils/libdwelf.h>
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

// A link or a cache may lead to the stripped file itself, with the debug file still to come.
static bool has_more_than(const elf_file *debug, const elf_file *file) {
  return debug->is_debug_only || elf_file_has_dwarf(debug) ||
         (elf_file_section(debug, ".symtab", NULL) && !elf_file_section(file, ".symtab", NULL));
}

static elf_file *keep_if_fits(const elf_file *file, elf_file *debug) {
  if (debug && has_more_than(debug, file) && debug_file_fits(file, debug))
    return debug;
  elf_file_close(debug);
  return NULL;
}

static elf_file *find_by_id(const elf_file *file, const char *root, const char *folder) {
  if (!file->build_id)
    return NULL;
  return keep_if_fits(file, elf_file_try("%s%s/.build-id/%.2s/%s.debug", root, folder,
                                         file->build_id, file->build_id + 2));
}

static elf_file *find_by_name(const search_places *places, const elf_file *file, const char *name) {
  elf_file *debug = NULL;
  xh_array namesakes = search_places_named(places, name);
  XH_EACH (found_path, each, namesakes) {
    debug = debug ? debug : keep_if_fits(file, elf_file_try("%s", each->path));
  }
  return debug;
}

static elf_file *find_in_folders(const search_places *places, const elf_file *file,
                                 const char *link) {
  char name[NAME_MAX + 1];
  snprintf(name, sizeof name, "%s.debug", basename(file->path));
  elf_file *debug = link ? find_by_name(places, file, link) : NULL;
  debug = debug ? debug : find_by_name(places, file, name);
  return debug ? debug : find_by_name(places, file, basename(file->path));
}

static elf_file *find_in_caches(const search_places *places, const elf_file *file) {
  static const char *const leaves[] = {".debug", "/debug", "/elf"};
  char path[PATH_MAX];
  elf_file *debug = NULL;
  for (size_t i = 0; file->build_id && i < sizeof leaves / sizeof *leaves; i++)
    for (size_t rank = 0;
         !debug && search_places_in_cache(places, rank, file->build_id, leaves[i], path); rank++)
      debug = keep_if_fits(file, elf_file_try("%s", path));
  return debug;
}

// `root` is "" for this machine's.
static elf_file *find_in_system(const elf_file *file, const char *root, const char *folder,
                                const char *link) {
  char real_root[PATH_MAX] = "";
  elf_file *debug = find_by_id(file, root, SYSTEM_DEBUG_FOLDER);
  if (debug || !link || (*root && !realpath(root, real_root)) ||
      strncmp(folder, real_root, strlen(real_root)) != 0)
    return debug;
  return keep_if_fits(
      file, elf_file_try("%s" SYSTEM_DEBUG_FOLDER "%s/%s", root, folder + strlen(real_root), link));
}

static elf_file *find_beside(const elf_file *file, const char *folder, const char *link) {
  elf_file *debug = find_by_id(file, "", folder);
  if (link && !debug)
    debug = keep_if_fits(file, elf_file_try("%s/%s", folder, link));
  if (link && !debug)
    debug = keep_if_fits(file, elf_file_try("%s/.debug/%s", folder, link));
  return debug;
}

elf_file *debug_file_find(const search_places *places, const elf_file *file) {
  char folder[PATH_MAX];
  if (!realpath(file->path, folder))
    memcpy(folder, "/", sizeof "/");
  *strrchr(folder, '/') = '\0';
  GElf_Word checksum;
  const char *link = dwelf_elf_gnu_debuglink(file->elf, &checksum);
  elf_file *debug = find_in_folders(places, file, link);
  if (!debug && places->symfs)
    debug = find_in_system(file, places->symfs, folder, link);
  debug = debug ? debug : find_in_system(file, "", folder, link);
  debug = debug ? debug : find_beside(file, folder, link);
  return debug ? debug : find_in_caches(places, file);
}
