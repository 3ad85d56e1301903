// GCC's .afdo file. Numbers are in this machine's byte order, as GCC writes its own.
#include "writers.h"

#include <xhost/kit/units.h>

#define MAGIC 0x67636461u
#define SUMMARY_TAG 0xa8000000u
#define NAMES_TAG 0xaa000000u
#define FUNCTIONS_TAG 0xac000000u
#define MODULES_TAG 0xae000000u
#define WORKING_SETS_TAG 0xaf000000u
#define NO_FILE 0xffffffffu

enum { INDIRECT_CALL_HISTOGRAM = 7, WORKING_SETS = 128, MILLION = 1000000 };

typedef struct afdo {
  const profile *all;
  uint32_t version;
  indexes names;              // those of the profile that the file needs
  xh_map name_numbers;        // the other way round
  XH_VECTOR(uint64_t) counts; // of all lines, highest first
  uint64_t sum;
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

static bool use_name(afdo *file, uint32_t name) {
  uint32_t number = xh_map_number(&file->name_numbers, name);
  return number < file->names.count || (number != XH_NONE && XH_PUSH(file->names, name));
}

// GCC wants name 0 to be empty.
static uint32_t name_index(const afdo *file, uint32_t name) {
  return xh_map_find(&file->name_numbers, name) + 1;
}

static int highest_first(const void *left, const void *right) {
  return XH_COMPARE(*(const uint64_t *)right, *(const uint64_t *)left);
}

static bool prepare(afdo *file) {
  const profile *all = file->all;
  bool has_memory = true;
  for (size_t i = 0; has_memory && i < all->preorder.count; i++)
    has_memory = use_name(file, all->instances.items[all->preorder.items[i]].name);
  for (size_t i = 0; has_memory && i < all->targets.count; i++)
    has_memory = use_name(file, all->targets.items[i].name);
  for (size_t i = 0; has_memory && i < all->lines.count; i++) {
    has_memory = XH_PUSH(file->counts, profile_line(all, i)->count);
    file->sum = xh_add_saturating(file->sum, profile_line(all, i)->count);
  }
  XH_SORT(file->counts, highest_first);
  return has_memory;
}

// The hottest lines that hold some share of all counts.
typedef struct working_set {
  size_t size;
  uint64_t sum;
  uint64_t least;
} working_set;

// Lines with equal counts are taken together.
static void grow_to(working_set *set, const afdo *file, uint64_t part, uint64_t whole) {
  uint64_t wanted = xh_rescale(file->sum, whole, part);
  while (set->size < file->counts.count &&
         (!set->size || set->sum < wanted || file->counts.items[set->size] == set->least)) {
    set->least = file->counts.items[set->size++];
    set->sum = xh_add_saturating(set->sum, set->least);
  }
}

static void put_summary(xh_output *out, const afdo *file) {
  static const uint32_t cutoffs[] = {10000,  100000, 200000, 300000, 400000, 500000,
                                     600000, 700000, 800000, 900000, 950000, 990000,
                                     999000, 999900, 999990, 999999};
  uint64_t largest_head = 0;
  for (size_t i = 0; i < file->all->instances.count; i++)
    if (file->all->instances.items[i].head > largest_head)
      largest_head = file->all->instances.items[i].head;
  put_word(out, SUMMARY_TAG);
  put_counter(out, file->sum);
  put_counter(out, file->counts.count ? file->counts.items[0] : 0);
  put_counter(out, largest_head);
  put_counter(out, file->counts.count);
  put_counter(out, file->all->function_count);
  put_counter(out, sizeof cutoffs / sizeof *cutoffs);
  working_set set = {0};
  for (size_t i = 0; i < sizeof cutoffs / sizeof *cutoffs; i++) {
    grow_to(&set, file, cutoffs[i], MILLION);
    put_word(out, cutoffs[i]);
    put_counter(out, set.least);
    put_counter(out, set.size);
  }
}

static void put_names(xh_output *out, const afdo *file) {
  if (file->version == 3)
    put_word(out, 0); // no source files: GCC then applies a name in every unit
  put_word(out, (uint32_t)file->names.count + 1);
  for (size_t i = 0; i <= file->names.count; i++) {
    put_string(out, file, i ? profile_name(file->all, file->names.items[i - 1]) : "");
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
    const instance *body = &all->instances.items[all->preorder.items[i]];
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
    grow_to(&set, file, part, WORKING_SETS);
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
  bool has_memory = prepare(&file) && put_file(out, &file);
  xh_map_deinit(&file.name_numbers);
  free(file.names.items);
  free(file.counts.items);
  return has_memory;
}
