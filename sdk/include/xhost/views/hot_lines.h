/* The source lines that samples ran through, and their text. All of this is [finish]. Functions
 * that return bool are false when memory runs out. */
#ifndef XHOST_VIEWS_HOT_LINES_H
#define XHOST_VIEWS_HOT_LINES_H

#include <xhost/kit/strings.h>
#include <xhost/views/places.h>

XH_BEGIN_KIT

/* A line that was inlined into several frames is a line for each. */
#define XH_HOT_LINES_BY_FRAME 0x1u

/* Weights are in the first metric. */
typedef struct xh_hot_line {
  xh_place_line source; /* it has a file and a line; its `function` is that of the first place */
  uint64_t self;        /* of the samples in its own instructions */
  uint64_t total;       /* also of those in what it calls or has inlined, each once */
  uint32_t module;      /* of the first place */
  uint32_t reserved;
} xh_hot_line;

typedef struct xh_hot_lines {
  XH_VECTOR(xh_hot_line) lines; /* by self and then total, largest first */
  uint64_t total;               /* of all samples */
  uint64_t unplaced;            /* of those whose instruction has no source line */
} xh_hot_lines;

/* `flags` is XH_HOT_LINES_*. Call xh_hot_lines_deinit even if this fails. */
bool xh_hot_lines_init(xh_hot_lines *hot, const xh_host *host, const xh_places *places,
                       uint32_t flags);
void xh_hot_lines_deinit(xh_hot_lines *hot);
/* The order of `lines`, for XH_SORT. */
int xh_compare_hot_lines(const void *left_item, const void *right_item);

/* A larger source file is not read. */
#define XH_LARGEST_SOURCE_FILE (64u << 20)
/* A longer line is cut. */
#define XH_LONGEST_SOURCE_LINE 400u

/* Reads each source file once, and keeps outputs from replacing it. Set the first two fields, and
 * zero the rest. */
typedef struct xh_source_files {
  const xh_host *host;
  /* Of xh_string. A file is first sought in each of these, by ever shorter ends of its path; then
   * beside its binary if the path is relative; then where the path says. */
  xh_array folders;
  size_t missing_count;      /* of files that could not be read */
  const char *first_missing; /* the path of one */
  bool is_out_of_memory;

  /* The rest is private. */
  xh_strings paths;
  XH_VECTOR(struct xh_source_file) files;
} xh_source_files;

/* Line `number` of the file that `line` is in, without its end and not escaped. NULL if there is no
 * such line or file. Valid until xh_source_files_deinit. */
const char *xh_source_text(xh_source_files *files, const xh_hot_line *line, uint32_t number);
void xh_source_files_deinit(xh_source_files *files);

XH_END_KIT
#endif
