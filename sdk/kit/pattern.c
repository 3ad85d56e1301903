/* regexec starts afresh at each byte, so a pattern that reads far before it fails takes the square
 * of a name's length. Anchored behind ".*", the same search is one pass of one automaton. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xhost/kit/pattern.h>

static int compile_between(regex_t *compiled, const char *before, const char *pattern,
                           const char *after) {
  char *whole;
  if (asprintf(&whole, "%s%s%s", before, pattern, after) < 0)
    return REG_ESPACE;
  int status = regcomp(compiled, whole, REG_EXTENDED | REG_NOSUB);
  free(whole);
  return status;
}

static bool has_back_reference(const char *pattern) {
  for (const char *at = pattern; (at = strchr(at, '\\')) && at[1]; at += 2)
    if (at[1] >= '1' && at[1] <= '9')
      return true;
  return false;
}

// It is an ordinary character there, but would close the group around the pattern.
static bool has_lone_closing_bracket(const char *pattern) {
  regex_t probe;
  if (compile_between(&probe, "(", pattern, "") != 0)
    return false;
  regfree(&probe);
  return true;
}

int xh_pattern_compile(regex_t *compiled, const char *pattern) {
  if (xh_pattern_is_too_big(pattern))
    return REG_ESIZE;
  int status = compile_between(compiled, "", pattern, "");
  if (status != 0 || has_back_reference(pattern) || has_lone_closing_bracket(pattern))
    return status;
  regfree(compiled);
  return compile_between(compiled, "^.*(", pattern, ")");
}
