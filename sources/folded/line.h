/* The parts of a line of folded stacks, as in "main;parse 120". */
#ifndef FOLDED_LINE_H
#define FOLDED_LINE_H

#include <xhost/kit/lines.h>

typedef struct figure {
  uint64_t amount;
  bool was_rounded;
  bool is_too_large;
} figure;

/* Takes the figure off the end of `line`, with the blanks before it. False if there is none. */
bool take_figure(xh_text *line, figure *taken);

/* Whether a line without its indentation is blank or a comment. "#7 120" is a stack. */
bool says_nothing(xh_text line);

typedef struct survey {
  size_t stacks;      /* lines with a figure */
  size_t differences; /* of those, with two */
  size_t others;
  bool has_separator; /* in the first line that says something */
} survey;

survey survey_lines(xh_text lines);

#endif
