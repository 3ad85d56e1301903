/* Searches names with the value of an XH_PATTERN option. */
#ifndef XHOST_KIT_PATTERN_H
#define XHOST_KIT_PATTERN_H

#include <regex.h>
#include <stdbool.h>
#include <xhost/abi.h>

XH_BEGIN_KIT

#define XH_PATTERN_DEEPEST 250         /* groups inside each other */
#define XH_PATTERN_MOST_COPIED 4000    /* characters that "+" and "{m,n}" add, when written out */
#define XH_PATTERN_MOST_EMPTY_LOOPS 10 /* loops over what may be empty, as in "(a*)+" */

bool xh_pattern_is_too_big(const char *pattern);

/* As regcomp for a POSIX extended expression, but unless it has back-references, a search takes
 * time in proportion to the text. 0 if it is compiled: then free it with regfree. REG_ESIZE if it
 * is too big. */
int xh_pattern_compile(regex_t *compiled, const char *pattern);

static inline bool xh_pattern_matches(const regex_t *compiled, const char *text) {
  return regexec(compiled, text, 0, NULL, 0) == 0;
}

XH_END_KIT
#endif
