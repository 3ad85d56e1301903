#include "coverage.h"

#include <xhost/kit/report.h>
#include <xhost/kit/units.h>

// Each reads well after the binary's path.
static const char *const causes[FATE_COUNT] = {
    [LACKS_SYMBOL] =
        "has no function symbol for that code; if it is stripped, name the full binary "
        "or its debug file with -m",
    [LACKS_DEBUG_DATA] = "has debug data, but none for that code; build every unit with -g",
    [LACKS_FUNCTION] = "has lines for that code, but its debug data names no function there; it is "
                       "assembly, or a .dwo file is missing",
    [LACKS_DECLARATION] = "has debug data that does not say where functions are declared; with "
                          "clang, add -fdebug-info-for-profiling",
    [LACKS_LINE] = "has debug data that gives that code line 0",
    [LACKS_PROBES] = "has pseudo probes, but none in that code; build every unit with "
                     "-fpseudo-probe-for-profiling, or use lines with --use-probes=false",
    [HAS_NAMESAKE] = "has several functions with one symbol, whose pseudo probes cannot be told "
                     "apart; build with -funique-internal-linkage-names -ffunction-sections, and "
                     "link with --gc-sections",
};

static const char *unit_of(const sampled_code *code) {
  return code->has_runs ? "bytes of code run" : "samples";
}

static const char *place_in(const profile *result) {
  return result->has_probes ? "a pseudo probe" : "a source line";
}

static xh_label share_of(const sampled_code *code, fate outcome) {
  return xh_share_label((double)code->fates[outcome], (double)code->weight);
}

static const char *main_cause(const sampled_code *code) {
  fate worst = LACKS_SYMBOL;
  for (fate other = worst; other < FATE_COUNT; other++)
    worst = code->fates[other] > code->fates[worst] ? other : worst;
  bool is_of_lines = worst >= LACKS_DEBUG_DATA && worst <= LACKS_LINE;
  const char *fault =
      is_of_lines ? xh_symbols(code->host)->why_no_lines(code->host, code->module) : NULL;
  return fault ? fault : causes[worst];
}

static bool has_counts(const profile *result) {
  for (size_t i = 0; i < result->positions.count; i++)
    if (result->positions.items[i].count)
      return true;
  return false;
}

static int32_t explain_empty_profile(const sampled_code *code, const profile *result) {
  if (code->fates[IS_PLACED] && code->heaviest <= code->threshold)
    return xh_fail(code->host,
                   "too few samples: the hottest function of %s has %s %s, and needs more than %s; "
                   "record for longer, or lower --threshold",
                   binary_of(code), xh_count_label(code->heaviest).text, unit_of(code),
                   xh_count_label(code->threshold).text);
  if (code->fates[IS_PLACED] == code->weight)
    return xh_fail(code->host, "too few samples: no run of code in %s passes %s; record for longer",
                   binary_of(code), place_in(result));
  return xh_fail(code->host, "no %s reached %s: %s %s",
                 code->fates[IS_PLACED] ? "hot function" : "sample", place_in(result),
                 binary_of(code), main_cause(code));
}

int32_t check_coverage(const sampled_code *code, const profile *result, double least_share) {
  if (!has_counts(result))
    return explain_empty_profile(code, result);
  if ((double)code->fates[IS_PLACED] >= (double)code->weight * least_share)
    return XH_OK;
  return xh_fail(code->host,
                 "only %s of the %s reached %s: %s %s. A lower --min-coverage accepts that",
                 share_of(code, IS_PLACED).text, unit_of(code), place_in(result), binary_of(code),
                 main_cause(code));
}

void report_coverage(const sampled_code *code, const profile *result, const char *source) {
  xh_report(code->host, XH_NOTE, "using %s: %s of the %s %s in %s reached %s", source,
            share_of(code, IS_PLACED).text, xh_count_label(code->weight).text, unit_of(code),
            binary_of(code), place_in(result));
  if (code->left_out)
    xh_report(code->host, XH_NOTE, "left out %u %s with at most %s %s; see --threshold",
              code->left_out, code->left_out == 1 ? "function" : "functions",
              xh_count_label(code->threshold).text, unit_of(code));
  if (code->fates[IS_PLACED] < code->weight / 2)
    xh_report(code->host, XH_WARNING, "most of the hot code is not in the profile: %s %s",
              binary_of(code), main_cause(code));
  else if (code->fates[HAS_NAMESAKE])
    xh_report(code->host, XH_WARNING, "left out %s of the %s: %s %s",
              share_of(code, HAS_NAMESAKE).text, unit_of(code), binary_of(code),
              causes[HAS_NAMESAKE]);
  if (code->lost_probes)
    xh_report(code->host, XH_WARNING,
              "left out %s of the pseudo probes of %s, for a function without a descriptor or a "
              "number above 65535",
              xh_count_label(code->lost_probes).text, binary_of(code));
}
