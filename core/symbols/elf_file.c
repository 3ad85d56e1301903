#include "symbols/elf_file.h"

#include "base/read_files.h"

#include <ctype.h>
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xhost/kit/units.h>

static void start_libelf(void) { elf_version(EV_CURRENT); }

static bool fail_damaged(const elf_file *file, failure *error) {
  return fail(error, "%s: the ELF file is damaged or cut short", file->path);
}

static bool map_file(elf_file *file, failure *error) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, start_libelf);
  struct stat status;
  if (stat(file->path, &status) == 0 && !S_ISREG(status.st_mode))
    return fail(error, "%s: an ELF file must be a regular file", file->path);
  int descriptor = open(file->path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return fail(error, "%s: %s", file->path, strerror(errno));
  read_files_note(file->path);
  file->elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
  // A recording can name more files than a process may keep open.
  bool is_mapped = file->elf && elf_cntl(file->elf, ELF_C_FDREAD) == 0;
  close(descriptor);
  return (is_mapped && gelf_getehdr(file->elf, &file->header)) || fail_damaged(file, error);
}

const char *elf_file_section_name(const elf_file *file, const GElf_Shdr *header) {
  size_t names;
  const char *name = elf_getshdrstrndx(file->elf, &names) == 0
                         ? elf_strptr(file->elf, names, header->sh_name)
                         : NULL;
  return name ? name : "";
}

static uint64_t align_up(uint64_t address, uint64_t alignment) {
  return alignment > 1 ? (address + alignment - 1) / alignment * alignment : address;
}

// Thousands of sections on the same bytes would each be read.
static bool check_overlap(const elf_file *file, failure *error) {
  size_t file_size = 0;
  elf_rawfile(file->elf, &file_size);
  uint64_t total = 0;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
        header.sh_size <= file_size)
      total += header.sh_size;
  }
  return total / 2 <= file_size ||
         fail(error, "%s: the ELF file is damaged: its sections overlap", file->path);
}

static bool read_sections(elf_file *file, failure *error) {
  size_t count;
  if (elf_getshdrnum(file->elf, &count) != 0 || (count == 0 && file->header.e_shoff))
    return fail_damaged(file, error);
  if (!XH_EXTEND(file->section_places, count))
    return fail_memory(error);
  uint64_t next_address = 0;
  bool has_code = false;
  // The kernel loads a module's start-up code apart from the rest, and then drops it.
  bool is_kernel_module = file->header.e_type == ET_REL && elf_file_section(file, ".modinfo", NULL);
  for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header))
      return fail_damaged(file, error);
    if (!(header.sh_flags & SHF_EXECINSTR) || header.sh_size == 0)
      continue;
    xh_extent place = {header.sh_addr, header.sh_size, elf_file_section_name(file, &header), NULL};
    if (is_kernel_module && strncmp(place.name, ".init", strlen(".init")) == 0)
      continue;
    if (file->header.e_type == ET_REL)
      place.address = align_up(next_address, header.sh_addralign);
    next_address = place.address + place.code_size;
    has_code |= header.sh_type != SHT_NOBITS;
    file->section_places.items[elf_ndxscn(section)] = place;
    if (!XH_PUSH(file->sections, place))
      return fail_memory(error);
  }
  file->is_debug_only = file->sections.count && !has_code;
  XH_SORT(file->sections, xh_compare_extents);
  return true;
}

static bool read_segments(elf_file *file, failure *error) {
  size_t count;
  if (elf_getphdrnum(file->elf, &count) != 0)
    return fail_damaged(file, error);
  for (size_t i = 0; i < count && !file->is_debug_only; i++) {
    GElf_Phdr header;
    if (!gelf_getphdr(file->elf, (int)i, &header))
      return fail_damaged(file, error);
    if (header.p_type == PT_LOAD && header.p_flags & PF_X &&
        !XH_PUSH(file->segments, (xh_segment){header.p_offset, header.p_filesz, header.p_vaddr}))
      return fail_memory(error);
  }
  return true;
}

static bool read_build_id(elf_file *file, failure *error) {
  const void *bytes;
  ssize_t size = dwelf_elf_gnu_build_id(file->elf, &bytes);
  if (size <= 0)
    return true;
  if (!(file->build_id = malloc(2 * (size_t)size + 1)))
    return fail_memory(error);
  for (ssize_t i = 0; i < size; i++)
    snprintf(file->build_id + 2 * i, 3, "%02x", ((const uint8_t *)bytes)[i]);
  return true;
}

elf_file *elf_file_open(const char *path, failure *error) {
  elf_file *file = calloc(1, sizeof *file);
  if (file)
    file->descriptor = -1;
  if (!file || !(file->path = strdup(path)))
    (void)fail_memory(error);
  else if (map_file(file, error) && check_overlap(file, error) && read_sections(file, error) &&
           read_segments(file, error) && read_build_id(file, error))
    return file;
  elf_file_close(file);
  return NULL;
}

elf_file *elf_file_try(const char *path_format, ...) {
  char path[PATH_MAX];
  va_list arguments;
  va_start(arguments, path_format);
  vsnprintf(path, sizeof path, path_format, arguments);
  va_end(arguments);
  failure ignored;
  ignored.has_failed = true;
  return elf_file_open(path, &ignored);
}

void elf_file_close(elf_file *file) {
  if (!file)
    return;
  elf_end(file->elf);
  if (file->descriptor >= 0)
    close(file->descriptor);
  free(file->path);
  free(file->build_id);
  free(file->sections.items);
  free(file->segments.items);
  free(file->section_places.items);
  free(file);
}

Elf_Scn *elf_file_section(const elf_file *file, const char *name, Elf_Scn *after) {
  for (Elf_Scn *section = after; (section = elf_nextscn(file->elf, section));) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
        strcmp(elf_file_section_name(file, &header), name) == 0)
      return section;
  }
  return NULL;
}

static int compare_with_extent(const void *key, const void *item) {
  uint64_t address = *(const uint64_t *)key;
  const xh_extent *extent = item;
  return address < extent->address ? -1 : address - extent->address >= extent->code_size;
}

const xh_extent *elf_file_code_at(const elf_file *file, uint64_t address) {
  if (!file->sections.count)
    return NULL;
  return bsearch(&address, file->sections.items, file->sections.count, sizeof(xh_extent),
                 compare_with_extent);
}

bool elf_file_has_dwarf(const elf_file *file) {
  return elf_file_section(file, ".debug_info", NULL) ||
         elf_file_section(file, ".zdebug_info", NULL);
}

bool build_ids_agree(const char *left, const char *right) {
  for (; *left && tolower((uint8_t)*left) == tolower((uint8_t)*right); left++)
    right++;
  return !left[strspn(left, "0")] && !right[strspn(right, "0")];
}
