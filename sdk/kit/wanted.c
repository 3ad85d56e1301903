#include <ctype.h>
#include <xhost/kit/names.h>
#include <xhost/kit/pattern.h>
#include <xhost/kit/report.h>
#include <xhost/kit/suggest.h>
#include <xhost/kit/wanted.h>
#include <xhost/symbols.h>

enum { MOST_SUGGESTIONS = 3, SUGGESTION_WIDTH = 60, COMPARED_LENGTH = 64 };

typedef struct name_test {
  const char *typed;
  bool is_pattern;
  regex_t pattern;
} name_test;

static bool is_searched(const char *typed) {
  size_t length = strlen(typed);
  return *typed == '^' || (length > 1 && typed[length - 1] == '$') || strstr(typed, ".*") ||
         strstr(typed, ".+");
}

static bool may_be_pattern(const char *typed) {
  return is_searched(typed) || strpbrk(typed, "[|+?*\\{");
}

// What is no valid expression is only a name.
static void test_init(name_test *test, const char *typed) {
  test->typed = typed;
  xh_buffer text;
  xh_printf(xh_buffer_init(&text), is_searched(typed) ? "%s" : "^(%s)$", typed);
  test->is_pattern = may_be_pattern(typed) && !(text.output.flags & XH_OUTPUT_BROKEN) &&
                     xh_pattern_compile(&test->pattern, xh_buffer_text(&text).bytes) == 0;
  xh_buffer_deinit(&text);
}

static void test_deinit(name_test *test) {
  if (test->is_pattern)
    regfree(&test->pattern);
}

static bool fits_pattern(const regex_t *pattern, const char *name) {
  xh_buffer buffer;
  xh_buffer_init(&buffer);
  bool fits = xh_pattern_matches(pattern, name) ||
              xh_pattern_matches(pattern, xh_short_name(&buffer, name));
  xh_buffer_deinit(&buffer);
  return fits;
}

static bool passes(const name_test *test, const xh_host *host, uint32_t function) {
  if (xh_function_is(host, function, test->typed))
    return true;
  const xh_function *facts = xh_function_of(host, function);
  uint32_t base = XH_HAS(xh_function, facts, base) ? facts->base : 0;
  return test->is_pattern && (fits_pattern(&test->pattern, xh_name_of(host, function)) ||
                              (base && fits_pattern(&test->pattern, xh_name_of(host, base))));
}

// xh_wanted is released and cannot grow, so the compiled names lie in front of its verdicts.
typedef struct judge {
  name_test *tests; // one for each name
  int8_t verdicts[];
} judge;

static judge *judge_of(const xh_wanted *wanted) {
  int8_t *verdicts = wanted->verdicts.items;
  return verdicts ? (judge *)(void *)(verdicts - offsetof(judge, verdicts)) : NULL;
}

// NULL when memory runs out.
static judge *prepare_judge(xh_wanted *wanted, uint32_t function) {
  size_t known = wanted->verdicts.count, count = 2 * (size_t)function + 1;
  if (function < known)
    return judge_of(wanted);
  bool is_new = !judge_of(wanted);
  judge *grown = realloc(judge_of(wanted), sizeof *grown + count);
  if (!grown)
    return NULL;
  memset(grown->verdicts + known, 0, count - known);
  wanted->verdicts.items = grown->verdicts;
  wanted->verdicts.count = wanted->verdicts.capacity = count;
  if (!is_new)
    return grown;
  grown->tests = calloc((size_t)wanted->names.count + 1, sizeof *grown->tests);
  for (uint32_t i = 0; grown->tests && i < wanted->names.count; i++)
    test_init(&grown->tests[i], *XH_AT(xh_string, wanted->names, i));
  return grown;
}

static bool passes_once(const char *typed, const xh_host *host, uint32_t first, uint32_t limit) {
  name_test test;
  test_init(&test, typed);
  while (first < limit && !passes(&test, host, first))
    first++;
  test_deinit(&test);
  return first < limit;
}

// Without room to keep anything, it is only slower.
bool xh_judge_wanted(xh_wanted *wanted, uint32_t function) {
  judge *kept = prepare_judge(wanted, function);
  bool is_wanted = wanted->names.count == 0;
  for (uint32_t i = 0; function && !is_wanted && i < wanted->names.count; i++)
    is_wanted = kept && kept->tests ? passes(&kept->tests[i], wanted->host, function)
                                    : passes_once(*XH_AT(xh_string, wanted->names, i), wanted->host,
                                                  function, function + 1);
  if (kept)
    kept->verdicts[function] = is_wanted ? 1 : -1;
  return is_wanted;
}

void xh_wanted_deinit(xh_wanted *wanted) {
  judge *kept = judge_of(wanted);
  for (uint32_t i = 0; kept && kept->tests && i < wanted->names.count; i++)
    test_deinit(&kept->tests[i]);
  free(kept ? kept->tests : NULL);
  free(kept);
  *wanted = (xh_wanted){0};
}

static size_t least_of(size_t left, size_t right) { return left < right ? left : right; }

// The fewest edits that turn `typed` into some part of `name`, whatever the letter case.
static size_t edits_to_part(const char *typed, size_t length, const char *name) {
  size_t edits[COMPARED_LENGTH + 1];
  for (size_t i = 0; i <= length; i++)
    edits[i] = i;
  size_t fewest = length;
  for (; *name; name++) {
    size_t diagonal = 0;
    for (size_t i = 1; i <= length; i++) {
      size_t replaced = diagonal + (tolower((uint8_t)typed[i - 1]) != tolower((uint8_t)*name));
      diagonal = edits[i];
      edits[i] = least_of(replaced, least_of(edits[i], edits[i - 1]) + 1);
    }
    fewest = least_of(fewest, edits[length]);
  }
  return fewest;
}

typedef struct suggestion {
  const char *name;
  size_t edits;
  size_t length;
  int32_t id;
} suggestion;

static int compare_suggestions(const void *left_item, const void *right_item) {
  const suggestion *left = left_item, *right = right_item;
  if (left->edits != right->edits)
    return XH_COMPARE(left->edits, right->edits);
  if (left->length != right->length)
    return XH_COMPARE(left->length, right->length);
  int order = strcmp(left->name, right->name);
  return order ? order : XH_COMPARE(left->id, right->id);
}

// `nearest` has room for one more than is kept.
static size_t find_nearest(const xh_host *host, const char *typed, suggestion *nearest) {
  size_t length = least_of(strlen(typed), COMPARED_LENGTH);
  size_t count = 0;
  uint32_t limit = xh_symbols(host)->function_limit(host);
  for (uint32_t function = 1; function < limit; function++) {
    const char *name = xh_name_of(host, function);
    // A C++ name is mostly what nobody types, so a part of it may be the near thing.
    xh_suggestion whole = {.typed = typed};
    xh_consider(&whole, name);
    size_t edits =
        least_of(edits_to_part(typed, length, name), whole.best ? whole.distance : length);
    if (edits > (length + 1) / 3)
      continue;
    nearest[count++] = (suggestion){name, edits, strlen(name), xh_function_of(host, function)->id};
    qsort(nearest, count, sizeof *nearest, compare_suggestions);
    count = least_of(count, MOST_SUGGESTIONS);
  }
  return count;
}

static bool has_symbols(const xh_host *host) {
  for (uint32_t function = xh_symbols(host)->function_limit(host); function > 1;)
    if (xh_function_of(host, --function)->symbol)
      return true;
  return false;
}

static void put_advice(xh_output *out, const xh_host *host, const char *typed) {
  size_t length = strlen(typed);
  if (length && (typed[0] == '*' || typed[length - 1] == '*') && !is_searched(typed))
    xh_put(out, "in a pattern, any text is '.*'; ");
  suggestion nearest[MOST_SUGGESTIONS + 1];
  size_t count = find_nearest(host, typed, nearest);
  for (size_t i = 0; i < count; i++) {
    xh_put(out, i == 0 ? "did you mean " : i + 1 < count ? ", " : " or ");
    xh_put_fitted(out, nearest[i].name, SUGGESTION_WIDTH);
    // A shortened name cannot be typed back.
    if (nearest[i].length > SUGGESTION_WIDTH)
      xh_printf(out, " (#%d)", nearest[i].id);
  }
  xh_put(out, count               ? "?"
              : has_symbols(host) ? "xhost account lists them all"
                                  : "it has no names, so give its binary with -m");
}

int32_t xh_check_wanted(const xh_wanted *wanted) {
  int32_t status = XH_OK;
  XH_EACH (xh_string, name, wanted->names) {
    if (passes_once(*name, wanted->host, 1, xh_symbols(wanted->host)->function_limit(wanted->host)))
      continue;
    xh_buffer advice;
    put_advice(xh_buffer_init(&advice), wanted->host, *name);
    status = xh_fail(wanted->host, "--%s: the input has no function '%s'; %s", wanted->option,
                     *name, xh_buffer_text(&advice).bytes);
    xh_buffer_deinit(&advice);
  }
  return status;
}
