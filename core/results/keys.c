#include "results/keys.h"

#include "base/message.h"
#include "results/repairs.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>
#include <xhost/kit/names.h>
#include <xhost/kit/values.h>

#define ARGUMENT_PREFIX "arg."

enum { LISTED_ARGUMENTS = 20 };

// Without an input it lists all.
static void put_keys(xh_output *out, const xh_input *input) {
  const char *separator = "";
  for (xh_key kind = 0; kind < XH_KEY_LIMIT; kind++)
    if (!input || xh_input_has_key(input, kind)) {
      xh_printf(out, "%s%s", separator, xh_key_name(kind));
      separator = ", ";
    }
  xh_put(out, *separator ? "" : "none");
}

static bool refuse(const char *option, const char *name, const xh_input *input, failure *error) {
  xh_buffer known;
  put_keys(xh_buffer_init(&known), input);
  failure_set(error, true, "--%s: %s has no key '%s'; its keys are: %s", option,
              input ? input_name(input->path) : "xhost", name, xh_buffer_text(&known).bytes);
  xh_buffer_deinit(&known);
  return false;
}

bool key_parse(key_reader *reader, const char *option, xh_text text, struct key *parsed,
               failure *error) {
  while (text.size && text.bytes[text.size - 1] == ' ')
    text.size--;
  while (text.size && *text.bytes == ' ')
    text = (xh_text){text.bytes + 1, text.size - 1};
  uint32_t number = xh_strings_number(&reader->texts, text.bytes, text.size);
  if (number == XH_NONE)
    return fail_memory(error);
  const char *name = reader->texts.texts.items[number].bytes;
  *parsed = (struct key){.name = name, .position = XH_NONE};
  size_t prefix = strlen(ARGUMENT_PREFIX);
  if (text.size > prefix && strncasecmp(name, ARGUMENT_PREFIX, prefix) == 0) {
    parsed->kind = XH_KEY_ARGUMENT;
    parsed->argument = name + prefix;
    if (!parsed->argument[strspn(parsed->argument, "0123456789")] && text.size - prefix < 10)
      parsed->position = (uint32_t)strtoul(parsed->argument, NULL, 10);
    return true;
  }
  for (; parsed->kind < XH_KEY_ARGUMENT; parsed->kind++)
    if (strcasecmp(name, xh_key_name(parsed->kind)) == 0)
      return true;
  xh_array inputs = reader->trace->inputs;
  return refuse(option, name, inputs.count ? XH_AT(xh_input, inputs, 0) : NULL, error);
}

bool key_check(const struct key *key, const char *option, const xh_input *input, failure *error) {
  return xh_input_has_key(input, key->kind) || refuse(option, key->name, input, error);
}

bool key_conclude(const key_reader *reader, const struct key *key, const char *option,
                  failure *error) {
  if (key->was_found || !key->was_asked)
    return true;
  if (key->kind != XH_KEY_ARGUMENT) {
    message(XH_WARNING, "--%s %s: no frame says what its %s is%s", option, key->name, key->name,
            key->kind == XH_KEY_FILE || key->kind == XH_KEY_LINE
                ? "; that takes debug data, as from -g"
                : "");
    return true;
  }
  xh_buffer seen;
  xh_output *out = xh_buffer_init(&seen);
  size_t count = reader->argument_names.texts.count;
  for (size_t i = 0; i < count; i++)
    xh_printf(out, "%s" ARGUMENT_PREFIX "%.100s", i ? ", " : "",
              reader->argument_names.texts.items[i].bytes);
  xh_put(out, count == LISTED_ARGUMENTS ? ", ..." : count ? "" : "no arguments");
  failure_set(error, true, "--%s: no call's entry and no sample has %s; they have %s", option,
              key->name, xh_buffer_text(&seen).bytes);
  xh_buffer_deinit(&seen);
  return false;
}

const char *key_command(key_reader *reader, const stack_owner *owner) {
  if (owner->command)
    return owner->command;
  xh_thread thread = threads_so_far(reader->threads, owner->thread, owner->input);
  return thread.process_name ? thread.process_name : thread.name;
}

static const xh_module *module_of(key_reader *reader, const xh_frame *frame) {
  uint32_t module = frame->module || frame->address
                        ? frame->module
                        : symbols_function(reader->symbols, frame->function)->module;
  return symbols_module(reader->symbols, module);
}

const char *key_module_name(key_reader *reader, const struct site *site) {
  const xh_module *module = module_of(reader, &site->frame);
  return module ? module->name : NULL;
}

static xh_source_line line_of(key_reader *reader, const xh_frame *frame) {
  xh_source_line line = {.size = sizeof line, .line = frame->line, .file = frame->file};
  if (!frame->file && !frame->address)
    symbols_source_line(reader->symbols, frame->function, &line);
  return line;
}

const xh_value *key_argument(key_reader *reader, struct key *key, xh_array values) {
  key->was_asked = true;
  for (uint32_t i = 0; i < values.count; i++) {
    const xh_value *value = XH_AT(xh_value, values, i);
    if (i == key->position || (value->name && strcmp(value->name, key->argument) == 0)) {
      key->was_found = true;
      return value;
    }
    xh_label room;
    if (!key->was_found && reader->argument_names.texts.count < LISTED_ARGUMENTS)
      xh_strings_keep(&reader->argument_names, xh_value_name(value, i, &room));
  }
  return NULL;
}

static const char *number_text(key_value *value, int64_t number) {
  snprintf(value->room.text, sizeof value->room.text, "%" PRId64, number);
  return value->room.text;
}

XH_PRINTF(2, 3) static const char *long_text(key_value *value, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  xh_buffer_clear(&value->text);
  xh_vprintf(&value->text.output, format, arguments);
  va_end(arguments);
  return xh_buffer_text(&value->text).bytes;
}

static bool spell(key_value *value, const void *identity, const char *first, const char *second,
                  const char *third) {
  value->identity = identity;
  value->spellings[0] = first;
  value->spellings[1] = second;
  value->spellings[2] = third;
  return first;
}

static bool read_of_owner(key_reader *reader, xh_key kind, const stack_owner *owner,
                          key_value *value) {
  const char *path = XH_AT(xh_input, reader->trace->inputs, owner->input)->path;
  if (kind == XH_KEY_INPUT)
    return spell(value, path, input_name(path), basename(path), NULL);
  if (kind == XH_KEY_CPU)
    return owner->cpu != XH_NONE && spell(value, NULL, number_text(value, owner->cpu), NULL, NULL);
  if (kind == XH_KEY_COMMAND) {
    const char *command = key_command(reader, owner);
    return spell(value, command, command, NULL, NULL);
  }
  xh_thread thread = threads_so_far(reader->threads, owner->thread, owner->input);
  if (kind == XH_KEY_PROCESS)
    return spell(value, NULL, number_text(value, thread.process_id), thread.process_name, NULL);
  return spell(value, NULL, number_text(value, thread.thread_id), thread.name,
               long_text(value, "%" PRId64 ":%" PRId64, thread.process_id, thread.thread_id));
}

static bool read_of_frame(key_reader *reader, struct key *key, const struct site *site,
                          key_value *value) {
  const xh_frame *frame = &site->frame;
  if (key->kind == XH_KEY_ARGUMENT) {
    const xh_value *argument = key_argument(reader, key, site->values);
    const char *text = argument ? xh_value_text(argument, &value->room) : NULL;
    bool may_be_symbol = text && argument->type == XH_VALUE_TEXT && text[0] == '_';
    return spell(value, NULL, may_be_symbol ? symbols_demangle(reader->symbols, text) : text,
                 may_be_symbol ? text : NULL, NULL);
  }
  if (key->kind == XH_KEY_MODULE) {
    const xh_module *module = module_of(reader, frame);
    return module && spell(value, module, module->name, module->path, NULL);
  }
  if (key->kind == XH_KEY_FUNCTION) {
    const char *name = symbols_name(reader->symbols, frame->function);
    return spell(value, name, name, symbols_function(reader->symbols, frame->function)->symbol,
                 xh_short_name(&value->text, name));
  }
  xh_source_line line = line_of(reader, frame);
  if (key->kind == XH_KEY_FILE)
    return line.file && spell(value, line.file, line.file, basename(line.file), NULL);
  if (!line.file || !line.line)
    return false;
  const char *place = long_text(value, "%s:%u", line.file, line.line);
  return spell(value, NULL, place, basename(place), number_text(value, line.line));
}

bool key_read(key_reader *reader, struct key *key, const struct site *site, key_value *value) {
  bool is_found = key_is_outer(key) ? read_of_owner(reader, key->kind, site->owner, value)
                                    : read_of_frame(reader, key, site, value);
  key->was_asked = true;
  key->was_found |= is_found;
  return is_found;
}

void key_reader_deinit(key_reader *reader) {
  xh_strings_deinit(&reader->texts);
  xh_strings_deinit(&reader->argument_names);
}
