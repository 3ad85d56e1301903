#include "dialect.h"

#include <string.h>

// What optimisers append to a name, often with a number behind it. Other dots belong to the name,
// as in `main.omp_outlined`, `f.__uniq.7` and Rust's symbols.
static const struct suffix {
  const char *text;
  code_role role;
} suffixes[] = {
    {".cold", ROLE_PIECE},           {".part", ROLE_PIECE},
    {".__part", ROLE_PIECE},         {".eh", ROLE_PIECE},
    {".resume", ROLE_CONTINUATION},  {".destroy", ROLE_CONTINUATION},
    {".cleanup", ROLE_CONTINUATION}, {".noalloc", ROLE_WHOLE},
    {".llvm", ROLE_WHOLE},           {".constprop", ROLE_WHOLE},
    {".isra", ROLE_WHOLE},           {".lto_priv", ROLE_WHOLE},
    {".localalias", ROLE_WHOLE},     {".specialized", ROLE_WHOLE},
    {".argprom", ROLE_WHOLE},        {".argelim", ROLE_WHOLE},
};

// Shortens `*length` by the last suffix. NULL if there is none. GCC splits a coroutine before it
// reads the profile, so there the parts are functions in their own right.
static const struct suffix *take_suffix(dialect reader, const char *symbol, size_t *length) {
  size_t end = *length;
  while (end && symbol[end - 1] >= '0' && symbol[end - 1] <= '9')
    end--;
  end = end && end < *length && symbol[end - 1] == '.' ? end - 1 : *length;
  for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
    if (suffixes[i].role == ROLE_CONTINUATION && reader == DIALECT_GCC_16)
      continue;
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
  while (dot && take_suffix(reader, symbol, &length))
    continue;
  return length;
}

code_role dialect_role(dialect reader, const char *symbol) {
  size_t length = strchr(symbol, '.') ? strlen(symbol) : 0;
  code_role role = ROLE_WHOLE;
  for (const struct suffix *suffix; length && (suffix = take_suffix(reader, symbol, &length));)
    role = suffix->role > role ? suffix->role : role;
  return role;
}

// GCC 16 packs the discriminator proper, a multiplicity and a copy number, lowest first.
enum { GCC_BASE_BITS = 8, GCC_BASE_MASK = 0xff, GCC_MULTIPLICITY_MASK = 0x7f };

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
  if (reader == DIALECT_GCC_16)
    return raw & GCC_BASE_MASK;
  return reader == DIALECT_LLVM_FLOW_SENSITIVE ? raw : raw & 0xffff;
}

uint32_t dialect_duplication(dialect reader, uint32_t raw) {
  uint32_t factor = 0;
  if (reader == DIALECT_GCC_16) {
    factor = raw >> GCC_BASE_BITS & GCC_MULTIPLICITY_MASK;
  } else if (reader == DIALECT_LLVM) {
    take_part(&raw);
    factor = take_part(&raw);
  }
  return factor ? factor : 1;
}

uint32_t dialect_copy(dialect reader, uint32_t raw) {
  return reader == DIALECT_GCC_16 ? raw >> GCC_BASE_BITS : 0;
}

// It has three empty parts, which would otherwise be written as 0, and the call's kind from bit 26.
bool dialect_is_probe_mark(dialect reader, uint32_t raw) {
  return reader == DIALECT_LLVM && (raw & 7) == 7 && raw >> 26;
}
