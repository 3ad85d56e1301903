/* How hot each block of one binary's code is. All of this is [finish], and needs XH_WANT_RANGES.
 *
 *   xh_heat heat = {0};
 *   if (xh_heat_count(&heat, host, xh_find_module(host), NULL) == XH_OK && heat.total)
 *     xh_put_heat_svg(out, &heat, &(xh_heat_picture){.is_embedded = true});
 *   xh_heat_deinit(&heat);
 */
#ifndef XHOST_VIEWS_HEAT_H
#define XHOST_VIEWS_HEAT_H

#include <xhost/kit/write.h>
#include <xhost/options.h>
#include <xhost/views/blocks.h>

XH_BEGIN_KIT

#define XH_CACHE_LINE 64u
#define XH_LARGEST_BLOCK 0x10000000000u
#define XH_MOST_USED_BLOCKS 0x4000000u
#define XH_MOST_PICTURE_COLUMNS 512u
#define XH_HEAT_LEVELS 6u

/* Zero is the default of each. */
typedef struct xh_heat_settings {
  uint64_t block_size; /* XH_CACHE_LINE */
  uint64_t min_address;
  uint64_t max_address; /* inclusive */
  uint32_t ignores_branches;
  /* As llvm-bolt-heatmap: the window applies to a range's start alone, addresses in no file count
   * too, and the window ends at 4 GiB unless the binary's code goes on. */
  uint32_t follows_bolt;
} xh_heat_settings;

/* The options for a plugin whose state has xh_heat_settings in `field`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `field` is a member's name. */
#define XH_HEAT_OPTIONS(state_type, field)                                                         \
  {XH_OPTION("min-address", XH_INTEGER, state_type, field.min_address), .values = "ADDRESS",       \
   .help = "leave out the code below this address, such as 0x401000"},                             \
      {XH_OPTION("max-address", XH_INTEGER, state_type, field.max_address), .values = "ADDRESS",   \
       .help = "leave out the code above this address"},                                           \
  {                                                                                                \
    XH_OPTION("ignore-branches", XH_FLAG, state_type, field.ignores_branches),                     \
        .help = "count instruction pointers even if the samples have branch stacks"                \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

typedef enum xh_heat_basis {
  XH_HEAT_OF_SAMPLES,
  XH_HEAT_OF_BRANCHES,
  XH_HEAT_OF_CALLS,
} xh_heat_basis;

typedef struct xh_heat {
  const xh_host *host;
  uint32_t module;
  xh_heat_basis basis;
  xh_heat_settings settings; /* with the defaults filled in */
  uint64_t total;            /* of all blocks */
  uint64_t used_blocks;
  uint64_t elsewhere; /* samples or calls in other files, or in none */
  xh_spans blocks;    /* each block once, with its hottest section as the part */
  xh_breakdown sections;
  XH_VECTOR(xh_range) ranges; /* what was counted */
} xh_heat;

/* For `start`: XH_OK, or XH_BAD_USAGE after reporting it. */
int32_t xh_check_heat_settings(const xh_host *host, const xh_heat_settings *settings);

/* Fills in a zeroed `heat`, whose total may stay 0. `settings` may be NULL. XH_OK, or XH_FAILED
 * after reporting why. */
int32_t xh_heat_count(xh_heat *heat, const xh_host *host, uint32_t module,
                      const xh_heat_settings *settings);
/* The same for the module of xh_choose_module, and it is an error if nothing is counted. */
int32_t xh_heat_count_chosen(xh_heat *heat, const xh_host *host, const xh_heat_settings *settings);
void xh_heat_deinit(xh_heat *heat);

/* The same counts by function symbol, and a part's name as it is shown. */
bool xh_heat_by_function(xh_breakdown *result, const xh_heat *heat);
const char *xh_heat_function_name(const xh_heat *heat, const xh_part *function);

/* For people: the binary's base name; "samples" or "hits"; one line on what was counted. */
const char *xh_heat_subject(const xh_heat *heat);
const char *xh_heat_unit(const xh_heat *heat);
void xh_put_heat_basis(xh_output *out, const xh_heat *heat);
/* Two lines of plain text: "TITLE of BINARY" with the address window, and what was counted. */
void xh_put_heat_heading(xh_output *out, const xh_heat *heat, const char *title);
/* For formats with no room for that: a note on standard error if whole functions were counted. */
void xh_note_granularity(const xh_heat *heat);

/* Each of these that returns bool is false when memory runs out. */

/* Lines of plain text to follow the heading: how much has no symbol, and how much is left out. */
bool xh_put_heat_coverage(xh_output *out, const xh_heat *heat);
/* For formats with no room for that: notes on standard error, unless nothing is amiss. */
bool xh_note_heat_coverage(const xh_heat *heat);
/* The caption of <xhost/views/caption.h> as a paragraph of plain text. A picture that is not
 * embedded has it by itself. */
bool xh_put_heat_caption(xh_output *out, const xh_heat *heat);

/* The highest count of each level, in equal ratios up to the highest count of all. */
typedef struct xh_heat_scale {
  uint64_t least;
  uint64_t limits[XH_HEAT_LEVELS];
} xh_heat_scale;

/* It starts at 1, or else no lower than it must. */
xh_heat_scale xh_heat_scale_of(const xh_spans *spans, bool starts_at_one);
unsigned xh_heat_level(const xh_heat_scale *scale, uint64_t count);

typedef struct xh_heat_picture {
  uint32_t columns;    /* 0: to suit the code's size */
  uint32_t most_cells; /* 0: 6,000, which keeps it to a megabyte or two; cells grow to fit */
  bool is_embedded;    /* an element for an HTML page, which takes the page's text colour */
} xh_heat_picture;

/* Needs a total above 0. False when memory runs out. */
bool xh_put_heat_svg(xh_output *out, const xh_heat *heat, const xh_heat_picture *picture);

XH_END_KIT
#endif
