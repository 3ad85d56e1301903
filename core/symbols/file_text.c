#include "symbols/file_text.h"

#include "base/descriptor.h"
#include "base/limits.h"
#include "base/read_files.h"
#include "symbols/large_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

enum { BLOCK_BYTES = 1 << 16, MOST_HEX_DIGITS = 16 };

static bool fail_too_large(failure *error) {
  return fail(error, "a map or listing may have at most %d bytes", MAX_TEXT_MAP_BYTES);
}

static bool read_more(file_text *text, int descriptor, size_t size, failure *error) {
  if (text->bytes.count > MAX_TEXT_MAP_BYTES)
    return fail_too_large(error);
  if (!XH_RESERVE(text->bytes, text->bytes.count + size + 1))
    return fail_memory(error);
  prefer_huge_pages(text->bytes.items + text->bytes.count, size);
  int64_t count =
      descriptor_read(descriptor, FROM_CURRENT_OFFSET, text->bytes.items + text->bytes.count, size);
  if (count < 0)
    return fail(error, "%s", strerror(errno));
  text->bytes.count += (size_t)count;
  text->bytes.items[text->bytes.count] = '\0';
  text->is_whole = (size_t)count < size;
  return true;
}

bool file_text_read_block(file_text *text, int descriptor, failure *error) {
  return read_more(text, descriptor, BLOCK_BYTES, error);
}

bool file_text_read_rest(file_text *text, int descriptor, failure *error) {
  struct stat status;
  off_t expected = fstat(descriptor, &status) == 0 ? status.st_size : 0;
  if (expected > MAX_TEXT_MAP_BYTES)
    return fail_too_large(error);
  for (size_t size = (size_t)expected + 1; !text->is_whole; size = BLOCK_BYTES)
    if (!read_more(text, descriptor, size, error))
      return false;
  return true;
}

int open_found_file(const char *path) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return -1;
  read_files_note(path);
  return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

char *cut_line(char **text) {
  char *line = skip_blanks(*text);
  char *end = line + strcspn(line, "\r\n");
  *text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
  while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
    end--;
  *end = '\0';
  return line;
}

bool take_hex(char **text, uint64_t *number) {
  // One more than each digit's value, since a branch on the kind of digit is seldom foreseen.
  static const uint8_t digits[256] = {
      ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,
      ['6'] = 7,  ['7'] = 8,  ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
      ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16, ['A'] = 11, ['B'] = 12,
      ['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16};
  char *first = *text;
  if (first[0] == '0' && (first[1] == 'x' || first[1] == 'X'))
    first += 2;
  char *end = first;
  uint64_t value = 0;
  for (; digits[(uint8_t)*end]; end++)
    value = value << 4 | (digits[(uint8_t)*end] - 1u);
  char *next = skip_blanks(end);
  if (end == first || end - first > MOST_HEX_DIGITS || next == end)
    return false;
  *number = value;
  *text = next;
  return true;
}
