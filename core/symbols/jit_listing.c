// What a runtime writes about the code that it makes. A perf map is text:
//   ADDRESS SIZE NAME
// A jitdump is a header and then records, in the writer's byte order. Each record opens with its
// type, its size and a time.
#include "base/bytes.h"
#include "base/message.h"
#include "symbols/listings.h"

#include <ctype.h>
#include <xhost/kit/strings.h>

enum { DUMP_MAGIC = 0x4a695444, HEADER_SIZE_AT = 8, LEAST_HEADER = 40, RECORD_HEAD = 16 };
enum { CODE_LOAD = 0, LOAD_ADDRESS_AT = 32, LOAD_SIZE_AT = 40, LOAD_INDEX_AT = 48, NAME_AT = 56 };
enum { CODE_MOVE = 1, MOVE_ADDRESS_AT = 40, MOVE_SIZE_AT = 48, MOVE_INDEX_AT = 56, MOVE_END = 64 };

bool is_perf_map(char *text) {
  text += strspn(text, " \t\r\n");
  uint64_t number;
  if (!take_hex(&text, &number))
    return false;
  // nm has a letter for the type in the second or third place.
  bool may_be_type = isalpha((uint8_t)text[0]) && isblank((uint8_t)text[1]);
  return !may_be_type && take_hex(&text, &number) && text[0] && !isspace((uint8_t)text[1]);
}

bool is_jit_dump(const file_text *text) {
  return text->bytes.count >= sizeof(uint32_t) &&
         (load_u32(text->bytes.items, false) == DUMP_MAGIC ||
          load_u32(text->bytes.items, true) == DUMP_MAGIC);
}

static bool add_code(symbol_index *index, const char *name, uint64_t address, uint64_t size) {
  return !size || !*name || symbol_index_add(index, name, address, size, address);
}

// A name with a line break in it, or a process that was killed as it wrote, leaves a broken line.
static bool read_map(symbol_index *index, file_text *text, const char *path, failure *error) {
  char *rest = text->bytes.items + xh_byte_order_mark(text->bytes.items, text->bytes.count);
  size_t broken_count = 0, first_broken = 0, number = 1;
  for (; *rest; number++) {
    char *line = cut_line(&rest);
    uint64_t address, size;
    if (!*line)
      continue;
    if (!take_hex(&line, &address) || !take_hex(&line, &size))
      first_broken = broken_count++ ? first_broken : number;
    else if (!add_code(index, line, address, size))
      return fail_memory(error);
  }
  if (rest != text->bytes.items + text->bytes.count)
    return fail(error, "line %zu: a perf map is UTF-8 text, but this has a NUL byte", number - 1);
  if (broken_count)
    message(XH_WARNING, "%s: line %zu is not ADDRESS SIZE NAME; %zu such lines are skipped", path,
            first_broken, broken_count);
  return true;
}

typedef struct dump_reader {
  symbol_index *index;
  xh_map by_code_index; // places in the index
  bool is_big_endian;
} dump_reader;

// False when memory runs out.
static bool take_record(dump_reader *reader, const char *record, size_t size) {
  symbol_index *index = reader->index;
  bool order = reader->is_big_endian;
  uint32_t type = load_u32(record, order), place = (uint32_t)index->all.count;
  if (type == CODE_LOAD && size > NAME_AT && memchr(record + NAME_AT, '\0', size - NAME_AT))
    return add_code(index, record + NAME_AT, load_u64(record + LOAD_ADDRESS_AT, order),
                    load_u64(record + LOAD_SIZE_AT, order)) &&
           (place == index->all.count ||
            xh_map_put(&reader->by_code_index, load_u64(record + LOAD_INDEX_AT, order), place));
  if (type != CODE_MOVE || size < MOVE_END)
    return true;
  place = xh_map_find(&reader->by_code_index, load_u64(record + MOVE_INDEX_AT, order));
  return place == XH_NONE ||
         add_code(index, index->all.items[place].name, load_u64(record + MOVE_ADDRESS_AT, order),
                  load_u64(record + MOVE_SIZE_AT, order));
}

static bool read_dump(symbol_index *index, const file_text *text, const char *path,
                      failure *error) {
  const char *bytes = text->bytes.items;
  size_t length = text->bytes.count;
  dump_reader reader = {index, .is_big_endian = load_u32(bytes, true) == DUMP_MAGIC};
  size_t at = length >= LEAST_HEADER ? load_u32(bytes + HEADER_SIZE_AT, reader.is_big_endian) : 0;
  if (at < LEAST_HEADER || at > length)
    return fail(error, "the jitdump's header is damaged or cut short");
  bool has_memory = true;
  while (has_memory && length - at >= RECORD_HEAD) {
    uint32_t size = load_u32(bytes + at + sizeof(uint32_t), reader.is_big_endian);
    if (size < RECORD_HEAD || size > length - at)
      break;
    has_memory = take_record(&reader, bytes + at, size);
    at += size;
  }
  xh_map_deinit(&reader.by_code_index);
  if (has_memory && at < length)
    message(XH_WARNING, "%s: offset %zu: the record is damaged or cut short; the rest is skipped",
            path, at);
  return has_memory || fail_memory(error);
}

bool jit_listing_read(symbol_index *index, file_text *text, const char *path, failure *error) {
  return (is_jit_dump(text) ? read_dump(index, text, path, error)
                            : read_map(index, text, path, error)) &&
         (symbol_index_complete_layers(index) || fail_memory(error));
}
