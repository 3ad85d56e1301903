#include <ctype.h>
#include <xhost/kit/names.h>
#include <xhost/kit/report.h>
#include <xhost/kit/suggest.h>
#include <xhost/kit/wanted.h>
#include <xhost/symbols.h>

enum { MOST_SUGGESTIONS = 3, SUGGESTION_WIDTH = 60, COMPARED_LENGTH = 64 };

bool xh_judge_wanted(xh_wanted *wanted, uint32_t function) {
  bool is_wanted = wanted->names.count == 0;
  XH_EACH (xh_string, name, wanted->names)
    is_wanted = is_wanted || (function && xh_function_is(wanted->host, function, *name));
  // Without room to keep the verdict, it is only slower.
  if (XH_EXTEND(wanted->verdicts, (size_t)function + 1))
    wanted->verdicts.items[function] = is_wanted ? 1 : -1;
  return is_wanted;
}

void xh_wanted_deinit(xh_wanted *wanted) {
  free(wanted->verdicts.items);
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

static bool matches_any(const xh_host *host, const char *name) {
  for (uint32_t function = xh_symbols(host)->function_limit(host); function > 1;)
    if (xh_function_is(host, --function, name))
      return true;
  return false;
}

int32_t xh_check_wanted(const xh_wanted *wanted) {
  int32_t status = XH_OK;
  XH_EACH (xh_string, name, wanted->names) {
    if (matches_any(wanted->host, *name))
      continue;
    xh_buffer advice;
    put_advice(xh_buffer_init(&advice), wanted->host, *name);
    status = xh_fail(wanted->host, "--%s: the input has no function '%s'; %s", wanted->option,
                     *name, xh_buffer_text(&advice).bytes);
    xh_buffer_deinit(&advice);
  }
  return status;
}
