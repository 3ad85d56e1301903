// The descriptors are a list of {GUID, checksum, name}; a GUID is the first half of a name's MD5.
//
// The probe section has a tree for each symbol. A body is {GUID, number of probes, number of
// inlined calls, the probes, and for each call its probe's number and a body}. A probe is {number,
// flags, address, discriminator if flagged}. Its address is the distance from the probe before it.
// The first counts from the symbol that has the function's GUID, unless a sentinel probe gives the
// GUID of another, such as `f.cold`. Up to LLVM 15, a unit's first probe has a whole address, and
// the distances run on from tree to tree.
#include "probes.h"

#include <xhost/kit/report.h>

// From libiberty, which does not install its header.
void *md5_buffer(const char *bytes, size_t size, void *sum);

enum { KIND_BITS = 0x0f, IS_SENTINEL = 0x20, HAS_DISCRIMINATOR = 0x40, IS_DISTANCE = 0x80 };

// After a fault it stays where it is, and every number is 0.
typedef struct cursor {
  const char *section;
  const uint8_t *bytes;
  size_t size, at;
  const char *fault;
} cursor;

typedef struct probe_reader {
  probe_table *table;
  sampled_code *code;
  cursor input;
  xh_map functions_by_guid, routines_by_guid;
  xh_map trees;     // those seen, by routine and function
  routine *routine; // of the last probe, or NULL
  uint64_t address; // of the last probe
  bool has_whole_addresses;
  bool is_out_of_memory;
} probe_reader;

static uint64_t refuse(cursor *input, const char *fault) {
  input->fault = input->fault ? input->fault : fault;
  return 0;
}

static const uint8_t *take_bytes(cursor *input, size_t size) {
  if (size > input->size - input->at)
    refuse(input, "it is cut short");
  if (input->fault)
    return NULL;
  input->at += size;
  return input->bytes + input->at - size;
}

static uint64_t little_endian(const uint8_t *bytes, size_t size) {
  uint64_t number = 0;
  while (bytes && size--)
    number = number << 8 | bytes[size];
  return number;
}

static uint64_t take_fixed(cursor *input, size_t size) {
  return little_endian(take_bytes(input, size), size);
}

static uint64_t take_leb128(cursor *input, bool is_signed) {
  uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    uint64_t byte = take_fixed(input, 1);
    number |= (byte & 0x7f) << shift;
    if (byte < 0x80)
      return is_signed && byte & 0x40 ? number | UINT64_MAX << shift << 7 : number;
  }
  return refuse(input, "a number has more than 64 bits");
}

static uint32_t take_number(cursor *input) {
  uint64_t number = take_leb128(input, false);
  return (uint32_t)(number <= UINT32_MAX ? number : refuse(input, "a number is too large"));
}

static cursor cursor_on(const sampled_code *code, const char *section) {
  xh_array bytes = xh_symbols(code->host)->section(code->host, code->module, section);
  return (cursor){section, bytes.items, .size = bytes.count};
}

static bool is_well(const probe_reader *reader) {
  return !reader->input.fault && !reader->is_out_of_memory;
}

static void read_descriptor(probe_reader *reader) {
  cursor *input = &reader->input;
  uint64_t guid = take_fixed(input, 8), checksum = take_fixed(input, 8);
  uint32_t size = take_number(input);
  const char *name = (const char *)take_bytes(input, size);
  if (name && (!size || memchr(name, 0, size)))
    refuse(input, "a function's name is empty or holds a NUL");
  uint32_t index = xh_map_number(&reader->functions_by_guid, guid);
  if (index >= reader->table->functions.count)
    reader->is_out_of_memory =
        index == XH_NONE ||
        !XH_PUSH(reader->table->functions, (probed_function){checksum, {name, size}});
}

static uint64_t guid_of(const char *name) {
  uint32_t sum[4];
  return little_endian(md5_buffer(name, strlen(name), sum), 8);
}

static routine *routine_with(const probe_reader *reader, uint64_t guid) {
  uint32_t index = xh_map_find(&reader->routines_by_guid, guid);
  return index == XH_NONE ? NULL : &reader->code->routines.items[index];
}

static void index_symbols(probe_reader *reader) {
  sampled_code *code = reader->code;
  xh_array symbols = xh_symbols(code->host)->code_symbols(code->host, code->module);
  for (uint32_t i = 0; i < code->routines.count; i++) {
    routine *part = &code->routines.items[i];
    for (uint32_t alias = 0; alias < part->symbol_count; alias++) {
      uint64_t guid = guid_of(XH_AT(xh_extent, symbols, part->first_symbol + alias)->name);
      routine *namesake = routine_with(reader, guid);
      if (namesake && namesake != part)
        namesake->has_namesake = part->has_namesake = true;
      reader->is_out_of_memory |= !xh_map_put(&reader->routines_by_guid, guid, i);
    }
  }
}

static void go_to_symbol(probe_reader *reader, uint64_t guid) {
  reader->routine = routine_with(reader, guid);
  reader->address = reader->routine ? reader->routine->start : 0;
}

static void read_probe(probe_reader *reader, uint32_t body) {
  cursor *input = &reader->input;
  uint32_t number = take_number(input);
  uint64_t flags = take_fixed(input, 1);
  if (flags & IS_DISTANCE) {
    reader->address += take_leb128(input, true);
  } else if (flags & IS_SENTINEL) {
    go_to_symbol(reader, take_fixed(input, 8));
  } else {
    reader->address = take_fixed(input, 8);
    reader->has_whole_addresses = true;
  }
  uint32_t discriminator = flags & HAS_DISCRIMINATOR ? take_number(input) : 0;
  if (reader->has_whole_addresses)
    reader->routine = routine_at(reader->code, reader->address);
  routine *part = reader->routine;
  if (flags & IS_SENTINEL || !part || !(part->weight || part->is_kept) ||
      reader->address < part->start || reader->address >= part->end)
    return;
  probe found = {reader->address,
                 (uint32_t)(part - reader->code->routines.items),
                 body,
                 discriminator,
                 (uint16_t)number,
                 flags & KIND_BITS};
  if (number > LAST_PROBE || reader->table->bodies.items[body].function == XH_NONE)
    reader->code->lost_probes++;
  else
    reader->is_out_of_memory |= !XH_PUSH(reader->table->probes, found);
}

// Returns the body's index.
static uint32_t read_body(probe_reader *reader, uint32_t parent) {
  probe_table *table = reader->table;
  uint32_t site = parent == XH_NONE ? 0 : take_number(&reader->input);
  uint64_t guid = take_fixed(&reader->input, 8);
  uint32_t probe_count = take_number(&reader->input), index = (uint32_t)table->bodies.count;
  probed_body body = {xh_map_find(&reader->functions_by_guid, guid), parent, site,
                      take_number(&reader->input)};
  if (parent == XH_NONE && !reader->has_whole_addresses)
    go_to_symbol(reader, guid);
  if (site > LAST_PROBE || (parent != XH_NONE && table->bodies.items[parent].function == XH_NONE))
    body.function = XH_NONE;
  reader->is_out_of_memory |= !XH_PUSH(table->bodies, body);
  while (probe_count-- && is_well(reader))
    read_probe(reader, index);
  return index;
}

// A weak function that the linker passed over leaves a second tree for the winner's symbol.
static void check_for_second_tree(probe_reader *reader, uint32_t function) {
  if (reader->has_whole_addresses || !reader->routine)
    return;
  size_t known = reader->trees.count;
  uint32_t part = (uint32_t)(reader->routine - reader->code->routines.items);
  uint32_t number = xh_map_number(&reader->trees, xh_pair_key(part, function));
  reader->is_out_of_memory |= number == XH_NONE;
  reader->routine->has_namesake |= number < known;
}

static void read_tree(probe_reader *reader) {
  probe_table *table = reader->table;
  size_t earlier_probes = table->probes.count;
  uint32_t root = read_body(reader, XH_NONE), depth = 0;
  for (uint32_t at = root; at != XH_NONE && is_well(reader);) {
    probed_body *body = &table->bodies.items[at];
    if (!body->calls_left) {
      at = body->parent;
      depth--;
    } else if (++depth > DEEPEST_PROBE_INLINING) {
      refuse(&reader->input, "calls are inlined more than 1000 deep");
    } else {
      body->calls_left--;
      at = read_body(reader, at);
    }
  }
  if (table->probes.count == earlier_probes)
    table->bodies.count = root;
  else
    check_for_second_tree(reader, table->bodies.items[root].function);
}

static void read_section(probe_reader *reader, const char *name, void (*read)(probe_reader *)) {
  if (!is_well(reader))
    return;
  reader->input = cursor_on(reader->code, name);
  if (!reader->input.size)
    refuse(&reader->input, "it is missing or empty");
  while (is_well(reader) && reader->input.at < reader->input.size)
    read(reader);
}

static int by_address(const void *left, const void *right) {
  const probe *a = left, *b = right;
  if (a->address != b->address)
    return XH_COMPARE(a->address, b->address);
  return XH_COMPARE(xh_pair_key(a->body, a->number), xh_pair_key(b->body, b->number));
}

bool has_probe_sections(const sampled_code *code) {
  return cursor_on(code, PROBE_SECTION).size || cursor_on(code, DESCRIPTOR_SECTION).size;
}

int32_t probes_read(probe_table *table, sampled_code *code) {
  probe_reader reader = {.table = table, .code = code};
  index_symbols(&reader);
  read_section(&reader, DESCRIPTOR_SECTION, read_descriptor);
  read_section(&reader, PROBE_SECTION, read_tree);
  xh_map_deinit(&reader.functions_by_guid);
  xh_map_deinit(&reader.routines_by_guid);
  xh_map_deinit(&reader.trees);
  if (reader.input.fault)
    return xh_fail(code->host, "%s: cannot read section %s at byte %zu: %s", binary_of(code),
                   reader.input.section, reader.input.at, reader.input.fault);
  XH_SORT(table->probes, by_address);
  return reader.is_out_of_memory ? xh_out_of_memory(code->host) : XH_OK;
}

void probes_deinit(probe_table *table) {
  free(table->functions.items);
  free(table->bodies.items);
  free(table->probes.items);
}
