// The output of nm, with or without sizes (-S), demangling (-C) and lines (-l), and /proc/kallsyms:
//   ADDRESS [SIZE] TYPE NAME [TAB [MODULE]]
#include "symbols/listings.h"

#include <ctype.h>
#include <string.h>
#include <xhost/kit/units.h>

enum { USUAL_LINE_BYTES = 40 };

typedef struct listed_symbol {
  uint64_t address;
  uint64_t size;
  char type;
  const char *name;
  const char *part; // the kernel's module, or NULL
} listed_symbol;

typedef XH_VECTOR(uint64_t) addresses;

// One digit alone is no number: `b` and `d` are types.
static bool take_number(char **text, uint64_t *number) {
  return (*text)[0] && !isblank((uint8_t)(*text)[1]) && take_hex(text, number);
}

static void take_name(char *name, listed_symbol *symbol) {
  symbol->name = name;
  char *tab = strchr(name, '\t');
  if (!tab)
    return;
  *tab = '\0';
  char *bracket = tab[1] == '[' ? strchr(tab + 1, ']') : NULL;
  if (bracket) {
    *bracket = '\0';
    symbol->part = tab + 2;
  }
}

// An undefined symbol has no address, and is given type 'U'.
static bool parse_line(char *line, listed_symbol *symbol) {
  bool has_address = take_number(&line, &symbol->address);
  if (has_address)
    take_number(&line, &symbol->size);
  if (!line[0] || (line[1] && !isblank((uint8_t)line[1])))
    return false;
  symbol->type = line[0];
  if (!has_address)
    symbol->type = 'U';
  take_name(skip_blanks(line + 1), symbol);
  return has_address || (line[1] && strchr("UuwWvV", line[0]));
}

static bool is_function(const listed_symbol *symbol) {
  const char *name = symbol->name;
  bool is_label = name[0] == '$' || (name[0] == '.' && name[1] == 'L');
  char type = symbol->type;
  return (type == 't' || type == 'T' || type == 'w' || type == 'W' || type == 'i') && *name &&
         !is_label;
}

// nm puts "FILE:" before the symbols of each file.
static bool is_filler(const char *line) {
  return !*line || *line == '#' || line[strlen(line) - 1] == ':';
}

static bool add_to_part(listing_parts *parts, const char *name, size_t place) {
  if (parts->count) {
    listing_part *last = &parts->items[parts->count - 1];
    if (last->first + last->count == place && strcmp(last->name, name) == 0) {
      last->count++;
      return true;
    }
  }
  return XH_PUSH(*parts, (listing_part){name, place, 1});
}

static bool add_symbol(symbol_index *index, listing_parts *parts, addresses *data,
                       const listed_symbol *symbol) {
  if (!is_function(symbol))
    return !strchr("BbDdRrVv?", symbol->type) || XH_PUSH(*data, symbol->address);
  return (!symbol->part || add_to_part(parts, symbol->part, index->all.count)) &&
         symbol_index_add(index, symbol->name, symbol->address, symbol->size, symbol->address);
}

static bool read_lines(symbol_index *index, listing_parts *parts, char *text, addresses *data,
                       failure *error) {
  if (!symbol_index_reserve(index, strlen(text) / USUAL_LINE_BYTES))
    return fail_memory(error);
  for (size_t number = 1; *text; number++) {
    char *line = cut_line(&text);
    listed_symbol symbol = {0};
    if (is_filler(line))
      continue;
    if (!parse_line(line, &symbol))
      return fail(error, "line %zu: expected ADDRESS [SIZE] TYPE NAME, as nm prints it", number);
    if (!add_symbol(index, parts, data, &symbol))
      return fail_memory(error);
  }
  return index->all.count || fail(error, "the listing has no functions");
}

// A function without a size reaches to the next symbol, be that code or data.
static void close_open_ends(symbol_index *index, addresses *data) {
  XH_SORT(*data, xh_compare_numbers);
  uint64_t next = 0, current = 0; // 0 stands for none
  for (size_t i = index->by_address.count, below = data->count; i--;) {
    code_symbol *symbol = &index->all.items[index->by_address.items[i]];
    if (symbol->address < current)
      next = current;
    current = symbol->address;
    while (below && data->items[below - 1] > current)
      next = data->items[--below];
    if (!symbol->has_size && next) {
      symbol->end = next;
      symbol->has_size = true;
    }
  }
}

bool nm_listing_read(symbol_index *index, listing_parts *parts, char *text, failure *error) {
  addresses data = {0};
  bool is_read = read_lines(index, parts, text, &data, error) &&
                 (symbol_index_complete(index) || fail_memory(error));
  if (is_read)
    close_open_ends(index, &data);
  free(data.items);
  return is_read;
}

bool nm_listing_hides_addresses(char *text) {
  for (char *end; (end = strchr(text, '\n')); text = end + 1) {
    uint64_t address;
    if (take_hex(&text, &address) && address)
      return false;
  }
  return true;
}
