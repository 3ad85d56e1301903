/* The files that the recorded processes had mapped. One becomes a module of the host only when an
 * address falls in it, since a recording of a whole machine mentions thousands. */
#ifndef PERF_FILES_H
#define PERF_FILES_H

#include "perf/layout.h"

#include <xhost/kit/strings.h>
#include <xhost/source.h>

#define KERNEL_IMAGE "[kernel.kallsyms]"

enum { BUILD_ID_SIZE = 20 };

/* In hex; empty if unknown. */
typedef struct build_id {
  char text[2 * BUILD_ID_SIZE + 1];
} build_id;

build_id build_id_of(const uint8_t *bytes, size_t size);

typedef struct mapped_file {
  const char *path;
  build_id id;
  bool is_kernel_image;
  bool is_open; /* the rest is known */
  uint32_t module;
  xh_array segments;
} mapped_file;

/* Zero it, and set `feed`. */
typedef struct file_table {
  const xh_feed *feed;
  XH_VECTOR(mapped_file) all;
  xh_strings paths;
  xh_strings ids;
  xh_map by_path_and_id;
  uint32_t unplaced_kernel;
  bool is_from_elsewhere; /* the recording names another host than this */
  bool has_warned;
} file_table;

/* Whether a mapping of this name has a file's contents. */
bool is_file_name(xh_text name);

/* The index of the file. `id` is the mapping's own, if it has one. XH_NONE when memory runs out. */
uint32_t files_find(file_table *files, xh_text path, build_id id);
/* Takes an entry of the recording's list of build ids. False when memory runs out. */
bool files_add_build_id(file_table *files, uint16_t misc, cursor entry);
const mapped_file *files_open(file_table *files, uint32_t file);
/* The module for kernel addresses that no mapping holds, as when the kernel hides its place. */
uint32_t files_unplaced_kernel(file_table *files);
void files_deinit(file_table *files);

#endif
