/* Tells the lines of perf script apart. Every field is optional, as its -F chooses, and nothing
 * quotes a name, so fields are known by their form and by the widths that perf pads them to. */
#ifndef PERF_SCRIPT_LINE_H
#define PERF_SCRIPT_LINE_H

#include "words.h"

enum {
  HAS_THREAD = 0x01,
  HAS_PROCESS = 0x02,
  HAS_CPU = 0x04,
  HAS_TIME = 0x08,
  HAS_PERIOD = 0x10,
  HAS_EVENT = 0x20,
};

/* What a sample says before its code: "tool 10/11 [003] 1.000000: 250000 cpu-clock:" */
typedef struct heading {
  unsigned fields; /* HAS_* */
  int32_t process_id;
  int32_t thread_id;
  uint32_t cpu;
  uint64_t time;
  uint64_t period;
  xh_text command;
  xh_text event;
} heading;

typedef enum line_kind {
  LINE_BLANK,
  LINE_COMMENT,
  LINE_SAMPLE,      /* `head`, and perhaps `code` and `branches` */
  LINE_FRAME,       /* `code`, in a call chain */
  LINE_BRANCHES,    /* `branches`, after a call chain */
  LINE_SOURCE,      /* `code` has the file and line of the last frame */
  LINE_RECORD,      /* `code` has what follows "PERF_RECORD_" */
  LINE_LONE_NUMBER, /* `head.period` has it: a thread's id, or how often the next sample came */
} line_kind;

typedef struct script_line {
  line_kind kind;
  heading head;
  xh_text code; /* "401140 pack+0x4 (/opt/tool)" */
  xh_text branches;
} script_line;

/* `expects_frame` says that a chain is running whose heading had a time or an event. */
void parse_line(xh_text text, bool expects_frame, script_line *line);

typedef struct code_text {
  uint64_t address;
  xh_text symbol; /* empty if unknown, as is the next */
  xh_text file;
  bool is_inlined;
} code_text;

code_text parse_code(xh_text text);

typedef struct branch_text {
  uint64_t from;
  uint64_t to;
  bool is_mispredicted;
} branch_text;

/* Takes one such as "0x4005c8/0x4005dc/P/-/-/0". */
bool take_branch(xh_text *text, branch_text *branch);

#endif
