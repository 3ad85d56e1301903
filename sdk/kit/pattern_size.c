/* Measures a pattern before regcomp sees it. regcomp recurses for each group. It writes out what
 * "+" and "{m,n}" repeat, so a few of them around each other use up all memory. And each loop over
 * something that may be empty can double its time. */
#include <string.h>
#include <xhost/kit/pattern.h>

// As written out.
typedef struct part {
  uint64_t size;
  uint64_t empty_loops;
  bool may_be_empty;
} part;

typedef struct group {
  part earlier; // `may_be_empty` is of the current alternative alone
  part last;    // what a repetition would repeat
  bool has_empty_alternative;
} group;

typedef struct repetition {
  uint64_t copies; // beyond the first
  bool is_optional;
  bool is_endless;
} repetition;

static const part NOTHING = {.may_be_empty = true};

// The last byte of the bracket expression that opens at `at`.
static const char *end_of_set(const char *at) {
  at += at[1] == '^';
  at += at[1] == ']';
  while (at[1] && *++at != ']') {
    const char *end = *at == '[' && at[1] && strchr(":.=", at[1])
                          ? strstr(at + 2, (char[]){at[1], ']', '\0'})
                          : NULL;
    at = end ? end + 1 : at;
  }
  return at;
}

// This and the next leave `*at` on the last byte that they read.
static part read_atom(const char **at) {
  bool is_escaped = **at == '\\' && (*at)[1];
  *at = **at == '[' ? end_of_set(*at) : *at + is_escaped;
  return (part){.size = 1, .may_be_empty = strchr(is_escaped ? "bB<>`'" : "^$", **at) != NULL};
}

static repetition read_repetition(const char **at) {
  if (**at != '{')
    return (repetition){**at == '+', **at != '+', **at != '?'};
  uint64_t bounds[2] = {0};
  for (uint64_t *bound = bounds; (*at)[1] && strchr("0123456789,", (*at)[1]);) {
    if (*++*at == ',')
      bound = &bounds[1];
    else if (*bound <= XH_PATTERN_MOST_COPIED)
      *bound = *bound * 10 + (uint64_t)(**at - '0');
  }
  repetition read = {bounds[bounds[1] > bounds[0]], bounds[0] == 0, **at == ','};
  read.copies -= read.copies && !read.is_endless;
  *at += (*at)[1] == '}';
  return read;
}

static void append(group *open, part next) {
  open->earlier.size += open->last.size;
  open->earlier.empty_loops += open->last.empty_loops;
  open->earlier.may_be_empty &= open->last.may_be_empty;
  open->last = next;
}

static void end_alternative(group *open) {
  append(open, NOTHING);
  open->has_empty_alternative |= open->earlier.may_be_empty;
  open->earlier.may_be_empty = true;
}

bool xh_pattern_is_too_big(const char *pattern) {
  group groups[XH_PATTERN_DEEPEST + 1] = {{NOTHING, NOTHING, false}}, *open = groups;
  uint64_t copied = 0, empty_loops = 0;
  for (const char *at = pattern; *at; at++) {
    if (*at == '(') {
      if (open == groups + XH_PATTERN_DEEPEST)
        return true;
      *++open = (group){NOTHING, NOTHING, false};
    } else if (*at == ')' && open > groups) {
      end_alternative(open);
      part whole = {open->earlier.size + 1, open->earlier.empty_loops, open->has_empty_alternative};
      append(--open, whole);
    } else if (*at == '|') {
      end_alternative(open);
    } else if (strchr("*+?{", *at)) {
      repetition repeat = read_repetition(&at);
      part *last = &open->last;
      part added = {last->size * repeat.copies,
                    last->empty_loops * repeat.copies + (repeat.is_endless && last->may_be_empty),
                    repeat.is_optional};
      *last = (part){last->size + added.size + 1, last->empty_loops + added.empty_loops,
                     last->may_be_empty || added.may_be_empty};
      copied += added.size;
      empty_loops += added.empty_loops;
      if (copied > XH_PATTERN_MOST_COPIED || empty_loops > XH_PATTERN_MOST_EMPTY_LOOPS)
        return true;
    } else {
      append(open, read_atom(&at));
    }
  }
  return false;
}
