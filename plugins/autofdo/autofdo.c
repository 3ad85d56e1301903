// Source-level profiles for clang's -fprofile-sample-use and GCC's -fauto-profile.
#include "writers.h"

#include <xhost/views/modules.h>
#include <xhost/xhost.h>

enum { LLVM, GCC, ANNOTATE };

typedef struct autofdo {
  uint32_t format;
  uint32_t use_lbr; // XH_NONE unless it was given
  uint64_t gcov_version;
  uint64_t threshold;
  double threshold_fraction;
  uint64_t top;
  sampled_code code;
  profile result;
  bool has_runs;
} autofdo;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, autofdo, format), .letter = 'f', .values = "llvm|gcc|annotate",
     .initial = "llvm",
     .help = "a text profile for clang, an .afdo file for GCC, or the hot lines"},
    {XH_OPTION("gcov-version", XH_INTEGER, autofdo, gcov_version), .values = "N", .initial = "2",
     .help = "of the .afdo file: GCC 11 reads 1, GCC 12 to 15 read 2, and GCC 16 reads 3"},
    {XH_OPTION("use-lbr", XH_FLAG, autofdo, use_lbr), .flags = XH_OPTION_MAY_BE_UNSET,
     .help = "insist on branch records; with =false, on instruction pointers"},
    {XH_OPTION("threshold", XH_INTEGER, autofdo, threshold), .values = "N", .initial = "10",
     .help = "a function needs more samples, or bytes of code run, than this"},
    {XH_OPTION("threshold-fraction", XH_NUMBER, autofdo, threshold_fraction), .values = "FRACTION",
     .initial = "0.000005", .maximum = 1, .help = "and more than this fraction of all of them"},
    {XH_OPTION("top", XH_INTEGER, autofdo, top), .values = "N", .initial = "20",
     .help = "lines to annotate; 0 means all"},
};

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  (void)subscription;
  const autofdo *self = state;
  if ((self->gcov_version < 1 || self->gcov_version > 3) &&
      self->gcov_version != GCOV_LEGACY_VERSION)
    return xh_bad_usage(host, "the .afdo version must be 1 for GCC 11, 2 for GCC 12 to 15, or 3 "
                              "for GCC 16");
  if (self->format == GCC && xh_primary_output(host)->flags & XH_OUTPUT_TERMINAL)
    return xh_bad_usage(host, "an .afdo file is binary; name one with -o");
  return XH_OK;
}

static const char *binary_of(const sampled_code *code) {
  return xh_symbols(code->host)->module(code->host, code->module)->path;
}

static dialect dialect_of(const autofdo *self, const xh_host *host, uint32_t module) {
  if (self->format != LLVM)
    return self->format == ANNOTATE  ? DIALECT_PEOPLE
           : self->gcov_version == 3 ? DIALECT_GCC_16
                                     : DIALECT_GCC;
  uint64_t address;
  return xh_symbols(host)->find_symbol(host, module, "__llvm_fs_discriminator__", &address) == XH_OK
             ? DIALECT_LLVM_FLOW_SENSITIVE
             : DIALECT_LLVM;
}

static uint64_t count_in(xh_array ranges) {
  uint64_t count = 0;
  XH_EACH (xh_range, range, ranges) {
    count = xh_add_saturating(count, range->count);
  }
  return count;
}

static int32_t choose_ranges(autofdo *self) {
  sampled_code *code = &self->code;
  xh_array runs = ranges_in(code->host, XH_RANGES_RUNS, code->module);
  self->has_runs = self->use_lbr == XH_NONE ? runs.count > 0 : self->use_lbr;
  code->ranges = self->has_runs ? runs : ranges_in(code->host, XH_RANGES_ADDRESSES, code->module);
  if (code->ranges.count)
    return XH_OK;
  if (self->has_runs)
    return xh_fail(code->host,
                   "there are no branch records in %s; record with `perf record -b`, or leave out "
                   "--use-lbr to use instruction pointers",
                   binary_of(code));
  return xh_fail(code->host, "there are no instruction pointers in %s%s", binary_of(code),
                 runs.count ? "; leave out --use-lbr=false to use its branch records" : "");
}

static const char *unit_of(const autofdo *self) {
  return self->has_runs ? "bytes of code run" : "samples";
}

static bool has_counts(const profile *result) {
  for (size_t i = 0; i < result->positions.count; i++)
    if (result->positions.items[i].count)
      return true;
  return false;
}

static const char *advice_on_lines(const sampled_code *code) {
  return code->lacks_declarations ? "its debug data does not say where functions are declared; "
                                    "build with -g, or add -fdebug-info-for-profiling"
                                  : "it has no debug data for that code; build with -g, or name "
                                    "its debug file with another -m";
}

static int32_t explain_empty_profile(const autofdo *self) {
  const sampled_code *code = &self->code;
  if (!code->heaviest)
    return xh_fail(code->host,
                   "no sample lies in a function of %s; if it is stripped and has no debug data, "
                   "name the full binary or its debug file with -m",
                   binary_of(code));
  if (!code->placed_weight || code->heaviest > code->threshold)
    return xh_fail(code->host, "no %s of %s reached a source line: %s",
                   code->placed_weight ? "hot function" : "sample", binary_of(code),
                   advice_on_lines(code));
  return xh_fail(code->host,
                 "too few samples: the hottest function of %s has %s %s, and needs more than %s; "
                 "record for longer, or lower --threshold",
                 binary_of(code), xh_count_label(code->heaviest).text, unit_of(self),
                 xh_count_label(code->threshold).text);
}

static void report_coverage(const autofdo *self) {
  const sampled_code *code = &self->code;
  xh_label share = xh_share_label((double)code->placed_weight, (double)code->weight);
  xh_report(code->host, XH_NOTE, "using %s: %s of the %s %s in %s reached a source line",
            self->has_runs           ? "branch records"
            : self->use_lbr == false ? "instruction pointers"
                                     : "instruction pointers, as there are no branch records",
            share.text, xh_count_label(code->weight).text, unit_of(self), binary_of(code));
  if (code->left_out)
    xh_report(code->host, XH_NOTE, "left out %u %s with at most %s %s; see --threshold",
              code->left_out, code->left_out == 1 ? "function" : "functions",
              xh_count_label(code->threshold).text, unit_of(self));
  if (code->placed_weight < code->weight / 2)
    xh_report(code->host, XH_WARNING, "most of the hot code of %s is not in the profile: %s",
              binary_of(code), advice_on_lines(code));
}

// A sample with a branch stack has two loose ends, nearly always in the binary of its address.
static void warn_of_unused_samples(const autofdo *self) {
  const sampled_code *code = &self->code;
  uint64_t samples = count_in(ranges_in(code->host, XH_RANGES_ADDRESSES, code->module));
  uint64_t stacks = count_in(ranges_in(code->host, XH_RANGES_LOOSE_ENDS, code->module)) / 2;
  if (self->has_runs && stacks < samples - samples / 4)
    xh_report(code->host, XH_WARNING,
              "only about %s of the %s samples in %s have branch records, and the rest are not "
              "used; --use-lbr=false uses the instruction pointers of all",
              xh_count_label(stacks).text, xh_count_label(samples).text, binary_of(code));
}

static bool build_profile(autofdo *self) {
  sampled_code *code = &self->code;
  xh_array branches = ranges_in(code->host, XH_RANGES_BRANCHES, code->module);
  branches.count = self->has_runs ? branches.count : 0;
  bool keeps_all = self->format == ANNOTATE;
  return routines_find(code, &self->result.names, keeps_all ? 0 : self->threshold,
                       keeps_all ? 0 : self->threshold_fraction) &&
         attribute_to_source(code, branches, &self->result) &&
         profile_arrange(&self->result, self->format == GCC);
}

static bool write_profile(const autofdo *self, xh_output *out) {
  switch (self->format) {
  case LLVM:
    return write_llvm(out, &self->result);
  case GCC:
    return write_gcc(out, &self->result, (uint32_t)self->gcov_version);
  default:
    return write_annotated(out, &self->result, &self->code, self->has_runs, self->top);
  }
}

static int32_t finish(void *state, const xh_host *host) {
  autofdo *self = state;
  uint32_t module = xh_choose_module(host);
  if (!module)
    return XH_FAILED;
  self->code = (sampled_code){host, module, .reader = dialect_of(self, host, module)};
  if (!(xh_symbols(host)->module(host, module)->flags & XH_MODULE_READABLE))
    return xh_fail(host, "the recorded build of %s is not at hand; name its ELF file with -m",
                   binary_of(&self->code));
  if (choose_ranges(self) != XH_OK)
    return XH_FAILED;
  if (!build_profile(self))
    return xh_out_of_memory(host);
  if (!has_counts(&self->result))
    return explain_empty_profile(self);
  report_coverage(self);
  warn_of_unused_samples(self);
  return write_profile(self, xh_primary_output(host)) ? XH_OK : xh_out_of_memory(host);
}

static void destroy(void *state) {
  autofdo *self = state;
  free(self->code.routines.items);
  profile_deinit(&self->result);
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("autofdo", autofdo, "a source-level profile for clang or GCC"),
    .description = "Turns the perf samples of one binary, built with -g, into the profile that "
                   "clang reads with -fprofile-sample-use and GCC with -fauto-profile. It uses "
                   "branch records if there are any, and instruction pointers otherwise.",
    .extensions = "prof|afdo|txt",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_RANGES,
    .needs = XH_INPUT_SAMPLED,
    .start = start,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
