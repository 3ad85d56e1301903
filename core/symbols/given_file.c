// Tells by its content what a file given with -m is, and reads it.
#include "base/bytes.h"
#include "base/read_files.h"
#include "symbols/module_list.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define KINDS "an ELF file, a YAML instrumentation map, an nm listing, a perf map or a jitdump"

static bool starts_with(const file_text *text, const char *prefix) {
  return strncmp(text->bytes.items, prefix, strlen(prefix)) == 0;
}

static bool is_mach_o(const file_text *text) {
  for (int is_big_endian = 0; is_big_endian < 2 && text->bytes.count >= 4; is_big_endian++) {
    uint32_t magic = load_u32(text->bytes.items, is_big_endian) & ~1u;
    if (magic == 0xfeedface || magic == 0xcafebabe)
      return true;
  }
  return false;
}

static bool check_kind(const file_text *text, failure *error) {
  if (text->bytes.count == 0)
    return fail(error, "it is empty, and should be " KINDS);
  if (is_mach_o(text))
    return fail(error,
                "Mach-O files are not supported; "
                "make a YAML map of it with LLVM's own `llvm-xray extract -s`, and use that");
  if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff"))
    return fail(error, "it is UTF-16 text; save it as UTF-8");
  if (starts_with(text, "!<arch>\n"))
    return fail(error, "it is a static library; use the program that it was linked into");
  if (starts_with(text, "BZh"))
    return fail(error, "it is packed with bzip2; if `perf archive` made it, "
                       "unpack it with `tar xf FILE -C FOLDER`, and name the folder");
  return true;
}

// It stops at the first NUL, so that a large file of another kind is refused quickly.
static bool read_text(file_text *text, int descriptor, failure *error) {
  for (size_t checked = 0;
       !memchr(text->bytes.items + checked, '\0', text->bytes.count - checked);) {
    checked = text->bytes.count;
    if (text->is_whole)
      return true;
    if (!file_text_read_block(text, descriptor, error))
      return false;
  }
  return fail(error, "it is not " KINDS);
}

static const char *first_content(const char *text) {
  for (text += strspn(text, " \t\r\n"); *text == '#'; text += strspn(text, " \t\r\n"))
    text += strcspn(text, "\r\n");
  return text;
}

static bool read_listing(contents *held, char *start, failure *error) {
  if (!nm_listing_read(&held->symbols, &held->parts, start, error))
    return !held->symbols.all.count && fail_within(error, "it is not " KINDS);
  const symbol_index *index = &held->symbols;
  bool is_hidden = index->all.count > 1 && index->covering.count == 1 &&
                   !covering_symbol(index, 0)->address && symbol_index_exact(index, "_stext", 0);
  return !is_hidden || fail(error, "all its addresses are 0; copy /proc/kallsyms as root");
}

static bool parse(contents *held, const char *path, failure *error) {
  file_text *text = &held->text;
  char *start = text->bytes.items + xh_byte_order_mark(text->bytes.items, text->bytes.count);
  char first = *first_content(start);
  if (first == '-' || first == '[' || first == '%') {
    held->kind = CONTENTS_YAML_MAP;
    held->has_xray_map = true;
    bool is_read = xray_map_read_yaml(&held->map, start, error);
    free(text->bytes.items);
    *text = (file_text){0};
    return is_read;
  }
  held->has_loaded_symbols = true;
  if (!is_jit_dump(text) && !is_jit_path(path) && !is_perf_map(start))
    return read_listing(held, start, error);
  held->kind = CONTENTS_JIT;
  return jit_listing_read(&held->symbols, text, path, error);
}

// All but ELF is read in one go, so that `-m <(nm program)` works.
static bool read_unless_elf(contents *held, int descriptor, const char *path, failure *error) {
  file_text *text = &held->text;
  if (!file_text_read_block(text, descriptor, error))
    return false;
  if (starts_with(text, ELFMAG)) {
    held->kind = CONTENTS_ELF;
    return true;
  }
  bool is_read = is_jit_dump(text) ? file_text_read_rest(text, descriptor, error)
                                   : check_kind(text, error) && read_text(text, descriptor, error);
  return is_read && parse(held, path, error);
}

contents *contents_read_given(const char *path, const search_places *places, failure *error) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    (void)fail(error, "%s: %s", path, strerror(errno));
    return NULL;
  }
  read_files_note(path);
  contents *held = contents_create(CONTENTS_LISTING);
  bool is_read = (held ? read_unless_elf(held, descriptor, path, error) : fail_memory(error)) ||
                 fail_within(error, "%s", path);
  close(descriptor);
  if (is_read && held->kind != CONTENTS_ELF)
    return held;
  contents_destroy(held);
  elf_file *file = is_read ? elf_file_open(path, error) : NULL;
  held = file ? contents_of_elf(file, places) : NULL;
  if (!held)
    (void)fail_memory(error);
  return held;
}
