#include "results/groups.h"

#include "base/limits.h"
#include "base/message.h"

#include <xhost/kit/inputs.h>
#include <xhost/kit/names.h>
#include <xhost/kit/values.h>
#include <xhost/views/titles.h>

enum { LONGEST_VALUE = 1 << 15 }; // bytes in a name; MAX_KEYS of them stay below a name's limit

static bool has_key(const key_list *keys, const struct key *key) {
  for (size_t i = 0; i < keys->count; i++)
    if (keys->items[i].kind == key->kind &&
        (!key->argument || strcmp(keys->items[i].argument, key->argument) == 0))
      return true;
  return false;
}

static bool add_key(group_table *groups, xh_text text, failure *error) {
  struct key key;
  if (!key_parse(groups->reader, "by", text, &key, error))
    return false;
  if (groups->outer.count + groups->inner.count == MAX_KEYS)
    return fail_usage(error, "--by takes at most %d keys", MAX_KEYS);
  key_list *keys = key_is_outer(&key) ? &groups->outer : &groups->inner;
  groups->kinds |= 1u << key.kind;
  return has_key(keys, &key) || XH_PUSH(*keys, key) || fail_memory(error);
}

bool groups_set_keys(group_table *groups, xh_array lists, failure *error) {
  XH_EACH (xh_string, list, lists)
    for (const char *at = *list; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL)
      if (!add_key(groups, (xh_text){at, strcspn(at, ",")}, error))
        return false;
  return lists.count || add_key(groups, (xh_text){"function", strlen("function")}, error);
}

// Takes over `name`. A frame of one function has that function's place.
static uint32_t make_frame(group_table *groups, xh_buffer *name, uint32_t base, failure *error) {
  struct symbols *symbols = groups->reader->symbols;
  xh_function facts = *symbols_function(symbols, base);
  facts.flags &= XH_FUNCTION_OFF_CPU | XH_FUNCTION_NO_ADDRESS;
  facts.flags |= XH_FUNCTION_GROUP;
  facts.symbol = xh_buffer_text(name).bytes;
  facts.base = base;
  uint32_t frame = !(name->output.flags & XH_OUTPUT_BROKEN) || fail_memory(error)
                       ? symbols_named_function(symbols, &facts, NULL, error)
                       : 0;
  xh_buffer_deinit(name);
  return frame;
}

static uint32_t known_frame(const group_table *groups, const void *identity, size_t size) {
  uint32_t number = xh_strings_find(&groups->identities, identity, size);
  return number == XH_NONE ? 0 : groups->frames.items[number];
}

static uint32_t remember(group_table *groups, const void *identity, size_t size, uint32_t frame,
                         failure *error) {
  bool is_kept = frame && ((XH_PUSH(groups->frames, frame) &&
                            xh_strings_number(&groups->identities, identity, size) != XH_NONE) ||
                           fail_memory(error));
  return is_kept ? frame : 0;
}

static uint32_t make_outer_frame(group_table *groups, struct key *key, const stack_owner *owner,
                                 failure *error) {
  key_value value;
  xh_buffer name;
  xh_buffer_init(&value.text);
  xh_output *out = xh_buffer_init(&name);
  if (!key_read(groups->reader, key, &(struct site){.owner = owner}, &value))
    xh_printf(out, "[unknown %s]", key->name);
  else if (key->kind == XH_KEY_INPUT || key->kind == XH_KEY_COMMAND)
    xh_printf(out, "%.*s", LONGEST_VALUE, value.spellings[0]);
  else
    xh_printf(out, "%s %s",
              key->kind == XH_KEY_CPU      ? "cpu"
              : key->kind == XH_KEY_THREAD ? "thread"
                                           : "process",
              value.spellings[key->kind == XH_KEY_THREAD ? 2 : 0]);
  xh_buffer_deinit(&value.text);
  uint32_t frame = make_frame(groups, &name, 0, error);
  bool is_late = frame && (key->kind == XH_KEY_THREAD || key->kind == XH_KEY_PROCESS);
  return !is_late || XH_PUSH(groups->late_names, (late_name){frame, owner->thread, key->kind}) ||
                 fail_memory(error)
             ? frame
             : 0;
}

uint32_t groups_outer_frame(group_table *groups, struct key *key, const stack_owner *owner,
                            failure *error) {
  uint64_t identity[2] = {key->kind, key->kind == XH_KEY_INPUT ? owner->input
                                     : key->kind == XH_KEY_CPU ? owner->cpu
                                                               : owner->thread};
  if (key->kind == XH_KEY_COMMAND)
    identity[1] = (uintptr_t)key_command(groups->reader, owner);
  uint32_t frame = known_frame(groups, identity, sizeof identity);
  return frame ? frame
               : remember(groups, identity, sizeof identity,
                          make_outer_frame(groups, key, owner, error), error);
}

// Writes what the keys but `function` say. Code without a file or line is named by its module.
static void put_parts(group_table *groups, const struct site *site, bool has_overflowed,
                      xh_output *out) {
  key_value value;
  xh_buffer_init(&value.text);
  const char *separator = "";
  for (size_t i = 0; i < groups->inner.count; i++) {
    struct key *key = &groups->inner.items[i];
    if (key->kind == XH_KEY_FUNCTION || !key_read(groups->reader, key, site, &value))
      continue;
    xh_put(out, separator);
    separator = ", ";
    if (key->kind == XH_KEY_ARGUMENT)
      xh_printf(out, "%.200s=", key->position == XH_NONE ? key->argument : key->name);
    xh_put_truncated(out, xh_put,
                     key->kind == XH_KEY_ARGUMENT && has_overflowed ? "(other values)"
                                                                    : value.spellings[0],
                     LONGEST_VALUE);
  }
  xh_buffer_deinit(&value.text);
  bool needs_name = !groups_have_key(groups, XH_KEY_FUNCTION) &&
                    groups->kinds & (1u << XH_KEY_MODULE | 1u << XH_KEY_FILE | 1u << XH_KEY_LINE);
  if (*separator || !needs_name)
    return;
  const char *module = key_module_name(groups->reader, site);
  xh_printf(out, module && *module == '[' ? "%s" : "[%s]", module ? module : "unknown");
}

static uint32_t make_inner_frame(group_table *groups, const struct site *site, bool has_overflowed,
                                 failure *error) {
  uint32_t base = groups_have_key(groups, XH_KEY_FUNCTION) ? site->frame.function : 0;
  xh_buffer parts, name;
  put_parts(groups, site, has_overflowed, xh_buffer_init(&parts));
  xh_text text = xh_buffer_text(&parts);
  uint32_t frame = base ? base : XH_NONE;
  if (parts.output.flags & XH_OUTPUT_BROKEN) {
    frame = fail_memory(error);
  } else if (text.size) {
    xh_output *out = xh_buffer_init(&name);
    xh_put_truncated(out, xh_put, symbols_name(groups->reader->symbols, base), MAX_NAME_BYTES / 4);
    xh_printf(out, base ? " [%s]" : "%s", text.bytes);
    frame = make_frame(groups, &name, base, error);
  }
  xh_buffer_deinit(&parts);
  return frame;
}

// All that a frame's name can follow from. Returns whether an argument is part of that.
static bool put_identity(group_table *groups, const struct site *site, bool has_overflowed,
                         xh_output *out) {
  const xh_frame *frame = &site->frame;
  bool has_line = groups->kinds & (1u << XH_KEY_FILE | 1u << XH_KEY_LINE);
  bool has_place = has_line || groups_have_key(groups, XH_KEY_MODULE);
  const uint64_t place[] = {
      xh_pair_key(has_place || groups_have_key(groups, XH_KEY_FUNCTION) ? frame->function : 0,
                  has_place ? frame->module : 0),
      xh_pair_key(has_place && frame->address, has_line ? frame->line : 0),
      has_line ? (uintptr_t)frame->file : 0};
  xh_put_bytes(out, place, sizeof place);
  bool has_value = false;
  for (size_t i = 0; i < groups->inner.count; i++) {
    struct key *key = &groups->inner.items[i];
    const xh_value *value = key->argument ? key_argument(groups->reader, key, site->values) : NULL;
    if (!value)
      continue;
    has_value = true;
    xh_put_char(out, (char)(has_overflowed ? MAX_KEYS + i : i));
    xh_label room;
    const char *text = has_overflowed ? "" : xh_value_text(value, &room);
    xh_put_bytes(out, text, strlen(text) + 1);
  }
  return has_value;
}

// In place of a frame that would be one too many.
#define TOO_MANY (XH_NONE - 1)

static uint32_t find_inner_frame(group_table *groups, const struct site *site, bool has_overflowed,
                                 failure *error) {
  xh_buffer buffer;
  bool has_value = put_identity(groups, site, has_overflowed, xh_buffer_init(&buffer));
  xh_text identity = xh_buffer_text(&buffer);
  uint32_t frame = known_frame(groups, identity.bytes, identity.size);
  if (buffer.output.flags & XH_OUTPUT_BROKEN)
    frame = fail_memory(error);
  else if (!frame && has_value && !has_overflowed && groups->valued_count++ >= MAX_GROUPS)
    frame = TOO_MANY;
  else if (!frame)
    frame = remember(groups, identity.bytes, identity.size,
                     make_inner_frame(groups, site, has_overflowed, error), error);
  xh_buffer_deinit(&buffer);
  return frame;
}

uint32_t groups_inner_frame(group_table *groups, const struct site *site, failure *error) {
  if (groups->inner.count == 0)
    return XH_NONE;
  if (groups->inner.count == 1 && groups_have_key(groups, XH_KEY_FUNCTION))
    return site->frame.function;
  uint32_t frame = find_inner_frame(groups, site, false, error);
  return frame == TOO_MANY ? find_inner_frame(groups, site, true, error) : frame;
}

uint32_t groups_nameless_frame(group_table *groups, failure *error) {
  uint32_t frame = known_frame(groups, "", 0);
  if (frame)
    return frame;
  xh_buffer name;
  xh_printf(xh_buffer_init(&name), "[no %.200s]", groups->inner.items[0].name);
  return remember(groups, "", 0, make_frame(groups, &name, 0, error), error);
}

static bool give_late_name(group_table *groups, late_name late, bool ids_repeat) {
  const xh_thread *thread = threads_get(groups->reader->threads, late.thread);
  xh_buffer name;
  xh_output *out = xh_buffer_init(&name);
  if (late.kind == XH_KEY_THREAD)
    xh_put_thread_title(out, thread, ids_repeat);
  else
    xh_put_process_title(out, thread);
  bool is_named = symbols_rename(groups->reader->symbols, late.frame, xh_buffer_text(&name).bytes);
  xh_buffer_deinit(&name);
  return is_named;
}

bool groups_finish(group_table *groups, failure *error) {
  bool ids_repeat = groups->late_names.count && threads_share_ids(groups->reader->threads);
  for (size_t i = 0; i < groups->late_names.count; i++)
    if (!give_late_name(groups, groups->late_names.items[i], ids_repeat))
      return fail_memory(error);
  if (groups->valued_count > MAX_GROUPS)
    message(XH_WARNING,
            "--by met over %s distinct values; the later ones count as '(other values)'",
            xh_count_label(MAX_GROUPS).text);
  return true;
}

void groups_deinit(group_table *groups) {
  free(groups->outer.items);
  free(groups->inner.items);
  free(groups->frames.items);
  free(groups->late_names.items);
  xh_strings_deinit(&groups->identities);
}
