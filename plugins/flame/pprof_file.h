/* A pprof file on its way out, with its tables of strings, mappings, functions and locations. Each
 * entry is written when it is first asked for. */
#ifndef FLAME_PPROF_FILE_H
#define FLAME_PPROF_FILE_H

#define ZLIB_CONST
#include <pprof.pb-c.h>
#include <xhost/kit/strings.h>
#include <xhost/views/places.h>
#include <zlib.h>

typedef struct pprof_file {
  const xh_host *host;
  xh_output *out;
  bool has_failed; /* memory ran out; ids are then harmless */
  bool has_added_inlines;
  z_stream gzip;
  XH_VECTOR(uint8_t) packed;
  xh_buffer text;
  xh_strings strings;
  xh_map mappings;  /* by module */
  xh_map functions; /* by name and file */
  xh_map locations; /* by function or place */
  xh_place_lines lines;
} pprof_file;

/* It must not be moved afterwards. False when memory runs out, and then there is nothing to end. */
bool pprof_begin(pprof_file *file, const xh_host *host, xh_output *out);
/* `title` stands in for the program's name if none is known. False if memory ran out. */
bool pprof_end(pprof_file *file, const char *title);

/* Messages that follow one another read as one, so the profile is never whole in memory. */
void pprof_put(pprof_file *file, const Pprof__Profile *part);

/* Puts a profile that holds nothing but one item of a repeated field. */
#define PPROF_PUT_ONE(file, field, item)                                                           \
  do {                                                                                             \
    Pprof__Profile part = PPROF__PROFILE__INIT;                                                    \
    __typeof__(*part.field) only = (item);                                                         \
    part.n_##field = 1;                                                                            \
    part.field = &only;                                                                            \
    pprof_put((file), &part);                                                                      \
  } while (0)

/* pprof takes the first mapping for the program, so this puts one that is no library. */
void pprof_name_program(pprof_file *file, const xh_places *places);
/* 0 for NULL. */
uint32_t pprof_string(pprof_file *file, const char *text);
/* Location ids: for a whole function, at its first line; and for a place in the code. */
uint64_t pprof_function_location(pprof_file *file, uint32_t function);
uint64_t pprof_place_location(pprof_file *file, const xh_places *places, uint32_t place);

#endif
