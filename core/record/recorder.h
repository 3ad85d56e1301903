/* The ways to record a program. */
#ifndef RECORD_RECORDER_H
#define RECORD_RECORDER_H

#include "record/take.h"

#include <string.h>

struct recorder {
  const char *name;
  const char *package; /* Debian's, of the program with this name; NULL if it needs none */
  /* Whether the program was built for it. NULL if any will do. */
  bool (*fits)(const elf_file *program);
  /* Runs the program to its end, and fills the folder. */
  bool (*record)(struct take *take, failure *error);
  uint32_t stream;           /* XH_WANT_*: what its logs hold */
  const char *empty_advice;  /* for a log without any of that */
  const char *signal_caveat; /* for a program that a signal ended, or NULL */
};

extern const struct recorder xray_recorder, uftrace_recorder, perf_recorder;

/* Whether the file takes this symbol from another. */
static inline bool imports(const elf_file *file, const char *name) {
  elf_symbols table = elf_file_symbols(file, SHT_DYNSYM);
  elf_symbol symbol;
  for (int i = 0; i < table.count; i++)
    if (elf_symbols_get(&table, i, &symbol) && symbol.entry.st_shndx == SHN_UNDEF &&
        strcmp(symbol.name, name) == 0)
      return true;
  return false;
}

#endif
