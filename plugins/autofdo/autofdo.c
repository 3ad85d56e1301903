// Source-level profiles for clang's -fprofile-sample-use and GCC's -fauto-profile.
#include "coverage.h"
#include "probes.h"
#include "writers.h"

#include <xhost/views/modules.h>
#include <xhost/xhost.h>

enum { LLVM, GCC, ANNOTATE, EXTBINARY };

typedef struct autofdo {
  uint32_t format;
  uint32_t use_lbr, use_probes; // XH_NONE unless they were given
  uint32_t lists_symbols;
  uint64_t gcov_version;
  uint64_t threshold;
  double threshold_fraction;
  double min_coverage;
  uint64_t top;
  sampled_code code;
  profile result;
  xh_strings symbols;
} autofdo;

static const xh_option options[] = {
    {XH_OPTION("format", XH_CHOICE, autofdo, format), .letter = 'f',
     .values = "llvm|gcc|annotate|extbinary", .initial = "llvm",
     .help = "a text profile for clang, an .afdo file for GCC, the hot lines, or a binary profile "
             "for clang"},
    {XH_OPTION("symbol-list", XH_FLAG, autofdo, lists_symbols),
     .help = "with extbinary: list all functions, so that clang can tell cold ones from new ones"},
    {XH_OPTION("gcov-version", XH_INTEGER, autofdo, gcov_version), .values = "N", .initial = "2",
     .help = "of the .afdo file: GCC 11 reads 1, GCC 12 to 15 read 2, and GCC 16 reads 3"},
    {XH_OPTION("use-lbr", XH_FLAG, autofdo, use_lbr), .flags = XH_OPTION_MAY_BE_UNSET,
     .help = "insist on branch records; with =false, on instruction pointers"},
    {XH_OPTION("use-probes", XH_FLAG, autofdo, use_probes), .flags = XH_OPTION_MAY_BE_UNSET,
     .help = "insist on pseudo probes; with =false, on source lines"},
    {XH_OPTION("min-coverage", XH_NUMBER, autofdo, min_coverage), .values = "FRACTION",
     .initial = "0.5", .maximum = 1, .help = "of the samples, which must reach a line or a probe"},
    {XH_OPTION("threshold", XH_INTEGER, autofdo, threshold), .values = "N", .initial = "10",
     .help = "a function needs more samples, or bytes of code run, than this"},
    {XH_OPTION("threshold-fraction", XH_NUMBER, autofdo, threshold_fraction), .values = "FRACTION",
     .initial = "0.000005", .maximum = 1, .help = "and more than this fraction of all of them"},
    {XH_OPTION("top", XH_INTEGER, autofdo, top), .values = "N", .initial = "20",
     .help = "lines to annotate; 0 means all"},
};

static bool is_for_clang(const autofdo *self) {
  return self->format == LLVM || self->format == EXTBINARY;
}

static int32_t start(void *state, const xh_host *host, xh_subscription *subscription) {
  (void)subscription;
  const autofdo *self = state;
  if ((self->gcov_version < 1 || self->gcov_version > 3) &&
      self->gcov_version != GCOV_LEGACY_VERSION)
    return xh_bad_usage(host, "the .afdo version must be 1 for GCC 11, 2 for GCC 12 to 15, or 3 "
                              "for GCC 16");
  if ((self->format == GCC || self->format == EXTBINARY) &&
      xh_primary_output(host)->flags & XH_OUTPUT_TERMINAL)
    return xh_bad_usage(host, "%s file is binary; name one with -o",
                        self->format == GCC ? "an .afdo" : "an extbinary");
  if (self->lists_symbols && self->format != EXTBINARY)
    return xh_bad_usage(host, "only -f extbinary has room for --symbol-list");
  if (self->use_probes == true && !is_for_clang(self))
    return xh_bad_usage(host, "only -f llvm and -f extbinary have room for pseudo probes");
  return XH_OK;
}

static dialect dialect_of(const autofdo *self, const xh_host *host, uint32_t module) {
  if (!is_for_clang(self))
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
  code->has_runs = self->use_lbr == XH_NONE ? runs.count > 0 : self->use_lbr;
  code->ranges = code->has_runs ? runs : ranges_in(code->host, XH_RANGES_ADDRESSES, code->module);
  if (code->ranges.count)
    return XH_OK;
  if (code->has_runs)
    return xh_fail(code->host,
                   "there are no branch records in %s; record with `perf record -b`, or leave out "
                   "--use-lbr to use instruction pointers",
                   binary_of(code));
  return xh_fail(code->host, "there are no instruction pointers in %s%s", binary_of(code),
                 runs.count ? "; leave out --use-lbr=false to use its branch records" : "");
}

// A sample with a branch stack has two loose ends, nearly always in the binary of its address.
// Those in the kernel are not kept.
static void warn_of_unused_samples(const sampled_code *code) {
  if (XH_AT(xh_range, code->ranges, 0)->flags & XH_ADDRESS_KERNEL)
    return;
  uint64_t samples = count_in(ranges_in(code->host, XH_RANGES_ADDRESSES, code->module));
  uint64_t stacks = count_in(ranges_in(code->host, XH_RANGES_LOOSE_ENDS, code->module)) / 2;
  if (code->has_runs && stacks < samples - samples / 4)
    xh_report(code->host, XH_WARNING,
              "only about %s of the %s samples in %s have branch records, and the rest are not "
              "used; --use-lbr=false uses the instruction pointers of all",
              xh_count_label(stacks).text, xh_count_label(samples).text, binary_of(code));
}

static int32_t attribute(sampled_code *code, profile *result) {
  xh_array branches = ranges_in(code->host, XH_RANGES_BRANCHES, code->module);
  branches.count = code->has_runs ? branches.count : 0;
  if (!result->has_probes)
    return attribute_to_source(code, branches, result) ? XH_OK : xh_out_of_memory(code->host);
  probe_table table = {0};
  int32_t status = probes_read(&table, code);
  if (status == XH_OK && !attribute_to_probes(code, &table, branches, result))
    status = xh_out_of_memory(code->host);
  probes_deinit(&table);
  return status;
}

static int32_t build_profile(autofdo *self) {
  sampled_code *code = &self->code;
  profile *result = &self->result;
  result->is_flow_sensitive = code->reader == DIALECT_LLVM_FLOW_SENSITIVE;
  result->has_probes = self->use_probes == XH_NONE ? is_for_clang(self) && has_probe_sections(code)
                                                   : self->use_probes;
  bool keeps_all = self->format == ANNOTATE;
  if (!routines_find(code, &result->names, keeps_all ? 0 : self->threshold,
                     keeps_all ? 0 : self->threshold_fraction))
    return xh_out_of_memory(code->host);
  if (attribute(code, result) != XH_OK)
    return XH_FAILED;
  if (code->has_probe_marks && self->use_probes == XH_NONE)
    return xh_fail(code->host,
                   "%s was built with pseudo probes, but has lost its section " PROBE_SECTION
                   "; name the full binary with -m, or use lines with --use-probes=false",
                   binary_of(code));
  if (!profile_arrange(result, self->format == GCC))
    return xh_out_of_memory(code->host);
  if (is_for_clang(self))
    profile_raise_to_calls(result);
  return check_coverage(code, result, keeps_all ? 0 : self->min_coverage);
}

static void report(const autofdo *self) {
  const sampled_code *code = &self->code;
  report_coverage(code, &self->result,
                  code->has_runs ? "branch records"
                  : self->use_lbr == false
                      ? "instruction pointers"
                      : "instruction pointers, as there are no branch records");
  warn_of_unused_samples(code);
  if (self->format == GCC && self->use_probes == XH_NONE && has_probe_sections(code))
    xh_report(code->host, XH_WARNING,
              "%s has clang's pseudo probes, but an .afdo file holds source lines",
              binary_of(code));
  if (self->format == LLVM && self->result.is_flow_sensitive)
    xh_report(code->host, XH_WARNING,
              "%s has flow-sensitive discriminators, and a text profile cannot say so; use "
              "-f extbinary, or compile with -mllvm -profile-isfs",
              binary_of(code));
}

static bool list_symbols(const sampled_code *code, xh_strings *names) {
  XH_EACH (xh_extent, symbol, xh_symbols(code->host)->code_symbols(code->host, code->module)) {
    size_t length = dialect_name_length(code->reader, symbol->name);
    if (length && xh_strings_number(names, symbol->name, length) == XH_NONE)
      return false;
  }
  return true;
}

static bool write_profile(autofdo *self, xh_output *out) {
  switch (self->format) {
  case LLVM:
    return write_llvm(out, &self->result);
  case EXTBINARY:
    return (!self->lists_symbols || list_symbols(&self->code, &self->symbols)) &&
           write_extbinary(out, &self->result, &self->symbols);
  case GCC:
    return write_gcc(out, &self->result, (uint32_t)self->gcov_version);
  default:
    return write_annotated(out, &self->result, &self->code, self->top);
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
  if (choose_ranges(self) != XH_OK || build_profile(self) != XH_OK)
    return XH_FAILED;
  report(self);
  return write_profile(self, xh_primary_output(host)) ? XH_OK : xh_out_of_memory(host);
}

static void destroy(void *state) {
  autofdo *self = state;
  free(self->code.routines.items);
  profile_deinit(&self->result);
  xh_strings_deinit(&self->symbols);
}

static const xh_plugin plugin = {
    .head = XH_PLUGIN_HEAD("autofdo", autofdo, "a source-level profile for clang or GCC"),
    .topic = XH_TOPIC_OPTIMISE,
    .description = "Turns the perf samples of one binary, built with -g, into the profile that "
                   "clang reads with -fprofile-sample-use and GCC with -fauto-profile. It uses "
                   "branch records if there are any, and instruction pointers otherwise.",
    .extensions = "prof|afdo|txt|extbinary",
    .options = XH_ARRAY(options),
    .wants = XH_WANT_RANGES,
    .needs = XH_INPUT_SAMPLED,
    .start = start,
    .finish = finish,
    .destroy = destroy,
};

XH_EXPORT(plugin)
