#include "graph.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

// Reports the library's error by its first cause, which is the most specific. Always false.
static bool fail(const message_graph *messages, const char *action, const char *subject) {
  const bt_error *error = bt_current_thread_take_error();
  bool has_cause = error && bt_error_get_cause_count(error);
  const char *cause = has_cause
                          ? bt_error_cause_get_message(bt_error_borrow_cause_by_index(error, 0))
                          : "no cause given";
  xh_feed_report(messages->feed, XH_ERROR, XH_NO_PLACE, "cannot %s%s; libbabeltrace2 says: %.*s",
                 action, subject, (int)strcspn(cause, "\n"), cause);
  if (error)
    bt_error_release(error);
  return false;
}

static bool find_plugin(const message_graph *messages, const char *name, const bt_plugin **plugin) {
  if (bt_plugin_find(name, BT_TRUE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, plugin) ==
      BT_PLUGIN_FIND_STATUS_OK)
    return true;
  bt_current_thread_clear_error();
  return xh_feed_refuse(messages->feed, XH_NO_PLACE,
                        "libbabeltrace2 lacks its plugin `%s`; install babeltrace2", name);
}

static const bt_component_class_source *reader_class(const message_graph *messages) {
  return bt_plugin_borrow_source_component_class_by_name_const(messages->readers, "fs");
}

static bt_graph_simple_sink_component_consume_func_status consume(bt_message_iterator *iterator,
                                                                  void *context) {
  const message_graph *messages = context;
  bt_message_array_const batch;
  uint64_t count;
  bt_message_iterator_next_status status = bt_message_iterator_next(iterator, &batch, &count);
  if (status == BT_MESSAGE_ITERATOR_NEXT_STATUS_END)
    return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_END;
  bool is_taken = status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK;
  for (uint64_t i = 0; status == BT_MESSAGE_ITERATOR_NEXT_STATUS_OK && i < count; i++) {
    is_taken = is_taken && messages->take(messages->context, batch[i]);
    bt_message_put_ref(batch[i]);
  }
  return is_taken ? BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK
                  : BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_ERROR;
}

static bool create_graph(message_graph *messages) {
  bt_logging_set_global_level(BT_LOGGING_LEVEL_NONE);
  if (!find_plugin(messages, "ctf", &messages->readers) ||
      !find_plugin(messages, "utils", &messages->utilities))
    return false;
  const bt_component_class_filter *muxer_class =
      bt_plugin_borrow_filter_component_class_by_name_const(messages->utilities, "muxer");
  messages->graph = bt_graph_create(messages->protocol);
  return (messages->graph && muxer_class && reader_class(messages) &&
          bt_graph_add_filter_component(messages->graph, muxer_class, "muxer", NULL,
                                        BT_LOGGING_LEVEL_NONE,
                                        &messages->muxer) == BT_GRAPH_ADD_COMPONENT_STATUS_OK) ||
         fail(messages, "start reading", "");
}

static bool add_sink(message_graph *messages) {
  const bt_component_sink *sink;
  return (bt_graph_add_simple_sink_component(messages->graph, "sink", NULL, consume, NULL, messages,
                                             &sink) == BT_GRAPH_ADD_COMPONENT_STATUS_OK &&
          bt_graph_connect_ports(
              messages->graph,
              bt_component_filter_borrow_output_port_by_index_const(messages->muxer, 0),
              bt_component_sink_borrow_input_port_by_index_const(sink, 0),
              NULL) == BT_GRAPH_CONNECT_PORTS_STATUS_OK) ||
         fail(messages, "start reading", "");
}

// The muxer grows a new port each time one is taken.
static bool connect_streams(message_graph *messages, const bt_component_source *reader) {
  for (uint64_t i = 0; i < bt_component_source_get_output_port_count(reader); i++)
    if (bt_graph_connect_ports(messages->graph,
                               bt_component_source_borrow_output_port_by_index_const(reader, i),
                               bt_component_filter_borrow_input_port_by_index_const(
                                   messages->muxer, messages->stream_count++),
                               NULL) != BT_GRAPH_CONNECT_PORTS_STATUS_OK)
      return false;
  return true;
}

// The folders are parts of one trace.
static bool add_reader(message_graph *messages, const bt_value *folders, const char *name) {
  bt_value *parameters = bt_value_map_create();
  const bt_component_source *reader;
  bool is_added = parameters &&
                  bt_value_map_insert_entry(parameters, "inputs", (bt_value *)folders) ==
                      BT_VALUE_MAP_INSERT_ENTRY_STATUS_OK &&
                  bt_graph_add_source_component(messages->graph, reader_class(messages), name,
                                                parameters, BT_LOGGING_LEVEL_NONE,
                                                &reader) == BT_GRAPH_ADD_COMPONENT_STATUS_OK &&
                  connect_streams(messages, reader);
  if (!is_added)
    fail(messages, "read the streams", "");
  bt_value_put_ref(parameters);
  return is_added;
}

static bt_value_map_foreach_entry_const_func_status
add_group(const char *name, const bt_value *folders, void *context) {
  return add_reader(context, folders, name)
             ? BT_VALUE_MAP_FOREACH_ENTRY_CONST_FUNC_STATUS_OK
             : BT_VALUE_MAP_FOREACH_ENTRY_CONST_FUNC_STATUS_INTERRUPT;
}

// A map whose "text" is the trace's metadata, or NULL. The caller releases it.
static const bt_value *query_metadata(const message_graph *messages, const char *trace) {
  bt_value *parameters = bt_value_map_create();
  bt_query_executor *query = NULL;
  const bt_value *answer = NULL;
  if (!parameters ||
      bt_value_map_insert_string_entry(parameters, "path", trace) !=
          BT_VALUE_MAP_INSERT_ENTRY_STATUS_OK ||
      !(query = bt_query_executor_create(
            bt_component_class_source_as_component_class_const(reader_class(messages)),
            "metadata-info", parameters)) ||
      bt_query_executor_query(query, &answer) != BT_QUERY_EXECUTOR_QUERY_STATUS_OK)
    fail(messages, "read the metadata in ", trace);
  bt_query_executor_put_ref(query);
  bt_value_put_ref(parameters);
  return answer;
}

// The chunks of a rotated session have one UUID, and their streams go on from one to the next.
static bool add_to_group(bt_value *groups, const char *metadata, const char *folder) {
  char uuid[48];
  const char *statement = strstr(metadata, "uuid = \"");
  snprintf(uuid, sizeof uuid, "%.45s", statement ? statement : "");
  const char *key = statement ? uuid : folder;
  bt_value *group = bt_value_map_borrow_entry_value(groups, key);
  return (group || bt_value_map_insert_empty_array_entry(groups, key, &group) ==
                       BT_VALUE_MAP_INSERT_ENTRY_STATUS_OK) &&
         bt_value_array_append_string_element(group, folder) ==
             BT_VALUE_ARRAY_APPEND_ELEMENT_STATUS_OK;
}

static bool add_trace(message_graph *messages, bt_value *groups, const char *trace) {
  const bt_value *answer = query_metadata(messages, trace);
  if (!answer)
    return false;
  const char *metadata = bt_value_string_get(bt_value_map_borrow_entry_value_const(answer, "text"));
  bool is_added = true;
  if (strstr(metadata, "lttng_ust_cyg_profile")) {
    const char *folder = salvage_trace(&messages->salvaged, messages->feed, trace, metadata);
    is_added = folder && (add_to_group(groups, metadata, folder) || fail(messages, "add ", trace));
  }
  bt_value_put_ref(answer);
  return is_added;
}

// The library keeps a file open for each stream, and there is one for each CPU of each process.
static void allow_more_open_files(void) {
  struct rlimit files;
  if (getrlimit(RLIMIT_NOFILE, &files) == 0)
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

bool graph_open(message_graph *messages, const path_list *traces) {
  allow_more_open_files();
  if (!create_graph(messages))
    return false;
  bt_value *groups = bt_value_map_create();
  bool is_open = groups || fail(messages, "start reading", "");
  for (size_t i = 0; is_open && i < traces->count; i++)
    is_open = add_trace(messages, groups, traces->items[i]);
  is_open = is_open && bt_value_map_foreach_entry_const(groups, add_group, messages) ==
                           BT_VALUE_MAP_FOREACH_ENTRY_CONST_STATUS_OK;
  bt_value_put_ref(groups);
  return is_open && add_sink(messages);
}

// The reader may meet damage and still report success, and the next call would then abort.
static bool has_pending_error(void) {
  const bt_error *error = bt_current_thread_take_error();
  if (error)
    bt_current_thread_move_error(error);
  return error != NULL;
}

int32_t graph_advance(message_graph *messages) {
  bt_graph_run_once_status status = bt_graph_run_once(messages->graph);
  if ((status == BT_GRAPH_RUN_ONCE_STATUS_OK || status == BT_GRAPH_RUN_ONCE_STATUS_END) &&
      !has_pending_error())
    return status == BT_GRAPH_RUN_ONCE_STATUS_OK ? XH_OK : XH_DONE;
  fail(messages, "decode a stream", "");
  return XH_FAILED;
}

void graph_deinit(message_graph *messages) {
  bt_graph_put_ref(messages->graph);
  bt_plugin_put_ref(messages->readers);
  bt_plugin_put_ref(messages->utilities);
  salvage_deinit(&messages->salvaged);
}
