// Tells by its content what a file given with -m is, and reads it.
#include "base/bytes.h"
#include "base/limits.h"
#include "symbols/module.h"

#include <errno.h>
#include <stdio.h>
#include <xhost/kit/strings.h>

#define KINDS "an ELF file, a YAML instrumentation map or an nm listing"

enum { BLOCK_BYTES = 1 << 12 };

typedef XH_VECTOR(char) file_text;

static bool starts_with(const file_text *text, const char *prefix) {
  return strncmp(text->items, prefix, strlen(prefix)) == 0;
}

// Keeps a NUL behind the text.
static bool read_block(FILE *stream, file_text *text, failure *error) {
  if (text->count > MAX_TEXT_MAP_BYTES)
    return fail(error, "a map or listing may have at most %d bytes", MAX_TEXT_MAP_BYTES);
  if (!XH_RESERVE(*text, text->count + BLOCK_BYTES + 1))
    return fail_memory(error);
  text->count += fread(text->items + text->count, 1, BLOCK_BYTES, stream);
  text->items[text->count] = '\0';
  return !ferror(stream) || fail(error, "%s", strerror(errno));
}

static bool is_mach_o(const file_text *text) {
  for (int is_big_endian = 0; is_big_endian < 2 && text->count >= 4; is_big_endian++) {
    uint32_t magic = load_u32(text->items, is_big_endian) & ~1u;
    if (magic == 0xfeedface || magic == 0xcafebabe)
      return true;
  }
  return false;
}

static bool check_kind(const file_text *text, failure *error) {
  if (text->count == 0)
    return fail(error, "it is empty, and should be " KINDS);
  if (is_mach_o(text))
    return fail(error,
                "Mach-O files are not supported; "
                "make a YAML map of it with LLVM's own `llvm-xray extract -s`, and use that");
  if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff"))
    return fail(error, "it is UTF-16 text; save it as UTF-8");
  if (starts_with(text, "!<arch>\n"))
    return fail(error, "it is a static library; use the program that it was linked into");
  return true;
}

static bool read_rest(FILE *stream, file_text *text, failure *error) {
  for (size_t checked = 0; !memchr(text->items + checked, '\0', text->count - checked);) {
    checked = text->count;
    if (feof(stream))
      return true;
    if (!read_block(stream, text, error))
      return false;
  }
  return fail(error, "it is not " KINDS);
}

static const char *first_content(const char *text) {
  for (text += strspn(text, " \t\r\n"); *text == '#'; text += strspn(text, " \t\r\n"))
    text += strcspn(text, "\r\n");
  return text;
}

static bool parse_text(module *given, file_text *text, failure *error) {
  char *start = text->items + xh_byte_order_mark(text->items, text->count);
  char first = *first_content(start);
  if (first == '-' || first == '[' || first == '%') {
    given->is_yaml_map = true;
    return xray_map_read_yaml(&given->map, start, error);
  }
  given->listing = text->items;
  text->items = NULL;
  return nm_listing_read(&given->symbols, start, error) ||
         (!given->symbols.all.count && fail_within(error, "it is not " KINDS));
}

static bool read_elf(module *given, const char *path, failure *error) {
  if (!(given->file = elf_file_open(path, error)))
    return false;
  given->facts.flags |= XH_MODULE_READABLE;
  given->facts.build_id = given->file->build_id;
  return true;
}

// Text is read in one go, so that `-m <(nm program)` works.
bool module_read_given(module *given, const char *path, failure *error) {
  FILE *stream = fopen(path, "rbe");
  if (!stream)
    return fail(error, "%s: %s", path, strerror(errno));
  file_text text = {0};
  bool is_read = read_block(stream, &text, error);
  bool is_elf = is_read && starts_with(&text, ELFMAG);
  if (is_read && !is_elf)
    is_read = check_kind(&text, error) && read_rest(stream, &text, error) &&
              parse_text(given, &text, error);
  free(text.items);
  fclose(stream);
  return is_elf ? read_elf(given, path, error) : is_read || fail_within(error, "%s", path);
}
