/* Finds the items in the JSON, and hands on the members of each. It gets past a broken one. */
#ifndef CHROME_PARSER_H
#define CHROME_PARSER_H

#include "arguments.h"

#include <xhost/formats/json.h>

typedef enum section { SECTION_OTHER, SECTION_EVENTS, SECTION_SAMPLES, SECTION_FRAMES } section;

typedef struct item_taker {
  /* False to stop, after reporting why if it is a failure. A frame's key is its MEMBER_ID. */
  bool (*take)(void *context, section where, members *found);
  void *context;
  bool wants_values;
  bool wants_samples; // else SECTION_FRAMES is passed over
} item_taker;

/* It must not be moved. */
struct parser {
  xh_json json;
  item_taker taker;
  members found;
  argument_reader arguments;
  section next_section;
  section section;
  int list_depth;     // 0 outside the list of a section
  uint64_t whole_end; // of the last whole item
  uint64_t frame_id;
  member outer; // of the item, whose value is being read
  member next;  // what the next value is
  bool is_in_item;
  bool is_in_arguments; // and those are of use
  bool has_events;
  uint64_t broken_items;
  uint64_t first_broken_place;
};

/* Whether the file begins as those do whose begins and ends are in order, whatever their times. */
bool is_in_xhost_layout(const xh_probe *probe);
bool is_in_llvm_xray_layout(const xh_probe *probe);

/* `parser` must be zeroed. */
void parser_init(struct parser *parser, const xh_feed *feed, item_taker taker);
/* Parses the next piece. It is as xh_json_advance, and counts no repair. */
int32_t parser_advance(struct parser *parser);
/* Counts the repairs once parser_advance has given `status`. False after reporting why. */
bool parser_finish(struct parser *parser, int32_t status);
/* Also safe on a zeroed parser. */
void parser_deinit(struct parser *parser);

#endif
