/* What a recording says about itself: its events, build ids and other features. A file has them in
 * its header and at its end; a pipe has them as records. */
#ifndef PERF_HEADER_H
#define PERF_HEADER_H

#include "perf/events.h"
#include "perf/shared_files.h"
#include "perf/stream.h"

enum { MAGIC_SIZE = 9, PIPE_HEADER_SIZE = 16 };

/* Zero it, and point it at the tables to fill. */
typedef struct perf_header {
  event_table *events;
  shared_files *files;
  uint64_t data_start;
  uint64_t data_end;
  bool is_unfinished;
  bool is_part_of_directory;
} perf_header;

/* Whether these first MAGIC_SIZE bytes are those of a recording. */
bool has_perf_magic(const uint8_t *head, bool *is_big_endian);

bool is_wanted_feature(uint64_t feature);

/* Each is false after reporting why. */
bool header_read(perf_header *header, const byte_source *file);
/* Only a wanted one. */
bool header_take_feature(perf_header *header, uint64_t feature, cursor from);
/* Passes over records that are not of the header's kinds. */
bool header_take_record(perf_header *header, const perf_record *record);

#endif
