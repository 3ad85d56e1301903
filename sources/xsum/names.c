// The tables that say how a summary was made, and what its figures refer to.
#include "loader.h"

#include <stdio.h>

static void load_origin(loader *self) {
  static const char *const openings[] = {[XH_SUMMARY_MADE_WITH] = "it holds results made with",
                                         [XH_SUMMARY_WARNED] = "a run that made it warned:"};
  uint32_t kind = take_kind(self, xh_summary_origin_kinds, XH_SUMMARY_ORIGIN_KINDS);
  const char *text = take_text(self->from);
  if (++self->origin_counts[kind] > XH_SUMMARY_MOST_ORIGINS)
    database_fault(self->from, "there are too many of its kind");
  if (self->from->has_failed)
    return;
  char key[32];
  snprintf(key, sizeof key, "%s-%u", xh_summary_origin_kinds[kind].name, self->origin_counts[kind]);
  self->feed->fact(self->feed, key, text);
  xh_feed_report(self->feed, XH_NOTE, XH_NO_PLACE, "%s %s", openings[kind], text);
}

static void load_repair(loader *self) {
  const char *name = take_text(self->from);
  const char *description = take_text(self->from);
  self->feed->repair(self->feed, name, description, take_number(self->from), XH_NO_PLACE);
}

static void load_module(loader *self) {
  uint64_t id = take_number(self->from);
  const char *path = take_text(self->from);
  const char *build_id = take_optional_text(self->from);
  remember(self, &self->modules, id, self->feed->module(self->feed, path, build_id));
}

static void load_thread(loader *self) {
  const xh_feed *feed = self->feed;
  uint64_t id = take_number(self->from);
  int64_t process_id = (int64_t)take_number(self->from);
  uint32_t thread = feed->thread(feed, process_id, (int64_t)take_number(self->from));
  const char *name = take_optional_text(self->from);
  const char *process_name = take_optional_text(self->from);
  if (name)
    feed->name_thread(feed, thread, name);
  if (process_name)
    feed->name_process(feed, process_id, process_name);
  remember(self, &self->threads, id, thread);
}

static void load_function(loader *self) {
  database *from = self->from;
  xh_function function = {.size = sizeof function};
  xh_source_line line = {.size = sizeof line};
  uint64_t id = take_number(from);
  take_text(from); // the name follows from the rest
  function.symbol = take_optional_text(from);
  function.ordinal = (uint32_t)take_number(from);
  function.flags = column_is_null(from) ? 0 : XH_FUNCTION_XRAY_ID;
  function.id = (int32_t)take_optional_number(from);
  function.flags |= take_number(from) ? XH_FUNCTION_OFF_CPU : 0;
  function.module = take_optional_reference(self, &self->modules, 0);
  function.address = take_number(from);
  function.code_size = take_number(from);
  line.file = take_optional_text(from);
  line.line = (uint32_t)take_optional_number(from);
  line.column = (uint32_t)take_optional_number(from);
  if (from->version > 1) {
    function.flags |= take_flags(from, xh_summary_function_flags, XH_SUMMARY_FUNCTION_FLAGS);
    function.base = take_optional_reference(self, &self->functions, 0);
  }
  bool is_group = function.flags & XH_FUNCTION_GROUP;
  if (is_group ? !function.symbol || function.flags & XH_FUNCTION_XRAY_ID : function.base)
    database_fault(from, "it is neither a function nor a group");
  if (from->has_failed)
    return;
  const xh_feed *feed = self->feed;
  remember(self, &self->functions, id,
           function.symbol || function.flags & XH_FUNCTION_XRAY_ID
               ? feed->named_function(feed, &function, &line)
               : feed->function_at(feed, function.module, function.address));
}

void load_names(loader *self) {
  if (self->from->version > 1)
    load_table(self, "origins", load_origin);
  load_table(self, "repairs", load_repair);
  load_table(self, "modules", load_module);
  load_table(self, "threads", load_thread);
  if (self->feed->wanted_results)
    load_table(self, "functions", load_function);
}
