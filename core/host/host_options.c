#include "host/host_options.h"

#include "base/limits.h"

#define OPTION(name, type, field) XH_OPTION(name, type, host_options, field)

static const xh_option options[] = {
    {OPTION("input", XH_INPUT_PATH, inputs),
     .flags = XH_OPTION_REPEATS | XH_OPTION_INPUTS | XH_OPTION_HIDDEN, .values = "FILE",
     .help = "a trace or recording"},
    {OPTION("binary", XH_INPUT_PATH, binaries), .letter = 'm',
     .flags = XH_OPTION_REPEATS | XH_OPTION_BINARY, .values = "FILE",
     .help = "where names come from: an ELF file, a folder of them, a YAML map, an nm listing or a "
             "perf map; N=FILE for XRay object N"},
    {OPTION("symfs", XH_INPUT_PATH, symfs), .flags = XH_OPTION_BINARY, .values = "DIR",
     .help = "look for the recorded files under this folder, as if it were the root"},
    {OPTION("config", XH_INPUT_PATH, config), .values = "FILE",
     .help = "take the run from an INI file; the command line overrides it"},
    {OPTION("output-dir", XH_OUTPUT_PATH, output_folder), .values = "DIR",
     .help = "each plugin without -o writes a file of its own name here"},
    {OPTION("plugin-dir", XH_INPUT_PATH, plugin_folders), .flags = XH_OPTION_REPEATS,
     .values = "DIR", .help = "look for plugins here first"},
    {OPTION("jobs", XH_INTEGER, jobs), .letter = 'j', .minimum = 1, .maximum = MAX_JOBS,
     .values = "N", .help = "worker threads; without it, one for each usable processor"},
    {OPTION("strict", XH_FLAG, strict), .help = "fail on damage instead of repairing it"},
    {OPTION("keep-going", XH_FLAG, keep_going), .letter = 'k',
     .help = "skip an exit that does not match the running call"},
    {OPTION("deduce-sibling-calls", XH_FLAG, deduce_sibling_calls), .letter = 'd',
     .help = "an exit also ends the calls above its own, as it does unless -k is given"},
    {OPTION("frequency", XH_INTEGER, frequency), .minimum = 1, .values = "HZ",
     .help = "ticks per second, such as 2.4GHz, whatever the inputs say"},
    {OPTION("event", XH_TEXT, event), .values = "NAME",
     .help = "which event of a perf recording to count"},
    {OPTION("metric", XH_TEXT, metrics), .flags = XH_OPTION_REPEATS, .values = "NAME",
     .help = "what shares and orders follow: time, samples, an event or another that info lists; "
             "commas separate several"},
    {OPTION("by", XH_TEXT, lens.by), .flags = XH_OPTION_REPEATS, .values = "KEY,...",
     .help = "tell frames apart by these in place of function alone: input, process, command, "
             "thread, cpu, module, file, function, line, arg.NAME"},
    {OPTION("inline", XH_FLAG, finds_inlined), .help = "make each inlined function a frame"},
    {OPTION("no-demangle", XH_FLAG, no_demangle), .help = "show C++ and Rust symbols as they are"},
    {OPTION("quiet", XH_FLAG, quiet), .letter = 'q',
     .help = "print no warnings, notes or progress"},
    {OPTION("thread", XH_TEXT, lens.filters.threads), .flags = XH_OPTION_REPEATS,
     .values = "[PID:]TID", .help = "keep only these threads; commas separate several"},
    {OPTION("from", XH_TIME, from), .values = "TIME",
     .help = "drop what is earlier: a time such as 1.5ms after the trace's start, or a timestamp"},
    {OPTION("to", XH_TIME, to), .values = "TIME", .help = "drop what is later"},
    {OPTION("include", XH_PATTERN, lens.filters.include), .flags = XH_OPTION_REPEATS,
     .values = "REGEX", .help = "keep only the functions whose names match"},
    {OPTION("exclude", XH_PATTERN, lens.filters.exclude), .flags = XH_OPTION_REPEATS,
     .values = "REGEX",
     .help = "drop the functions whose names match; their self time goes to their callers"},
    {OPTION("root", XH_PATTERN, lens.filters.root), .flags = XH_OPTION_REPEATS, .values = "REGEX",
     .help = "keep only calls of matching functions, as roots, and what runs below them"},
    {OPTION("where", XH_TEXT, lens.where), .flags = XH_OPTION_REPEATS, .values = "KEY=VALUE",
     .help = "keep the samples that match, or the calls with what runs below them; also !=, "
             "~REGEX, !~, <, <=, > and >="},
    {OPTION("time-in-order", XH_FLAG, times_order), .flags = XH_OPTION_HIDDEN},
    {OPTION("llvm-xray-rules", XH_FLAG, llvm_xray_rules), .flags = XH_OPTION_HIDDEN},
};

xh_array host_option_table(void) { return (xh_array)XH_ARRAY(options); }

bool host_option_is_choice(const xh_option *option) {
  size_t offset = option->offset;
  return (offset >= offsetof(host_options, lens) &&
          offset <= offsetof(host_options, finds_inlined)) ||
         offset == offsetof(host_options, metrics) || offset == offsetof(host_options, event) ||
         offset == offsetof(host_options, frequency);
}
