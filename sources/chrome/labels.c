#include "labels.h"

// A process's name is filed as that of a thread with this id, which no file can spell.
#define WHOLE_PROCESS INT64_MIN

// How `uftrace dump` and the uftrace source name the time that a thread was switched out.
static bool is_off_cpu(const char *name) {
  return strcmp(name, "linux:schedule") == 0 || strcmp(name, "linux:schedule (pre-empted)") == 0;
}

static uint32_t add_function(const xh_feed *feed, const char *symbol, uint32_t ordinal) {
  xh_function named = {.size = sizeof named,
                       .flags = is_off_cpu(symbol) ? XH_FUNCTION_OFF_CPU : 0,
                       .ordinal = ordinal,
                       .symbol = *symbol ? symbol : "(unnamed)"};
  return feed->named_function(feed, &named, NULL);
}

bool label_function(labels *table, xh_text name, uint32_t ordinal, uint32_t *function) {
  uint32_t number = xh_strings_number(&table->function_names, name.bytes, name.size);
  if (number == XH_NONE)
    return xh_feed_no_memory(table->feed);
  name = table->function_names.texts.items[number];
  uint64_t key = xh_pair_key(ordinal, number);
  *function = xh_map_find(&table->functions, key);
  if (*function == XH_NONE) {
    *function = add_function(table->feed, name.bytes, ordinal);
    if (!xh_map_put(&table->functions, key, *function))
      return xh_feed_no_memory(table->feed);
  }
  if (ordinal == 0)
    *recent_slot(table, name) = (recent_function){name, *function};
  return *function;
}

static thread_label *add_thread(labels *table, thread_ids ids) {
  table->last_thread = NULL;
  uint32_t number = xh_strings_number(&table->thread_keys, &ids, sizeof ids);
  if (number == XH_NONE || (number == table->threads.count &&
                            !XH_PUSH(table->threads, (thread_label){.index = XH_NONE}))) {
    (void)xh_feed_no_memory(table->feed);
    return NULL;
  }
  return &table->threads.items[number];
}

bool label_thread(labels *table, thread_ids ids, uint32_t *thread) {
  if (!table->last_thread || memcmp(&ids, &table->last_ids, sizeof ids) != 0) {
    thread_label *label = add_thread(table, ids);
    if (!label)
      return false;
    if (label->index == XH_NONE)
      label->index = table->feed->thread(table->feed, ids.process, ids.thread);
    table->last_ids = ids;
    table->last_thread = label;
  }
  *thread = table->last_thread->index;
  return true;
}

bool label_id(labels *table, xh_text text, int64_t *id) {
  // Negative, so as not to meet a real id, and exact in the doubles of JSON readers.
  *id = -2 - (int64_t)(xh_hash_bytes(text.bytes, text.size) >> 16);
  uint32_t number = xh_strings_number(&table->texts, text.bytes, text.size);
  return (number != XH_NONE && xh_map_put(&table->texts_by_id, (uint64_t)*id, number)) ||
         xh_feed_no_memory(table->feed);
}

bool labels_name_thread(labels *table, thread_ids ids, xh_text name) {
  uint32_t number = xh_strings_number(&table->texts, name.bytes, name.size);
  if (number == XH_NONE)
    return xh_feed_no_memory(table->feed);
  thread_label *label = add_thread(table, ids);
  if (label)
    label->name = table->texts.texts.items[number].bytes;
  return label;
}

bool labels_name_process(labels *table, int64_t process, xh_text name) {
  return labels_name_thread(table, (thread_ids){process, WHOLE_PROCESS}, name);
}

static const char *given_name(const labels *table, thread_ids ids) {
  uint32_t number = xh_strings_find(&table->thread_keys, &ids, sizeof ids);
  return number == XH_NONE ? NULL : table->threads.items[number].name;
}

static const char *spelling(const labels *table, int64_t id) {
  uint32_t number = xh_map_find(&table->texts_by_id, (uint64_t)id);
  return number == XH_NONE ? NULL : table->texts.texts.items[number].bytes;
}

static void publish(const labels *table, thread_ids ids, thread_label label) {
  const xh_feed *feed = table->feed;
  // uftrace names a thread in an event whose pid is really the tid.
  const char *name =
      label.name ? label.name : given_name(table, (thread_ids){ids.thread, ids.thread});
  if (name || (name = spelling(table, ids.thread)))
    feed->name_thread(feed, label.index, name);
  name = given_name(table, (thread_ids){ids.process, WHOLE_PROCESS});
  if (name || (name = spelling(table, ids.process)))
    feed->name_process(feed, ids.process, name);
}

void labels_publish(const labels *table) {
  for (size_t i = 0; i < table->threads.count; i++) {
    thread_ids ids;
    memcpy(&ids, table->thread_keys.texts.items[i].bytes, sizeof ids);
    if (table->threads.items[i].index != XH_NONE)
      publish(table, ids, table->threads.items[i]);
  }
}

void labels_deinit(labels *table) {
  xh_strings_deinit(&table->function_names);
  xh_map_deinit(&table->functions);
  xh_strings_deinit(&table->thread_keys);
  free(table->threads.items);
  xh_strings_deinit(&table->texts);
  xh_map_deinit(&table->texts_by_id);
}
