#include "targets.h"

#include <string.h>

// Each list wants every shared result that its input can give, under each rule of the accountant.
static const char *const calls[] = {
    "account -m program.yaml input",
    "account -k --per-thread -f json input",
    "account --recursive-calls-only --exclude 2 --from 1us --to 1s input",
    "tree --details --root [13] input",
    "graph -k -d -e 99p -c sum input",
    "calls --time-order -f jsonl input",
    "calls --slowest 3 input",
    "convert input",
    "convert -f chrome input",
    "convert -f trace_event --llvm-xray-rules input",
    "convert -f raw --sort=false input",
    "info input",
    "tail --function main -m program.yaml input",
    "flame --per-thread input input",
    NULL,
};

static const char *const trees[] = {
    "account --exclude 2 input",
    "tree input",
    "tree --merge -f json input input",
    "graph input",
    "flame -f pprof input",
    "stack input",
    "report input",
    NULL,
};

static const char *const summaries[] = {
    "account input",
    "account --per-thread input input",
    "tree --details input",
    "graph input",
    "flame input",
    "stack input",
    "info input",
    "cdf input",
    "autofdo -m demo input",
    "diff --baseline input input",
    "report input",
    NULL,
};

static const char *const samples[] = {
    "account -m demo input",
    "tree --from 1ms --exclude main input",
    "info --strict input",
    "stack -f folded --event task-clock input",
    "heatmap -f csv -m demo input",
    "autofdo -m demo input",
    NULL,
};

static const char *const address_counts[] = {
    "info input",
    "heatmap -m demo input",
    "heatmap -f svg -m demo input",
    "cdf -m demo input",
    "autofdo -m demo input",
    "autofdo -f gcc -m demo input",
    NULL,
};

static const char *const binaries[] = {
    "extract -s input",
    "account -f json -m input calls.xray",
    "heatmap -f csv -m input calls.xray",
    NULL,
};

static const char *const debug_data[] = {"autofdo -m input profile.pa", NULL};

static const char *const text_maps[] = {
    "extract -s input",
    "account -m input calls.xray",
    "heatmap -f csv -m input profile.pa",
    NULL,
};

static const char *const config[] = {FUZZ_READ_CONFIG, NULL};

static const fuzz_target targets[] = {
    {"xray-basic", false, calls},
    {"xray-fdr", false, calls},
    {"xray-yaml", false, calls},
    {"xray-profile", false, trees},
    {"map-elf", false, binaries},
    {"dwarf", false, debug_data},
    {"map-text", false, text_maps},
    {"perf", false, samples},
    {"preaggregated", false, address_counts},
    {"uftrace", true, calls},
    {"chrome", false, calls},
    {"summary", false, summaries},
    {"config", false, config},
};

const fuzz_target *fuzz_target_named(const char *name) {
  for (size_t i = 0; i < sizeof targets / sizeof *targets; i++)
    if (strcmp(targets[i].name, name) == 0)
      return &targets[i];
  return NULL;
}

size_t fuzz_command_count(const fuzz_target *target) {
  size_t count = 0;
  while (target->commands[count])
    count++;
  return count;
}
