// LLVM's extended binary sample profile: a table of sections, and then the sections. The table has
// little-endian 64-bit words, and all other numbers are ULEB128.
#include "digest.h"
#include "writers.h"

#define MAGIC 0x5350524f46343204u // "SPROF42", and the format's number

enum { VERSION = 103, MAGIC_AND_VERSION_SIZE = 10, TABLE_ROW_SIZE = 32 };

// In the order in which LLVM must read them.
enum { SUMMARY, NAMES, OFFSETS, FUNCTIONS, SYMBOLS, CHECKSUMS, SECTION_COUNT };
static const uint8_t section_types[SECTION_COUNT] = {1, 2, 4, 32, 3, 5};

// Each section's own flags.
enum { SUMMARY_IS_FLOW_SENSITIVE = 4, NAMES_ARE_UNIQUE = 4, CHECKSUMS_ARE_OF_PROBES = 1 };

typedef struct extbinary {
  const profile *all;
  struct digest digest;
  xh_buffer sections[SECTION_COUNT];
  uint32_t flags[SECTION_COUNT];
} extbinary;

static void put_number(xh_output *out, uint64_t number) {
  for (; number > 0x7f; number >>= 7)
    xh_put_char(out, (char)(number | 0x80));
  xh_put_char(out, (char)number);
}

static void put_word(xh_output *out, uint64_t word) {
  for (unsigned shift = 0; shift < 64; shift += 8)
    xh_put_char(out, (char)(word >> shift));
}

static void put_name(xh_output *out, const extbinary *file, uint32_t name) {
  put_number(out, xh_map_find(&file->digest.name_numbers, name));
}

static void put_place(xh_output *out, const position *place) {
  put_number(out, place->offset);
  put_number(out, place->discriminator);
}

static void put_summary(extbinary *file) {
  xh_output *out = &file->sections[SUMMARY].output;
  put_number(out, file->digest.sum);
  put_number(out, file->digest.largest_count);
  put_number(out, file->digest.largest_head);
  put_number(out, file->digest.counts.count);
  put_number(out, file->all->function_count);
  put_number(out, CUTOFF_COUNT);
  working_set set = {0};
  for (size_t i = 0; i < CUTOFF_COUNT; i++) {
    working_set_grow(&set, &file->digest, digest_cutoffs[i], CUTOFF_SCALE);
    put_number(out, digest_cutoffs[i]);
    put_number(out, set.least);
    put_number(out, set.size);
  }
}

// Without the flag, clang would cut ".__uniq." from its own names, and match none of these.
static void put_names(extbinary *file) {
  xh_output *out = &file->sections[NAMES].output;
  put_number(out, file->digest.names.count);
  for (size_t i = 0; i < file->digest.names.count; i++) {
    const char *name = profile_name(file->all, file->digest.names.items[i]);
    xh_put_bytes(out, name, strlen(name) + 1);
    if (strstr(name, ".__uniq."))
      file->flags[NAMES] = NAMES_ARE_UNIQUE;
  }
}

static void put_line(xh_output *out, const extbinary *file, const position *line) {
  put_place(out, line);
  put_number(out, line->count);
  put_number(out, line->target_count);
  for (uint32_t i = 0; i < line->target_count; i++) {
    const call_target *target = &file->all->targets.items[line->first_target + i];
    put_name(out, file, target->name);
    put_number(out, target->count);
  }
}

// The offsets let clang read only the functions of the unit that it compiles.
static void put_functions(extbinary *file) {
  const profile *all = file->all;
  xh_output *out = &file->sections[FUNCTIONS].output, *offsets = &file->sections[OFFSETS].output;
  put_number(offsets, all->function_count);
  for (size_t i = 0; i < all->preorder.count; i++) {
    const instance *body = profile_body(all, i);
    if (body->depth) {
      put_place(out, &all->positions.items[body->site]);
    } else {
      put_name(offsets, file, body->name);
      put_number(offsets, xh_buffer_text(&file->sections[FUNCTIONS]).size);
      put_number(out, body->head);
    }
    put_name(out, file, body->name);
    put_number(out, body->total);
    put_number(out, body->line_count);
    for (uint32_t j = 0; j < body->line_count; j++)
      put_line(out, file, profile_line(all, body->first_line + j));
    put_number(out, body->call_count);
  }
}

static void put_checksums(extbinary *file) {
  xh_output *out = &file->sections[CHECKSUMS].output;
  file->flags[CHECKSUMS] = CHECKSUMS_ARE_OF_PROBES;
  for (size_t i = 0; i < file->all->preorder.count; i++) {
    const instance *body = profile_body(file->all, i);
    if (body->depth)
      put_place(out, &file->all->positions.items[body->site]);
    put_name(out, file, body->name);
    put_number(out, body->checksum);
    put_number(out, body->call_count);
  }
}

static void put_symbols(extbinary *file, const xh_strings *symbols) {
  for (size_t i = 0; i < symbols->texts.count; i++)
    xh_put_bytes(&file->sections[SYMBOLS].output, symbols->texts.items[i].bytes,
                 symbols->texts.items[i].size + 1);
}

static bool put_file(xh_output *out, extbinary *file) {
  for (size_t i = 0; i < SECTION_COUNT; i++)
    if (file->sections[i].output.flags & XH_OUTPUT_BROKEN)
      return false;
  put_number(out, MAGIC);
  put_number(out, VERSION);
  put_word(out, SECTION_COUNT);
  uint64_t offset = MAGIC_AND_VERSION_SIZE + sizeof(uint64_t) + SECTION_COUNT * TABLE_ROW_SIZE;
  for (size_t i = 0; i < SECTION_COUNT; i++) {
    size_t size = xh_buffer_text(&file->sections[i]).size;
    put_word(out, section_types[i]);
    put_word(out, (uint64_t)file->flags[i] << 32);
    put_word(out, offset);
    put_word(out, size);
    offset += size;
  }
  for (size_t i = 0; i < SECTION_COUNT; i++) {
    xh_text body = xh_buffer_text(&file->sections[i]);
    xh_put_bytes(out, body.bytes, body.size);
  }
  return true;
}

bool write_extbinary(xh_output *out, const profile *all, const xh_strings *symbols) {
  extbinary file = {.all = all,
                    .flags[SUMMARY] = all->is_flow_sensitive ? SUMMARY_IS_FLOW_SENSITIVE : 0};
  for (size_t i = 0; i < SECTION_COUNT; i++)
    xh_buffer_init(&file.sections[i]);
  bool has_memory = digest_profile(&file.digest, all);
  if (has_memory) {
    put_summary(&file);
    put_names(&file);
    put_functions(&file);
    put_symbols(&file, symbols);
    if (all->has_probes)
      put_checksums(&file);
    has_memory = put_file(out, &file);
  }
  for (size_t i = 0; i < SECTION_COUNT; i++)
    xh_buffer_deinit(&file.sections[i]);
  digest_deinit(&file.digest);
  return has_memory;
}
