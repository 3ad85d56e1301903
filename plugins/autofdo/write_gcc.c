// GCC's .afdo file. Numbers are in this machine's byte order, as GCC writes its own.
#include "digest.h"
#include "writers.h"

#define MAGIC 0x67636461u
#define SUMMARY_TAG 0xa8000000u
#define NAMES_TAG 0xaa000000u
#define FUNCTIONS_TAG 0xac000000u
#define MODULES_TAG 0xae000000u
#define WORKING_SETS_TAG 0xaf000000u
#define NO_FILE 0xffffffffu

enum { INDIRECT_CALL_HISTOGRAM = 7, WORKING_SETS = 128 };

typedef struct afdo {
  const profile *all;
  uint32_t version;
  struct digest digest;
} afdo;

static void put_word(xh_output *out, uint32_t word) { xh_put_bytes(out, &word, sizeof word); }

static void put_counter(xh_output *out, uint64_t number) {
  uint64_t capped = number < INT64_MAX ? number : INT64_MAX;
  put_word(out, (uint32_t)capped);
  put_word(out, (uint32_t)(capped >> 32));
}

static bool counts_in_words(const afdo *file) { return file->version != 2 && file->version != 3; }

static void put_string(xh_output *out, const afdo *file, const char *text) {
  size_t length = strlen(text);
  size_t size = counts_in_words(file) ? (length + 4) / 4 * 4 : length + 1;
  put_word(out, (uint32_t)(counts_in_words(file) ? size / 4 : size));
  xh_put(out, text);
  xh_put_repeated(out, '\0', size - length);
}

// GCC wants name 0 to be empty.
static uint32_t name_index(const afdo *file, uint32_t name) {
  return xh_map_find(&file->digest.name_numbers, name) + 1;
}

static void put_summary(xh_output *out, const afdo *file) {
  put_word(out, SUMMARY_TAG);
  put_counter(out, file->digest.sum);
  put_counter(out, file->digest.largest_count);
  put_counter(out, file->digest.largest_head);
  put_counter(out, file->digest.counts.count);
  put_counter(out, file->all->function_count);
  put_counter(out, CUTOFF_COUNT);
  working_set set = {0};
  for (size_t i = 0; i < CUTOFF_COUNT; i++) {
    working_set_grow(&set, &file->digest, digest_cutoffs[i], CUTOFF_SCALE);
    put_word(out, digest_cutoffs[i]);
    put_counter(out, set.least);
    put_counter(out, set.size);
  }
}

static void put_names(xh_output *out, const afdo *file) {
  if (file->version == 3)
    put_word(out, 0); // no source files: GCC then applies a name in every unit
  put_word(out, (uint32_t)file->digest.names.count + 1);
  for (size_t i = 0; i <= file->digest.names.count; i++) {
    put_string(out, file, i ? profile_name(file->all, file->digest.names.items[i - 1]) : "");
    if (file->version == 3)
      put_word(out, NO_FILE);
  }
}

static void put_place(xh_output *out, const position *place) {
  put_word(out, place->offset << 16 | place->discriminator);
}

static void put_line(xh_output *out, const afdo *file, const position *line) {
  put_place(out, line);
  put_word(out, line->target_count);
  put_counter(out, line->count);
  for (uint32_t i = 0; i < line->target_count; i++) {
    const call_target *target = &file->all->targets.items[line->first_target + i];
    put_word(out, INDIRECT_CALL_HISTOGRAM);
    put_counter(out, name_index(file, target->name));
    put_counter(out, target->count);
  }
}

static void put_functions(xh_output *out, const afdo *file) {
  const profile *all = file->all;
  put_word(out, all->function_count);
  for (size_t i = 0; i < all->preorder.count; i++) {
    const instance *body = profile_body(all, i);
    if (body->depth)
      put_place(out, &all->positions.items[body->site]);
    else
      put_counter(out, body->head);
    if (!body->depth && file->version == 3)
      put_counter(out, 0); // the time of its first sample is not known
    put_word(out, name_index(file, body->name));
    put_word(out, body->line_count);
    put_word(out, body->call_count);
    for (uint32_t j = 0; j < body->line_count; j++)
      put_line(out, file, profile_line(all, body->first_line + j));
  }
}

static bool put_section(xh_output *out, const afdo *file, uint32_t tag,
                        void (*put_body)(xh_output *, const afdo *)) {
  xh_buffer buffer;
  put_body(xh_buffer_init(&buffer), file);
  xh_text body = xh_buffer_text(&buffer);
  put_word(out, tag);
  put_word(out, (uint32_t)(counts_in_words(file) ? body.size / 4 : body.size));
  xh_put_bytes(out, body.bytes, body.size);
  bool has_memory = !(buffer.output.flags & XH_OUTPUT_BROKEN);
  xh_buffer_deinit(&buffer);
  return has_memory;
}

static void put_working_sets(xh_output *out, const afdo *file) {
  put_word(out, WORKING_SETS_TAG);
  put_word(out, 3 * WORKING_SETS);
  working_set set = {0};
  for (uint64_t part = 1; part <= WORKING_SETS; part++) {
    working_set_grow(&set, &file->digest, part, WORKING_SETS);
    put_word(out, (uint32_t)set.size);
    put_counter(out, set.least);
  }
}

static bool put_file(xh_output *out, const afdo *file) {
  put_word(out, MAGIC);
  put_word(out, file->version);
  put_word(out, 0);
  if (file->version == 3)
    put_summary(out, file);
  if (!put_section(out, file, NAMES_TAG, put_names) ||
      !put_section(out, file, FUNCTIONS_TAG, put_functions))
    return false;
  put_word(out, MODULES_TAG);
  put_word(out, 0);
  put_word(out, 0);
  put_working_sets(out, file);
  return true;
}

bool write_gcc(xh_output *out, const profile *all, uint32_t version) {
  afdo file = {.all = all, .version = version};
  bool has_memory = digest_profile(&file.digest, all) && put_file(out, &file);
  digest_deinit(&file.digest);
  return has_memory;
}
