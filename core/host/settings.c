#include "host/settings.h"

static pairing_rules rules_for(const host_options *options) {
  pairing_rules rules = {.skips_deep_exits = options->keep_going && !options->deduce_sibling_calls,
                         .fatal_advice = "--strict allows no repair"};
  for (damage kind = 0; kind < DAMAGE_KINDS; kind++)
    rules.is_fatal[kind] = options->strict;
  if (options->llvm_xray_rules && !options->keep_going && !options->strict) {
    rules.is_fatal[DAMAGE_UNMATCHED] = true;
    rules.is_fatal[DAMAGE_UNWOUND] = !options->deduce_sibling_calls;
    rules.fatal_advice = options->deduce_sibling_calls
                             ? "-k skips such exits"
                             : "-k skips such exits, and -d ends the calls above a match";
  }
  return rules;
}

analysis_settings settings_from(const host_options *options, source_catalogue sources,
                                xh_array choices) {
  return (analysis_settings){
      .inputs = {.paths = options->inputs,
                 .files = options->input_files,
                 .sources = sources,
                 .frequency = options->frequency,
                 .event = options->event,
                 .is_strict = options->strict,
                 .workers = (unsigned)options->jobs},
      .symbols = {.binaries = options->inputs.count ? options->binaries : (xh_array){0},
                  .symfs = options->symfs,
                  .demangles = !options->no_demangle,
                  .joins_by_name = options->inputs.count > 1,
                  .ignores_trace_names = options->llvm_xray_rules},
      .pairing = rules_for(options),
      .lens = options->lens,
      .metrics = options->metrics,
      .from = options->from,
      .to = options->to,
      .finds_inlined = options->finds_inlined,
      .choices = choices};
}
