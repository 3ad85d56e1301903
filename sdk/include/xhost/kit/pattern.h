/* Searches names with the value of an XH_PATTERN option. */
#ifndef XHOST_KIT_PATTERN_H
#define XHOST_KIT_PATTERN_H

#include <regex.h>
#include <stdbool.h>
#include <xhost/abi.h>

XH_BEGIN_KIT

/* As regcomp for a POSIX extended expression, but unless it has back-references, a search takes
 * time in proportion to the text. 0 if it is compiled: then free it with regfree. */
int xh_pattern_compile(regex_t *compiled, const char *pattern);

static inline bool xh_pattern_matches(const regex_t *compiled, const char *text) {
  return regexec(compiled, text, 0, NULL, 0) == 0;
}

XH_END_KIT
#endif
