/* What was added to the ABI after 1.0, in the manner of layout.c. */
#include "layout.c" // NOLINT(bugprone-suspicious-include)

FIELD(xh_value, whole, 0, 8);
FIELD(xh_value, real, 8, 8);
FIELD(xh_value, type, 16, 4);
FIELD(xh_value, flags, 20, 4);
FIELD(xh_value, name, 24, P);
FIELD(xh_value, text, 24 + P, P);

FIELD(xh_detail, values, 16 + 2 * P, 8 + P);

FIELD(xh_frame, address, 0, 8);
FIELD(xh_frame, function, 8, 4);
FIELD(xh_frame, module, 12, 4);
FIELD(xh_frame, flags, 16, 4);
FIELD(xh_frame, line, 20, 4);
FIELD(xh_frame, file, 24, P);
FIELD(xh_frame, reserved, 24 + P, P);

FIELD(xh_weight, amount, 0, 8);
FIELD(xh_weight, metric, 8, 4);
FIELD(xh_weight, reserved, 12, 4);

FIELD(xh_sample, count, 56 + 2 * P, 8);
FIELD(xh_sample, weight, 64 + 2 * P, 8);
FIELD(xh_sample, cpu, 72 + 2 * P, 4);
FIELD(xh_sample, traits, 76 + 2 * P, 4);
FIELD(xh_sample, weights, 80 + 2 * P, 8 + P);
FIELD(xh_sample, values, 88 + 3 * P, 8 + P);
FIELD(xh_sample, frames, 96 + 4 * P, 8 + P);
FIELD(xh_sample, command, 104 + 5 * P, P);

FIELD(xh_batch, call_values, 24 + 3 * P, 8 + P);

FIELD(xh_subscription, levels, 12, 4);

FIELD(xh_analysis_request, choices, 24 + 2 * P, 8 + P);
FIELD(xh_analysis_request, on_calls, 32 + 3 * P, P);
FIELD(xh_analysis_request, on_samples, 32 + 4 * P, P);
FIELD(xh_analysis_request, state, 32 + 5 * P, P);
FIELD(xh_analysis_request, error, 32 + 6 * P, P);
FIELD(xh_analysis_request, error_size, 32 + 7 * P, 4);
FIELD(xh_analysis_request, reserved, 36 + 7 * P, 4);

FIELD(xh_notice, level, 0, 4);
FIELD(xh_notice, reserved, 4, 4);
FIELD(xh_notice, text, 8, P);

FIELD(xh_diagnostics_service, notices, 8 + P, P);

FIELD(xh_output_service, note_file, 8 + 2 * P, P);

FIELD(xh_metric, size, 0, 4);
FIELD(xh_metric, flags, 4, 4);
FIELD(xh_metric, name, 8, P);
FIELD(xh_metric, unit, 8 + P, P);
FIELD(xh_metric, aliases, 8 + 2 * P, P);

FIELD(xh_input, traits, 40 + 4 * P, 4);
FIELD(xh_input, reserved_number, 44 + 4 * P, 4);
FIELD(xh_input, metrics, 48 + 4 * P, 8 + P);
FIELD(xh_input, reserved_pointer, 56 + 5 * P, P);

FIELD(xh_trace, choices, 72 + 2 * P, 8 + P);
FIELD(xh_trace, reserved_pointer, 80 + 3 * P, P);

FIELD(xh_stats, partial_self, 128 + 2 * P, 8);
FIELD(xh_stats, partial_outermost, 136 + 2 * P, 8);

FIELD(xh_node, unwound_count, 144, 8);

FIELD(xh_weights_service, size, 0, 4);
FIELD(xh_weights_service, reserved, 4, 4);
FIELD(xh_weights_service, metrics, 8, P);
FIELD(xh_weights_service, stats, 8 + P, P);
FIELD(xh_weights_service, tree, 8 + 2 * P, P);

FIELD(xh_function, base, 40 + 2 * P, 4);
FIELD(xh_function, reserved, 44 + 2 * P, 4);

FIELD(xh_module, name, 8 + 2 * P, P);
FIELD(xh_module, reserved, 8 + 3 * P, P);

FIELD(xh_symbols_service, section, 8 + 12 * P, P);
FIELD(xh_symbols_service, module_file, 8 + 13 * P, P);
FIELD(xh_symbols_service, why_no_lines, 8 + 14 * P, P);

FIELD(xh_review, size, 0, 4);
FIELD(xh_review, is_empty, 4, 4);
FIELD(xh_review, frequency, 8, 8);
FIELD(xh_review, first_records, 16, 8 + P);
FIELD(xh_review, first_calls, 24 + P, 8 + P);
FIELD(xh_review, exitless_calls, 32 + 2 * P, 8 + P);
FIELD(xh_review, reserved, 40 + 3 * P, P);

FIELD(xh_feed, wanted, 8 + 26 * P, 4);
FIELD(xh_feed, wanted_results, 12 + 26 * P, 4);
FIELD(xh_feed, worker, 16 + 26 * P, P);
FIELD(xh_feed, add_metric, 16 + 27 * P, P);
FIELD(xh_feed, lead_metric, 16 + 28 * P, P);
FIELD(xh_feed, wants_metric, 16 + 29 * P, P);
FIELD(xh_feed, add_weighed_tree, 16 + 30 * P, P);
FIELD(xh_feed, keep_text, 16 + 31 * P, P);
FIELD(xh_feed, note_file, 16 + 32 * P, P);
FIELD(xh_feed, module_file, 16 + 33 * P, P);
FIELD(xh_feed, find_symbol, 16 + 34 * P, P);
FIELD(xh_feed, listed_module, 16 + 35 * P, P);
FIELD(xh_feed, read_some, 16 + 36 * P, P);
FIELD(xh_feed, take_turn, 16 + 37 * P, P);
FIELD(xh_feed, end_turn, 16 + 38 * P, P);

FIELD(xh_source, options, 16 + 6 * P, 8 + P);
FIELD(xh_source, worker_size, 24 + 7 * P, 4);
FIELD(xh_source, reserved, 28 + 7 * P, 4);
FIELD(xh_source, decode, 32 + 7 * P, P);
FIELD(xh_source, close_worker, 32 + 8 * P, P);
FIELD(xh_source, review, 32 + 9 * P, P);

CONSTANT(XH_CALL_TAIL_EXIT, 0x80);
CONSTANT(XH_VALUE_UNSIGNED, 0);
CONSTANT(XH_VALUE_SIGNED, 1);
CONSTANT(XH_VALUE_ADDRESS, 2);
CONSTANT(XH_VALUE_FLAG, 3);
CONSTANT(XH_VALUE_REAL, 4);
CONSTANT(XH_VALUE_TEXT, 5);
CONSTANT(XH_VALUE_JSON, 6);
CONSTANT(XH_VALUE_AT_EXIT, 0x1);
CONSTANT(XH_FRAME_INLINED, 0x100);
CONSTANT(XH_SAMPLE_HAS_CPU, 0x1);
CONSTANT(XH_SAMPLE_UNFINISHED, 0x2);
CONSTANT(XH_SAMPLE_SOME_BRANCHES, 0x4);
CONSTANT(XH_OPTION_BINARY, 0x10);
CONSTANT(XH_OPTION_INPUTS, 0x20);
CONSTANT(XH_WANT_VALUES, 0x80);
CONSTANT(XH_WANT_FRAMES, 0x20000);
CONSTANT(XH_WANT_LIVE, 0x80000);
CONSTANT(XH_WANT_ALL_METRICS, 0x40000);
CONSTANT(XH_PROBE_SEEKABLE, 0x2);
CONSTANT(XH_FEED_VALUES, 0x1);
CONSTANT(XH_FEED_CALLERS, 0x2);
CONSTANT(XH_FEED_SPARE_CORE, 0x4);
CONSTANT(XH_FEED_EARLY_NAMES, 0x8);
CONSTANT(XH_FEED_INLINED, 0x10);
CONSTANT(XH_FUNCTION_GROUP, 0x8);
CONSTANT(XH_FUNCTION_NO_ADDRESS, 0x10);
CONSTANT(XH_FUNCTION_IN_SEVERAL_MODULES, 0x20);
CONSTANT(XH_FILE_CODE, 0);
CONSTANT(XH_FILE_DEBUG, 1);
CONSTANT(XH_METRIC_OF_PERIODS, 0x1);
CONSTANT(XH_METRIC_UNIFORM, 0x2);
CONSTANT(XH_METRIC_SAMPLES, 0x4);
CONSTANT(XH_METRIC_COUNTED, 0x8);
CONSTANT(XH_FORMAT_CPUS, 0x2);
CONSTANT(XH_FORMAT_LABELS, 0x4);
CONSTANT(XH_FORMAT_NAMED_FRAMES, 0x8);
CONSTANT(XH_FORMAT_NO_TIMES, 0x10);
CONSTANT(XH_FORMAT_SHORT_OBJECT_IDS, 0x20);
CONSTANT(XH_FORMAT_PIPE, 0x40);
CONSTANT(XH_FORMAT_COMPRESSED, 0x80);
CONSTANT(XH_FORMAT_SIDE_BY_SIDE, 0x100);

FIELD(xh_plugin, topic, 40 + 12 * P, 4);
FIELD(xh_plugin, reserved_number, 44 + 12 * P, 4);
CONSTANT(XH_TOPIC_START, 1);
CONSTANT(XH_TOPIC_COST, 2);
CONSTANT(XH_TOPIC_CALLS, 3);
CONSTANT(XH_TOPIC_CHANGE, 4);
CONSTANT(XH_TOPIC_OPTIMISE, 5);
CONSTANT(XH_TOPIC_FILES, 6);
