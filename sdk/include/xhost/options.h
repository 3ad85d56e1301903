/* A plugin declares each option once. The command line, INI keys, help, manuals and shell
 * completion all come from that. Before `start`, the host checks each value and stores it in the
 * plugin's state. Stored text belongs to the host and is valid until `destroy` returns.
 *
 * The host adds -o/--output to every plugin. A plugin's option hides a host option of the same name
 * or letter, so a later host's new options cannot break it. Only -o and the names output, help,
 * config, plugin and plugin-dir are refused. */
#ifndef XHOST_OPTIONS_H
#define XHOST_OPTIONS_H

#include <xhost/abi.h>

/* Types, each with the C type of its field. */
#define XH_FLAG 0u        /* uint32_t, 0 or 1: --name, --name=false or --no-name */
#define XH_CHOICE 1u      /* uint32_t: the index among `values` */
#define XH_INTEGER 2u     /* uint64_t: decimal or 0x hex; K, M or G multiply by powers of 1024 */
#define XH_NUMBER 3u      /* double; if `values` is "PCT", a per cent sign may follow */
#define XH_TIME 4u        /* xh_time */
#define XH_TEXT 5u        /* const char *, NULL if not given */
#define XH_PATTERN 6u     /* as XH_TEXT: a valid POSIX extended regular expression */
#define XH_INPUT_PATH 7u  /* as XH_TEXT; in a config file, relative to that file */
#define XH_OUTPUT_PATH 8u /* likewise; open it with xh_open_output */

/* No output may overwrite an XH_INPUT_PATH. */

#define XH_OPTION_REPEATS 0x1u /* text types only: the field is an xh_array of xh_string */
#define XH_OPTION_REQUIRED 0x2u
#define XH_OPTION_HIDDEN 0x4u /* left out of help, manuals and completion */
/* Where 0 is a real value: unless it is given, an integer is UINT64_MAX, a number is NaN and a
 * flag is XH_NONE. */
#define XH_OPTION_MAY_BE_UNSET 0x8u
/* An XH_INPUT_PATH that may begin with N=, as for -m. ABI 1.0 had no flag for that, so one whose
 * name contains "binary" gets it unasked. */
#define XH_OPTION_BINARY 0x10u
/* An XH_INPUT_PATH that repeats and names inputs: a folder that is no recording is replaced by the
 * inputs below it, as on the command line. */
#define XH_OPTION_INPUTS 0x20u

typedef const char *xh_string;

#define XH_TIME_UNSET 0u
#define XH_TIME_TICKS 1u       /* given as a plain number */
#define XH_TIME_NANOSECONDS 2u /* given with ns, us, ms or s */

/* Turn it into ticks with xh_ticks_of. */
typedef struct xh_time {
  uint64_t amount;
  uint32_t unit; /* XH_TIME_* */
  uint32_t reserved;
} xh_time;

typedef struct xh_option {
  const char *name;    /* as xh_head.name, without dashes in front */
  const char *help;    /* one line, without the default; NULL only if hidden */
  const char *values;  /* a choice's words, as in "text|md=markdown"; else a name, or NULL */
  const char *initial; /* the default, as a user would type it; NULL leaves the field zero */
  double minimum;      /* of integers and numbers */
  double maximum;      /* 0: none */
  uint32_t type;       /* XH_FLAG to XH_OUTPUT_PATH */
  uint32_t offset;     /* of the field in the state */
  uint32_t letter;     /* the short form, or 0 */
  uint32_t flags;      /* XH_OPTION_* */
} xh_option;

/* For C: {XH_OPTION("top", XH_INTEGER, my_state, top), .initial = "10", .help = "rows to show"} */
#define XH_OPTION(option_name, option_type, state_type, field)                                     \
  .name = (option_name), .type = (option_type), .offset = offsetof(state_type, field)

#endif
