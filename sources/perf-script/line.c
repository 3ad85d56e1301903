#include "line.h"

// With the blanks in front, as perf pads them.
enum { PERIOD_WIDTH = 10, ADDRESS_WIDTH = 16, NANOSECOND_DIGITS = 9 };

static bool is_hex(xh_text word) { return take_hex(&word, &(uint64_t){0}) && !word.size; }

static bool is_decimal(xh_text word, uint64_t *number) {
  return take_decimal(&word, number) && !word.size;
}

static bool is_event(xh_text word) { return word.size > 1 && word.bytes[word.size - 1] == ':'; }

static bool is_branch(xh_text word) {
  return take_prefix(&word, "0x") && take_hex(&word, &(uint64_t){0}) &&
         (take_prefix(&word, "/") || take_prefix(&word, "("));
}

static bool is_record(xh_text word) { return take_prefix(&word, "PERF_RECORD_"); }

static bool starts_with_address(xh_text text) {
  xh_text rest = text, word = take_word(&rest);
  return text.size - rest.size >= ADDRESS_WIDTH && is_hex(word);
}

static bool is_time(xh_text word, uint64_t *time) {
  uint64_t seconds, fraction;
  if (!is_event(word) || !take_decimal(&word, &seconds) || !take_prefix(&word, "."))
    return false;
  size_t digits = word.size - 1;
  if (digits > NANOSECOND_DIGITS || !take_decimal(&word, &fraction) || word.size != 1)
    return false;
  for (; digits < NANOSECOND_DIGITS; digits++)
    fraction *= 10;
  return !__builtin_mul_overflow(seconds, 1000000000u, time) &&
         !__builtin_add_overflow(*time, fraction, time);
}

static xh_text last_word(xh_text text) {
  const char *start = end_of(text);
  while (start > text.bytes && !xh_is_blank(start[-1]))
    start--;
  return text_between(start, end_of(text));
}

static xh_text before(xh_text text, xh_text word) {
  return xh_without_last_blanks(text_between(text.bytes, word.bytes));
}

// A command may have blanks, so this goes backwards.
static void parse_owner(xh_text text, heading *head) {
  text = xh_without_last_blanks(text);
  xh_text word = last_word(text), rest = word;
  uint64_t cpu;
  if (take_prefix(&rest, "[") && take_decimal(&rest, &cpu) && is_same_text(rest, text_of("]"))) {
    head->fields |= HAS_CPU;
    head->cpu = (uint32_t)cpu;
    text = before(text, word);
    rest = word = last_word(text);
  }
  if (take_id(&rest, &head->thread_id)) {
    head->process_id = head->thread_id;
    bool has_process = take_prefix(&rest, "/") && take_id(&rest, &head->thread_id);
    if (!rest.size) {
      head->fields |= HAS_THREAD | (has_process ? HAS_PROCESS : 0);
      text = before(text, word);
    }
  }
  head->command = xh_without_indent(text);
}

static void parse_owner_and_period(xh_text text, heading *head) {
  text = xh_without_last_blanks(text);
  xh_text word = last_word(text), front = before(text, word);
  if (text.size - front.size >= PERIOD_WIDTH && is_decimal(word, &head->period)) {
    head->fields |= HAS_PERIOD;
    text = front;
  }
  parse_owner(text, head);
}

static void take_event(xh_text word, heading *head) {
  head->fields |= HAS_EVENT;
  head->event = (xh_text){word.bytes, word.size - 1};
}

// These two set `rest` to what follows the heading.
static bool find_timed_heading(xh_text text, heading *head, xh_text *rest) {
  xh_text word;
  for (*rest = text; !is_time(word = take_word(rest), &head->time);)
    if (!word.size || is_branch(word) || is_record(word))
      return false;
  head->fields = HAS_TIME;
  parse_owner(before(text, word), head);
  xh_text ahead = *rest;
  word = take_word(&ahead);
  if (is_decimal(word, &head->period) && !starts_with_address(*rest)) {
    head->fields |= HAS_PERIOD;
    *rest = ahead;
    word = take_word(&ahead);
  }
  if (is_event(word) && !is_record(word)) {
    take_event(word, head);
    *rest = ahead;
  }
  return true;
}

// A command may end in a colon too, as "tmux:" does, but no number comes before it.
static void find_untimed_heading(xh_text text, heading *head, xh_text *rest) {
  bool has_number = false;
  for (*rest = text; rest->size && !starts_with_address(*rest);) {
    xh_text ahead = *rest, word = take_word(&ahead);
    if (is_branch(word) || is_record(word))
      break;
    *rest = ahead;
    if (is_event(word) && (has_number || !ahead.size || starts_with_address(ahead))) {
      parse_owner_and_period(before(text, word), head);
      take_event(word, head);
      return;
    }
    has_number |= take_id(&word, &(int32_t){0});
  }
  parse_owner_and_period(text_between(text.bytes, rest->bytes), head);
}

static void split_off_branches(xh_text text, script_line *line) {
  xh_text rest = xh_without_indent(text);
  line->code = rest;
  while (!is_branch(rest)) {
    const char *next = rest.size ? memmem(rest.bytes, rest.size, " 0x", 3) : NULL;
    if (!next)
      return;
    rest = text_between(next + 1, end_of(rest));
  }
  line->code = before(line->code, rest);
  line->branches = rest;
}

// A tracepoint's own text, or the address of the data, may come before the code.
static void parse_rest(xh_text text, script_line *line) {
  xh_text ahead = text, word = take_word(&ahead);
  if (take_prefix(&word, "PERF_RECORD_")) {
    line->kind = LINE_RECORD;
    line->code = text_between(word.bytes, end_of(text));
    return;
  }
  for (ahead = text; ahead.size && !is_branch(xh_without_indent(ahead)); take_word(&ahead))
    if (starts_with_address(ahead))
      text = ahead;
  split_off_branches(text, line);
  ahead = line->code;
  word = take_word(&ahead);
  if (!is_hex(word) || (!starts_with_address(text) && ahead.size && end_of(ahead)[-1] != ')'))
    line->code.size = 0;
}

// "  tool.c:12", "  ??:0" or "  libc.so.6[2724a]", and perhaps " (inlined)".
static bool is_source(xh_text text) {
  if (!take_prefix(&text, "  ") || !text.size || xh_is_blank(*text.bytes))
    return false;
  xh_text word = last_word(text);
  if (is_same_text(word, text_of("(inlined)")))
    word = last_word(before(text, word));
  const char *colon = memrchr(word.bytes, ':', word.size);
  const char *bracket = memrchr(word.bytes, '[', word.size);
  return (colon && is_decimal(text_between(colon + 1, end_of(word)), &(uint64_t){0})) ||
         (bracket && bracket > word.bytes && end_of(word)[-1] == ']');
}

static bool parse_untimed(xh_text text, bool expects_frame, script_line *line) {
  xh_text rest = text, word = take_word(&rest);
  if (is_hex(word) && (*text.bytes == '\t' || (expects_frame && !is_decimal(text, &(uint64_t){0}))))
    line->kind = LINE_FRAME;
  else if (is_branch(word))
    line->kind = LINE_BRANCHES;
  else if (is_decimal(text, &line->head.period))
    line->kind = LINE_LONE_NUMBER;
  else if (is_source(text))
    line->kind = LINE_SOURCE;
  else if (is_hex(word) && is_branch(take_word(&rest)))
    line->kind = LINE_SAMPLE;
  else
    return false;
  split_off_branches(text, line);
  return true;
}

void parse_line(xh_text text, bool expects_frame, script_line *line) {
  *line = (script_line){.kind = LINE_SAMPLE};
  xh_text rest, bare = xh_without_indent(text);
  if (!bare.size) {
    line->kind = LINE_BLANK;
  } else if (*bare.bytes == '#' && (bare.size == 1 || xh_is_blank(bare.bytes[1]))) {
    line->kind = LINE_COMMENT;
  } else if (find_timed_heading(text, &line->head, &rest)) {
    parse_rest(rest, line);
  } else if (!parse_untimed(text, expects_frame, line)) {
    find_untimed_heading(text, &line->head, &rest);
    parse_rest(rest, line);
  }
}

// The last bracket, with those inside it, as in "(/opt/tool (deleted))".
static xh_text take_file(xh_text *text) {
  if (!text->size || end_of(*text)[-1] != ')')
    return (xh_text){0};
  size_t depth = 0;
  for (const char *at = end_of(*text); at-- > text->bytes + 1;) {
    depth += *at == ')';
    if (*at != '(' || --depth)
      continue;
    if (!xh_is_blank(at[-1]))
      break;
    xh_text file = text_between(at + 1, end_of(*text) - 1);
    *text = xh_without_last_blanks(text_between(text->bytes, at));
    return file;
  }
  return (xh_text){0};
}

code_text parse_code(xh_text text) {
  code_text code = {0};
  take_hex(&text, &code.address);
  code.file = take_file(&text);
  code.is_inlined = is_same_text(code.file, text_of("inlined"));
  code.symbol = xh_without_indent(text);
  const char *plus = code.symbol.size ? memrchr(code.symbol.bytes, '+', code.symbol.size) : NULL;
  xh_text offset = text_between(plus ? plus : end_of(text), end_of(text));
  if (take_prefix(&offset, "+0x") && is_hex(offset))
    code.symbol = text_between(code.symbol.bytes, plus);
  if (code.is_inlined || is_same_text(code.file, text_of("[unknown]")))
    code.file.size = 0;
  if (is_same_text(code.symbol, text_of("[unknown]")))
    code.symbol.size = 0;
  return code;
}

// With the field dso, each end has its file in brackets.
static bool take_branch_end(xh_text *text, uint64_t *address) {
  return take_prefix(text, "0x") && take_hex(text, address) &&
         (take_prefix(text, "/") || (take_prefix(text, "(") && take_through(text, ")/")));
}

bool take_branch(xh_text *text, branch_text *branch) {
  if (!take_branch_end(text, &branch->from) || !take_branch_end(text, &branch->to))
    return false;
  branch->is_mispredicted = text->size && *text->bytes == 'M';
  take_word(text);
  *text = xh_without_indent(*text);
  return true;
}
