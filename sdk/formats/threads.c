#include <xhost/formats/threads.h>

enum { MOST_THREADS = 1 << 20 };

uint32_t xh_look_up_thread(xh_thread_table *table, xh_thread_ids ids) {
  uint32_t number = xh_strings_number(&table->keys, &ids, sizeof ids);
  if (number == MOST_THREADS) {
    (void)xh_feed_fail(table->feed, XH_NO_PLACE, "there are over %d threads and lanes",
                       MOST_THREADS);
    return XH_NONE;
  }
  if (number == XH_NONE ||
      (number == table->threads.count &&
       !XH_PUSH(table->threads, (xh_known_thread){.ids = ids, .index = XH_NONE}))) {
    (void)xh_feed_out_of_memory(table->feed);
    return XH_NONE;
  }
  return number;
}

bool xh_thread_is_known(const xh_thread_table *table, xh_thread_ids ids) {
  return xh_strings_find(&table->keys, &ids, sizeof ids) != XH_NONE;
}

bool xh_name_thread(xh_thread_table *table, xh_thread_ids ids, xh_text name) {
  uint32_t text = xh_strings_number(&table->names, name.bytes, name.size);
  if (text == XH_NONE)
    return xh_feed_no_memory(table->feed);
  uint32_t number = xh_thread_number(table, ids);
  if (number != XH_NONE)
    table->threads.items[number].name = table->names.texts.items[text].bytes;
  return number != XH_NONE;
}

static const char *given_name(const xh_thread_table *table, xh_thread_ids ids) {
  uint32_t number = xh_strings_find(&table->keys, &ids, sizeof ids);
  return number == XH_NONE ? NULL : table->threads.items[number].name;
}

const char *xh_name_of_thread(const xh_thread_table *table, xh_thread_ids ids) {
  const char *name = given_name(table, ids);
  return name ? name : given_name(table, (xh_thread_ids){XH_ANY_ID, ids.thread});
}

void xh_publish_thread(xh_thread_table *table, uint32_t number) {
  const xh_feed *feed = table->feed;
  xh_known_thread *thread = &table->threads.items[number];
  thread->index = feed->thread(feed, thread->ids.process, thread->ids.thread);
  const char *name = xh_name_of_thread(table, thread->ids);
  if (name)
    feed->name_thread(feed, thread->index, name);
  name = given_name(table, (xh_thread_ids){thread->ids.process, XH_ANY_ID});
  if (name)
    feed->name_process(feed, thread->ids.process, name);
}

void xh_publish_late_names(xh_thread_table *table) {
  for (uint32_t number = 0; number < table->threads.count; number++)
    if (table->threads.items[number].index != XH_NONE)
      xh_publish_thread(table, number);
}

void xh_thread_table_deinit(xh_thread_table *table) {
  free(table->threads.items);
  xh_strings_deinit(&table->keys);
  xh_strings_deinit(&table->names);
}
