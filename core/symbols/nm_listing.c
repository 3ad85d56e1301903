// The output of nm, with or without sizes (-S), demangling (-C) and lines (-l):
//   ADDRESS [SIZE] TYPE NAME
#include "symbols/symbol_index.h"

#include <ctype.h>
#include <string.h>
#include <xhost/kit/units.h>

#define BLANKS " \t"

typedef struct listed_symbol {
  uint64_t address;
  uint64_t size;
  char type;
  const char *name;
} listed_symbol;

typedef XH_VECTOR(uint64_t) addresses;

static char *skip_blanks(char *text) { return text + strspn(text, BLANKS); }

static void trim_end(char *text) {
  for (size_t size = strlen(text); size && strchr(BLANKS, text[size - 1]);)
    text[--size] = '\0';
}

// One digit alone is no number: `b` and `d` are types.
static bool take_number(char **text, uint64_t *number) {
  char *end;
  uint64_t value = strtoull(*text, &end, 16);
  if (!isxdigit((uint8_t)(*text)[0]) || end - *text < 2 || end - *text > 18 || !isblank(*end))
    return false;
  *number = value;
  *text = skip_blanks(end);
  return true;
}

// An undefined symbol has no address, and is given type 'U'.
static bool parse_line(char *line, listed_symbol *symbol) {
  bool has_address = take_number(&line, &symbol->address);
  if (has_address)
    take_number(&line, &symbol->size);
  if (!line[0] || (line[1] && !isblank(line[1])))
    return false;
  symbol->type = line[0];
  if (!has_address)
    symbol->type = 'U';
  bool is_valid = has_address || (line[1] && strchr("UuwWvV", line[0]));
  char *name = skip_blanks(line + 1);
  name[strcspn(name, "\t")] = '\0';
  symbol->name = name;
  return is_valid;
}

static bool is_function(const listed_symbol *symbol) {
  bool is_label = symbol->name[0] == '$' || strncmp(symbol->name, ".L", 2) == 0;
  return strchr("TtWwi", symbol->type) && *symbol->name && !is_label;
}

// nm puts "FILE:" before the symbols of each file.
static bool is_filler(const char *line) {
  return !*line || *line == '#' || line[strlen(line) - 1] == ':';
}

static char *take_line(char **text) {
  char *line = *text;
  char *end = line + strcspn(line, "\r\n");
  *text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
  *end = '\0';
  return line;
}

static bool read_lines(symbol_index *index, char *text, addresses *bounds, failure *error) {
  for (size_t number = 1; *text; number++) {
    char *line = skip_blanks(take_line(&text));
    trim_end(line);
    listed_symbol symbol = {0};
    if (is_filler(line))
      continue;
    if (!parse_line(line, &symbol))
      return fail(error, "line %zu: expected ADDRESS [SIZE] TYPE NAME, as nm prints it", number);
    bool is_data = strchr("BbDdRrVv?", symbol.type);
    if ((is_data || is_function(&symbol)) && !XH_PUSH(*bounds, symbol.address))
      return fail_memory(error);
    if (is_function(&symbol) &&
        !symbol_index_add(index, symbol.name, symbol.address, symbol.size, symbol.address))
      return fail_memory(error);
  }
  return index->all.count || fail(error, "the listing has no functions");
}

// A function without a size reaches to the next symbol.
static void close_open_ends(symbol_index *index, addresses *bounds) {
  XH_SORT(*bounds, xh_compare_numbers);
  size_t next = 0;
  for (size_t i = 0; i < index->all.count; i++) {
    code_symbol *symbol = &index->all.items[i];
    while (next < bounds->count && bounds->items[next] <= symbol->extent.address)
      next++;
    if (!symbol->extent.code_size && next < bounds->count) {
      symbol->end = bounds->items[next];
      symbol->extent.code_size = symbol->end - symbol->extent.address;
    }
  }
}

bool nm_listing_read(symbol_index *index, char *text, failure *error) {
  addresses bounds = {0};
  bool is_read = read_lines(index, text, &bounds, error) &&
                 (symbol_index_complete(index) || fail_memory(error));
  if (is_read)
    close_open_ends(index, &bounds);
  free(bounds.items);
  return is_read;
}
