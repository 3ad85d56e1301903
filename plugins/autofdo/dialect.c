#include "dialect.h"

#include <string.h>

// What optimisers append to a name, often with a number behind it. Other dots belong to the name,
// as in `main.omp_outlined`, `f.__uniq.7` and Rust's symbols.
static const struct suffix {
  const char *text;
  bool is_piece;
} suffixes[] = {
    {".cold", true},        {".part", true},         {".__part", true},   {".eh", true},
    {".llvm", false},       {".constprop", false},   {".isra", false},    {".lto_priv", false},
    {".localalias", false}, {".specialized", false}, {".argprom", false}, {".argelim", false},
};

// Shortens `*length` by the last suffix. NULL if there is none.
static const struct suffix *take_suffix(const char *symbol, size_t *length) {
  size_t end = *length;
  while (end && symbol[end - 1] >= '0' && symbol[end - 1] <= '9')
    end--;
  end = end && end < *length && symbol[end - 1] == '.' ? end - 1 : *length;
  for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
    size_t size = strlen(suffixes[i].text);
    if (end > size && memcmp(symbol + end - size, suffixes[i].text, size) == 0) {
      *length = end - size;
      return &suffixes[i];
    }
  }
  return NULL;
}

size_t dialect_name_length(dialect reader, const char *symbol) {
  const char *dot = *symbol ? strchr(symbol + 1, '.') : NULL;
  if (dot && reader == DIALECT_GCC)
    return (size_t)(dot - symbol);
  size_t length = strlen(symbol);
  while (dot && take_suffix(symbol, &length))
    continue;
  return length;
}

bool is_split_piece(const char *symbol) {
  size_t length = strchr(symbol, '.') ? strlen(symbol) : 0;
  for (const struct suffix *suffix; length && (suffix = take_suffix(symbol, &length));)
    if (suffix->is_piece)
      return true;
  return false;
}

// Clang packs the discriminator proper, the duplication factor and a copy number, lowest first,
// each in 1, 7 or 14 bits.
static uint32_t take_part(uint32_t *packed) {
  uint32_t bits = *packed >> 1;
  bool is_zero = *packed & 1, is_wide = bits & 0x20;
  *packed >>= is_zero ? 1 : is_wide ? 14 : 7;
  return is_zero ? 0 : (is_wide ? bits >> 1 & 0xfe0 : 0) | (bits & 0x1f);
}

uint32_t dialect_discriminator(dialect reader, uint32_t raw) {
  if (reader == DIALECT_LLVM)
    return take_part(&raw);
  return reader == DIALECT_LLVM_FLOW_SENSITIVE ? raw : raw & 0xffff;
}

uint32_t dialect_duplication(dialect reader, uint32_t raw) {
  take_part(&raw);
  uint32_t factor = take_part(&raw);
  return reader == DIALECT_LLVM && factor ? factor : 1;
}
