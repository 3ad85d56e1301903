#include "base/running_system.h"

#include "base/read_files.h"

#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>

enum { MOST_NOTE_BYTES = 1 << 12 };

build_id build_id_of(const uint8_t *bytes, size_t size) {
  static const uint8_t none[BUILD_ID_SIZE];
  build_id id = {{0}};
  if (size > BUILD_ID_SIZE || memcmp(bytes, none, size) == 0)
    return id;
  for (size_t i = 0; i < size; i++)
    snprintf(id.text + 2 * i, 3, "%02x", bytes[i]);
  return id;
}

kernel_module_name kernel_module_named_by(const char *path) {
  const char *name = basename(path);
  const char *end = *name == '[' ? strchr(++name, ']') : strchr(name, '.');
  bool is_module =
      end && (strcmp(end, "]") == 0 || strcmp(end, ".ko") == 0 || strncmp(end, ".ko.", 4) == 0);
  kernel_module_name named = {{0}};
  if (is_module && (size_t)(end - name) < sizeof named.text)
    for (char *letter = named.text; name < end; name++)
      *letter++ = (char)(*name == '-' ? '_' : *name);
  return named;
}

static uint64_t padded(uint64_t size) { return (size + 3) / 4 * 4; }

static build_id id_among_notes(const uint8_t *notes, size_t size) {
  ElfW(Nhdr) note;
  for (uint64_t at = 0; at + sizeof note <= size;) {
    memcpy(&note, notes + at, sizeof note);
    uint64_t owner = at + sizeof note, id = owner + padded(note.n_namesz);
    at = id + padded(note.n_descsz);
    if (at <= size && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof ELF_NOTE_GNU &&
        memcmp(notes + owner, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0)
      return build_id_of(notes + id, note.n_descsz);
  }
  return (build_id){{0}};
}

XH_PRINTF(1, 2) static FILE *open_regular(const char *format, ...) {
  char path[PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(path, sizeof path, format, arguments);
  va_end(arguments);
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return NULL;
  read_files_note(path);
  return fopen(path, "rbe");
}

// Closes the stream.
static build_id read_id(FILE *stream) {
  uint8_t notes[MOST_NOTE_BYTES];
  if (!stream)
    return (build_id){{0}};
  size_t size = fread(notes, 1, sizeof notes, stream);
  fclose(stream);
  return id_among_notes(notes, size);
}

build_id running_kernel_id(const char *root) {
  return read_id(open_regular("%s/sys/kernel/notes", root));
}

build_id running_module_id(const char *root, const char *name) {
  return read_id(open_regular("%s/sys/module/%s/notes/.note.gnu.build-id", root, name));
}

// A line is "ext4 1048576 1 - Live 0xffffffffc0400000".
uint64_t running_module_address(const char *root, const char *name) {
  FILE *stream = open_regular("%s/proc/modules", root);
  if (!stream)
    return 0;
  char *line = NULL;
  uint64_t address = 0;
  size_t length = strlen(name);
  for (size_t room = 0; !address && getline(&line, &room, stream) > 0;) {
    const char *number = strstr(line, " 0x");
    if (number && strncmp(line, name, length) == 0 && line[length] == ' ')
      address = strtoull(number, NULL, 16);
  }
  free(line);
  fclose(stream);
  return address;
}

static const ElfW(Ehdr) * vdso_header(void) {
  return (const ElfW(Ehdr) *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
}

// The table of sections comes last.
xh_text running_vdso(void) {
  const ElfW(Ehdr) *header = vdso_header();
  return (xh_text){(const char *)header,
                   header ? header->e_shoff + (size_t)header->e_shnum * header->e_shentsize : 0};
}

build_id running_vdso_id(void) {
  const ElfW(Ehdr) *header = vdso_header();
  const uint8_t *image = (const uint8_t *)header;
  build_id id = {{0}};
  for (size_t i = 0; header && i < header->e_phnum && !id.text[0]; i++) {
    ElfW(Phdr) segment;
    memcpy(&segment, image + header->e_phoff + i * sizeof segment, sizeof segment);
    if (segment.p_type == PT_NOTE)
      id = id_among_notes(image + segment.p_offset, segment.p_filesz);
  }
  return id;
}
