/* The offsets, sizes and constants of ABI 1.0, for 32 and 64 bits. A later release adds lines for
 * what it appends. It changes one only to give a `reserved` field its name. */
#include <xhost/abi.h>
#include <xhost/compare.h>
#include <xhost/diagnostics.h>
#include <xhost/events.h>
#include <xhost/options.h>
#include <xhost/output.h>
#include <xhost/plugin.h>
#include <xhost/results.h>
#include <xhost/source.h>
#include <xhost/symbols.h>
#include <xhost/trace.h>

#define P sizeof(void *)
#define FIELD(type, field, offset, size)                                                           \
  _Static_assert(offsetof(type, field) == (offset) && sizeof(((type *)0)->field) == (size),        \
                 #type "." #field " has moved or changed")
#define ENDS_WITH(type, field)                                                                     \
  _Static_assert(sizeof(type) == offsetof(type, field) + sizeof(((type *)0)->field),               \
                 #type " cannot grow")
#define CONSTANT(name, value) _Static_assert((name) == (value), #name " has changed")

FIELD(xh_array, items, 0, P);
FIELD(xh_array, count, P, 4);
FIELD(xh_array, stride, 4 + P, 4);
ENDS_WITH(xh_array, stride);

FIELD(xh_host, size, 0, 4);
FIELD(xh_host, reserved, 4, 4);
FIELD(xh_host, service, 8, P);

FIELD(xh_head, size, 0, 4);
FIELD(xh_head, abi_major, 4, 4);
FIELD(xh_head, role, 8, 4);
FIELD(xh_head, state_size, 12, 4);
FIELD(xh_head, name, 16, P);
FIELD(xh_head, summary, 16 + P, P);
ENDS_WITH(xh_head, summary);

FIELD(xh_analysis_request, size, 0, 4);
FIELD(xh_analysis_request, wants, 4, 4);
FIELD(xh_analysis_request, needs, 8, 4);
FIELD(xh_analysis_request, flags, 12, 4);
FIELD(xh_analysis_request, path, 16, P);
FIELD(xh_analysis_request, binaries, 16 + P, 8 + P);

FIELD(xh_compare_service, size, 0, 4);
FIELD(xh_compare_service, reserved, 4, 4);
FIELD(xh_compare_service, inputs, 8, P);
FIELD(xh_compare_service, analyse, 8 + P, P);
FIELD(xh_compare_service, release, 8 + 2 * P, P);

FIELD(xh_diagnostics_service, size, 0, 4);
FIELD(xh_diagnostics_service, reserved, 4, 4);
FIELD(xh_diagnostics_service, report, 8, P);

FIELD(xh_record, time, 0, 8);
FIELD(xh_record, place, 8, 8);
FIELD(xh_record, function, 16, 4);
FIELD(xh_record, thread, 20, 4);
FIELD(xh_record, detail, 24, 4);
FIELD(xh_record, cpu, 28, 2);
FIELD(xh_record, kind, 30, 1);
FIELD(xh_record, flags, 31, 1);

FIELD(xh_detail, arguments, 0, 8 + P);
FIELD(xh_detail, data, 8 + P, P);
FIELD(xh_detail, data_size, 8 + 2 * P, 4);
FIELD(xh_detail, event_type, 12 + 2 * P, 4);

FIELD(xh_call, start, 0, 8);
FIELD(xh_call, duration, 8, 8);
FIELD(xh_call, self, 16, 8);
FIELD(xh_call, function, 24, 4);
FIELD(xh_call, caller, 28, 4);
FIELD(xh_call, node, 32, 4);
FIELD(xh_call, thread, 36, 4);
FIELD(xh_call, depth, 40, 4);
FIELD(xh_call, flags, 44, 4);

FIELD(xh_address, address, 0, 8);
FIELD(xh_address, module, 8, 4);
FIELD(xh_address, flags, 12, 4);

FIELD(xh_branch, from, 0, 8);
FIELD(xh_branch, to, 8, 8);
FIELD(xh_branch, from_module, 16, 4);
FIELD(xh_branch, to_module, 20, 4);
FIELD(xh_branch, from_flags, 24, 2);
FIELD(xh_branch, to_flags, 26, 2);
FIELD(xh_branch, flags, 28, 4);

FIELD(xh_sample, time, 0, 8);
FIELD(xh_sample, period, 8, 8);
FIELD(xh_sample, address, 16, 8);
FIELD(xh_sample, module, 24, 4);
FIELD(xh_sample, flags, 28, 4);
FIELD(xh_sample, thread, 32, 4);
FIELD(xh_sample, reserved, 36, 4);
FIELD(xh_sample, chain, 40, 8 + P);
FIELD(xh_sample, branches, 48 + P, 8 + P);

FIELD(xh_batch, size, 0, 4);
FIELD(xh_batch, input, 4, 4);
FIELD(xh_batch, items, 8, 8 + P);
FIELD(xh_batch, details, 16 + P, 8 + P);
FIELD(xh_batch, worker, 24 + 2 * P, P);

FIELD(xh_time, amount, 0, 8);
FIELD(xh_time, unit, 8, 4);
FIELD(xh_time, reserved, 12, 4);
ENDS_WITH(xh_time, reserved);

FIELD(xh_option, name, 0, P);
FIELD(xh_option, help, P, P);
FIELD(xh_option, values, 2 * P, P);
FIELD(xh_option, initial, 3 * P, P);
FIELD(xh_option, minimum, 4 * P, 8);
FIELD(xh_option, maximum, 8 + 4 * P, 8);
FIELD(xh_option, type, 16 + 4 * P, 4);
FIELD(xh_option, offset, 20 + 4 * P, 4);
FIELD(xh_option, letter, 24 + 4 * P, 4);
FIELD(xh_option, flags, 28 + 4 * P, 4);

FIELD(xh_output, size, 0, 4);
FIELD(xh_output, flags, 4, 4);
FIELD(xh_output, columns, 8, 4);
FIELD(xh_output, reserved, 12, 4);
FIELD(xh_output, cursor, 16, P);
FIELD(xh_output, end, 16 + P, P);
FIELD(xh_output, make_room, 16 + 2 * P, P);
FIELD(xh_output, path, 16 + 3 * P, P);

FIELD(xh_output_service, size, 0, 4);
FIELD(xh_output_service, reserved, 4, 4);
FIELD(xh_output_service, primary, 8, P);
FIELD(xh_output_service, open, 8 + P, P);

FIELD(xh_subscription, size, 0, 4);
FIELD(xh_subscription, wants, 4, 4);
FIELD(xh_subscription, needs, 8, 4);

FIELD(xh_plugin, head, 0, 16 + 2 * P);
FIELD(xh_plugin, description, 16 + 2 * P, P);
FIELD(xh_plugin, extensions, 16 + 3 * P, P);
FIELD(xh_plugin, options, 16 + 4 * P, 8 + P);
FIELD(xh_plugin, wants, 24 + 5 * P, 4);
FIELD(xh_plugin, needs, 28 + 5 * P, 4);
FIELD(xh_plugin, worker_size, 32 + 5 * P, 4);
FIELD(xh_plugin, reserved, 36 + 5 * P, 4);
FIELD(xh_plugin, start, 40 + 5 * P, P);
FIELD(xh_plugin, on_records, 40 + 6 * P, P);
FIELD(xh_plugin, on_calls, 40 + 7 * P, P);
FIELD(xh_plugin, on_samples, 40 + 8 * P, P);
FIELD(xh_plugin, merge, 40 + 9 * P, P);
FIELD(xh_plugin, finish, 40 + 10 * P, P);
FIELD(xh_plugin, destroy, 40 + 11 * P, P);

FIELD(xh_value_count, value, 0, 8);
FIELD(xh_value_count, count, 8, 8);

FIELD(xh_stats, count, 0, 8);
FIELD(xh_stats, sum, 8, 8);
FIELD(xh_stats, self, 16, 8);
FIELD(xh_stats, outermost, 24, 8);
FIELD(xh_stats, min, 32, 8);
FIELD(xh_stats, median, 40, 8);
FIELD(xh_stats, p90, 48, 8);
FIELD(xh_stats, p99, 56, 8);
FIELD(xh_stats, p999, 64, 8);
FIELD(xh_stats, max, 72, 8);
FIELD(xh_stats, unwound_count, 80, 8);
FIELD(xh_stats, partial_count, 88, 8);
FIELD(xh_stats, partial_sum, 96, 8);
FIELD(xh_stats, function, 104, 4);
FIELD(xh_stats, caller, 108, 4);
FIELD(xh_stats, thread, 112, 4);
FIELD(xh_stats, reserved, 116, 4);
FIELD(xh_stats, values, 120, 8 + P);
FIELD(xh_stats, reserved_pointer, 128 + P, P);

FIELD(xh_wide, low, 0, 8);
FIELD(xh_wide, high, 8, 8);
ENDS_WITH(xh_wide, high);

FIELD(xh_node, count, 0, 8);
FIELD(xh_node, sum, 8, 8);
FIELD(xh_node, self, 16, 8);
FIELD(xh_node, min, 24, 8);
FIELD(xh_node, max, 32, 8);
FIELD(xh_node, self_min, 40, 8);
FIELD(xh_node, self_max, 48, 8);
FIELD(xh_node, squares, 56, 16);
FIELD(xh_node, self_squares, 72, 16);
FIELD(xh_node, leaf_count, 88, 8);
FIELD(xh_node, leaf_sum, 96, 8);
FIELD(xh_node, partial_count, 104, 8);
FIELD(xh_node, partial_sum, 112, 8);
FIELD(xh_node, function, 120, 4);
FIELD(xh_node, thread, 124, 4);
FIELD(xh_node, depth, 128, 4);
FIELD(xh_node, parent, 132, 4);
FIELD(xh_node, first_child, 136, 4);
FIELD(xh_node, next_sibling, 140, 4);

FIELD(xh_range, start, 0, 8);
FIELD(xh_range, end, 8, 8);
FIELD(xh_range, count, 16, 8);
FIELD(xh_range, module, 24, 4);
FIELD(xh_range, flags, 28, 4);

FIELD(xh_results_service, size, 0, 4);
FIELD(xh_results_service, reserved, 4, 4);
FIELD(xh_results_service, stats, 8, P);
FIELD(xh_results_service, tree, 8 + P, P);
FIELD(xh_results_service, ranges, 8 + 2 * P, P);

FIELD(xh_probe, size, 0, 4);
FIELD(xh_probe, flags, 4, 4);
FIELD(xh_probe, head_size, 8, 4);
FIELD(xh_probe, reserved, 12, 4);
FIELD(xh_probe, head, 16, P);
FIELD(xh_probe, path, 16 + P, P);

FIELD(xh_format, size, 0, 4);
FIELD(xh_format, contents, 4, 4);
FIELD(xh_format, frequency, 8, 8);
FIELD(xh_format, place_unit, 16, 4);
FIELD(xh_format, flags, 20, 4);

FIELD(xh_segment, offset, 0, 8);
FIELD(xh_segment, length, 8, 8);
FIELD(xh_segment, address, 16, 8);
ENDS_WITH(xh_segment, address);

FIELD(xh_feed, size, 0, 4);
FIELD(xh_feed, reserved, 4, 4);
FIELD(xh_feed, probe, 8, P);
FIELD(xh_feed, event, 8 + P, P);
FIELD(xh_feed, read, 8 + 2 * P, P);
FIELD(xh_feed, read_at, 8 + 3 * P, P);
FIELD(xh_feed, length, 8 + 4 * P, P);
FIELD(xh_feed, report, 8 + 5 * P, P);
FIELD(xh_feed, repair, 8 + 6 * P, P);
FIELD(xh_feed, fact, 8 + 7 * P, P);
FIELD(xh_feed, thread, 8 + 8 * P, P);
FIELD(xh_feed, name_thread, 8 + 9 * P, P);
FIELD(xh_feed, name_process, 8 + 10 * P, P);
FIELD(xh_feed, xray_function, 8 + 11 * P, P);
FIELD(xh_feed, named_function, 8 + 12 * P, P);
FIELD(xh_feed, module, 8 + 13 * P, P);
FIELD(xh_feed, function_at, 8 + 14 * P, P);
FIELD(xh_feed, segments, 8 + 15 * P, P);
FIELD(xh_feed, reserve, 8 + 16 * P, P);
FIELD(xh_feed, commit, 8 + 17 * P, P);
FIELD(xh_feed, add_detail, 8 + 18 * P, P);
FIELD(xh_feed, add_samples, 8 + 19 * P, P);
FIELD(xh_feed, add_counts, 8 + 20 * P, P);
FIELD(xh_feed, add_tree, 8 + 21 * P, P);
FIELD(xh_feed, add_stats, 8 + 22 * P, P);
FIELD(xh_feed, add_span, 8 + 23 * P, P);
FIELD(xh_feed, add_ranges, 8 + 24 * P, P);
FIELD(xh_feed, locate, 8 + 25 * P, P);

FIELD(xh_source, head, 0, 16 + 2 * P);
FIELD(xh_source, probe, 16 + 2 * P, P);
FIELD(xh_source, open, 16 + 3 * P, P);
FIELD(xh_source, read, 16 + 4 * P, P);
FIELD(xh_source, close, 16 + 5 * P, P);

FIELD(xh_function, size, 0, 4);
FIELD(xh_function, flags, 4, 4);
FIELD(xh_function, address, 8, 8);
FIELD(xh_function, code_size, 16, 8);
FIELD(xh_function, id, 24, 4);
FIELD(xh_function, module, 28, 4);
FIELD(xh_function, ordinal, 32, 4);
FIELD(xh_function, xray_id, 36, 4);
FIELD(xh_function, symbol, 40, P);
FIELD(xh_function, reserved_pointer, 40 + P, P);

FIELD(xh_source_line, size, 0, 4);
FIELD(xh_source_line, line, 4, 4);
FIELD(xh_source_line, column, 8, 4);
FIELD(xh_source_line, reserved, 12, 4);
FIELD(xh_source_line, file, 16, P);

FIELD(xh_module, size, 0, 4);
FIELD(xh_module, flags, 4, 4);
FIELD(xh_module, path, 8, P);
FIELD(xh_module, build_id, 8 + P, P);

FIELD(xh_extent, address, 0, 8);
FIELD(xh_extent, code_size, 8, 8);
FIELD(xh_extent, name, 16, P);
FIELD(xh_extent, reserved, 16 + P, P);

FIELD(xh_inline_frame, symbol, 0, P);
FIELD(xh_inline_frame, file, P, P);
FIELD(xh_inline_frame, line, 2 * P, 4);
FIELD(xh_inline_frame, column, 4 + 2 * P, 4);
FIELD(xh_inline_frame, discriminator, 8 + 2 * P, 4);
FIELD(xh_inline_frame, function_line, 12 + 2 * P, 4);

FIELD(xh_symbols_service, size, 0, 4);
FIELD(xh_symbols_service, reserved, 4, 4);
FIELD(xh_symbols_service, function_limit, 8, P);
FIELD(xh_symbols_service, function, 8 + P, P);
FIELD(xh_symbols_service, name, 8 + 2 * P, P);
FIELD(xh_symbols_service, source_line, 8 + 3 * P, P);
FIELD(xh_symbols_service, demangle, 8 + 4 * P, P);
FIELD(xh_symbols_service, module_limit, 8 + 5 * P, P);
FIELD(xh_symbols_service, module, 8 + 6 * P, P);
FIELD(xh_symbols_service, code_sections, 8 + 7 * P, P);
FIELD(xh_symbols_service, code_symbols, 8 + 8 * P, P);
FIELD(xh_symbols_service, find_symbol, 8 + 9 * P, P);
FIELD(xh_symbols_service, function_at, 8 + 10 * P, P);
FIELD(xh_symbols_service, inline_stack, 8 + 11 * P, P);

FIELD(xh_fact, key, 0, P);
FIELD(xh_fact, value, P, P);

FIELD(xh_input, frequency, 0, 8);
FIELD(xh_input, records, 8, 8);
FIELD(xh_input, samples, 16, 8);
FIELD(xh_input, contents, 24, 4);
FIELD(xh_input, place_unit, 28, 4);
FIELD(xh_input, path, 32, P);
FIELD(xh_input, format, 32 + P, P);
FIELD(xh_input, reserved, 32 + 2 * P, P);
FIELD(xh_input, facts, 32 + 3 * P, 8 + P);

FIELD(xh_repair, count, 0, 8);
FIELD(xh_repair, first_place, 8, 8);
FIELD(xh_repair, first_input, 16, 4);
FIELD(xh_repair, reserved, 20, 4);
FIELD(xh_repair, name, 24, P);
FIELD(xh_repair, description, 24 + P, P);

FIELD(xh_trace, size, 0, 4);
FIELD(xh_trace, contents, 4, 4);
FIELD(xh_trace, frequency, 8, 8);
FIELD(xh_trace, first_time, 16, 8);
FIELD(xh_trace, last_time, 24, 8);
FIELD(xh_trace, records, 32, 8);
FIELD(xh_trace, samples, 40, 8);
FIELD(xh_trace, calls, 48, 8);
FIELD(xh_trace, inputs, 56, 8 + P);
FIELD(xh_trace, repairs, 64 + P, 8 + P);

FIELD(xh_thread, size, 0, 4);
FIELD(xh_thread, reserved, 4, 4);
FIELD(xh_thread, process_id, 8, 8);
FIELD(xh_thread, thread_id, 16, 8);
FIELD(xh_thread, name, 24, P);
FIELD(xh_thread, process_name, 24 + P, P);

FIELD(xh_trace_service, size, 0, 4);
FIELD(xh_trace_service, reserved, 4, 4);
FIELD(xh_trace_service, trace, 8, P);
FIELD(xh_trace_service, thread_count, 8 + P, P);
FIELD(xh_trace_service, thread, 8 + 2 * P, P);

CONSTANT(XH_ABI_MAJOR, 1);
CONSTANT(XH_OK, 0);
CONSTANT(XH_DONE, 1);
CONSTANT(XH_REGRESSED, 3);
CONSTANT(XH_FAILED, -1);
CONSTANT(XH_BAD_USAGE, -2);
CONSTANT(XH_NONE, UINT32_MAX);
CONSTANT(XH_ROLE_ANALYSIS, 0);
CONSTANT(XH_ROLE_SOURCE, 1);
CONSTANT(XH_ANALYSE_KEEP_GOING, 0x1);
CONSTANT(XH_ANALYSE_DEDUCE_SIBLING_CALLS, 0x2);
CONSTANT(XH_ERROR, 0);
CONSTANT(XH_WARNING, 1);
CONSTANT(XH_NOTE, 2);
CONSTANT(XH_RECORD_ENTRY, 0);
CONSTANT(XH_RECORD_EXIT, 1);
CONSTANT(XH_RECORD_TAIL_EXIT, 2);
CONSTANT(XH_RECORD_ENTRY_WITH_ARGUMENTS, 3);
CONSTANT(XH_RECORD_CUSTOM_EVENT, 4);
CONSTANT(XH_RECORD_TYPED_EVENT, 5);
CONSTANT(XH_CALL_UNWOUND, 0x01);
CONSTANT(XH_CALL_OPEN, 0x02);
CONSTANT(XH_CALL_CLIPPED, 0x04);
CONSTANT(XH_CALL_NESTED, 0x08);
CONSTANT(XH_CALL_RECURSES, 0x10);
CONSTANT(XH_CALL_LEAF, 0x20);
CONSTANT(XH_CALL_NEGATIVE, 0x40);
CONSTANT(XH_ADDRESS_KERNEL, 0x1);
CONSTANT(XH_ADDRESS_FILE_OFFSET, 0x2);
CONSTANT(XH_BRANCH_MISPREDICTED, 0x1);
CONSTANT(XH_FLAG, 0);
CONSTANT(XH_CHOICE, 1);
CONSTANT(XH_INTEGER, 2);
CONSTANT(XH_NUMBER, 3);
CONSTANT(XH_TIME, 4);
CONSTANT(XH_TEXT, 5);
CONSTANT(XH_PATTERN, 6);
CONSTANT(XH_INPUT_PATH, 7);
CONSTANT(XH_OUTPUT_PATH, 8);
CONSTANT(XH_OPTION_REPEATS, 0x1);
CONSTANT(XH_OPTION_REQUIRED, 0x2);
CONSTANT(XH_OPTION_HIDDEN, 0x4);
CONSTANT(XH_OPTION_MAY_BE_UNSET, 0x8);
CONSTANT(XH_TIME_UNSET, 0);
CONSTANT(XH_TIME_TICKS, 1);
CONSTANT(XH_TIME_NANOSECONDS, 2);
CONSTANT(XH_OUTPUT_TERMINAL, 0x1);
CONSTANT(XH_OUTPUT_COLOUR, 0x2);
CONSTANT(XH_OUTPUT_BROKEN, 0x4);
CONSTANT(XH_OUTPUT_ROOM, 4096);
CONSTANT(XH_WANT_RECORDS, 0x1);
CONSTANT(XH_WANT_CALLS, 0x2);
CONSTANT(XH_WANT_SAMPLES, 0x4);
CONSTANT(XH_WANT_BALANCED, 0x10);
CONSTANT(XH_WANT_TIME_ORDER, 0x20);
CONSTANT(XH_WANT_FIRST_TIME, 0x40);
CONSTANT(XH_WANT_FUNCTION_STATS, 0x100);
CONSTANT(XH_WANT_EDGE_STATS, 0x200);
CONSTANT(XH_WANT_THREAD_STATS, 0x400);
CONSTANT(XH_WANT_SELF_STATS, 0x800);
CONSTANT(XH_WANT_RECURSION_STATS, 0x1000);
CONSTANT(XH_WANT_TREE, 0x2000);
CONSTANT(XH_WANT_THREAD_TREES, 0x4000);
CONSTANT(XH_WANT_RANGES, 0x8000);
CONSTANT(XH_WANT_REPAIRS, 0x10000);
CONSTANT(XH_WANT_SEPARATE_INPUTS, 0x1000000);
CONSTANT(XH_RANGES_ADDRESSES, 0);
CONSTANT(XH_RANGES_RUNS, 1);
CONSTANT(XH_RANGES_BRANCHES, 2);
CONSTANT(XH_RANGES_LOOSE_ENDS, 3);
CONSTANT(XH_RANGES_FUNCTIONS, 4);
CONSTANT(XH_RUN_IS_CUT, 0x100);
CONSTANT(XH_LONGEST_RUN, 0x100000);
CONSTANT(XH_PROBE_NO, 0);
CONSTANT(XH_PROBE_MAYBE, 50);
CONSTANT(XH_PROBE_SURE, 100);
CONSTANT(XH_PROBE_DIRECTORY, 0x1);
CONSTANT(XH_FORMAT_XRAY, 0x1);
CONSTANT(XH_NO_PLACE, UINT64_MAX);
CONSTANT(XH_BATCH_SIZE, 4096);
CONSTANT(XH_FUNCTION_XRAY_ID, 0x1);
CONSTANT(XH_FUNCTION_OFF_CPU, 0x2);
CONSTANT(XH_FUNCTION_RENUMBERED, 0x4);
CONSTANT(XH_MODULE_GIVEN, 0x1);
CONSTANT(XH_MODULE_READABLE, 0x2);
CONSTANT(XH_MODULE_RECORDED, 0x4);
CONSTANT(XH_INPUT_RECORDS, 0x1);
CONSTANT(XH_INPUT_SAMPLES, 0x2);
CONSTANT(XH_INPUT_TREE, 0x4);
CONSTANT(XH_INPUT_DURATIONS, 0x8);
CONSTANT(XH_INPUT_RANGES, 0x10);
CONSTANT(XH_INPUT_SAMPLED, 0x20);
CONSTANT(XH_PLACE_OFFSET, 0);
CONSTANT(XH_PLACE_LINE, 1);
CONSTANT(XH_PLACE_EVENT, 2);
CONSTANT(XH_CALL_PARTIAL, 0x06);
