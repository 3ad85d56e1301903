#include <ctype.h>
#include <stdio.h>
#include <xhost/kit/names.h>
#include <xhost/symbols.h>

#define ELLIPSIS "\xe2\x80\xa6"

xh_text xh_escaped_name(xh_names *names, uint32_t function) {
  if (!XH_EXTEND(names->by_function, (size_t)function + 1))
    return (xh_text){0};
  xh_text *kept = &names->by_function.items[function];
  if (!kept->bytes) {
    xh_buffer buffer;
    names->escape(xh_buffer_init(&buffer), xh_name_of(names->host, function));
    xh_text text = xh_buffer_text(&buffer);
    char *copy = buffer.output.flags & XH_OUTPUT_BROKEN ? NULL : strdup(text.bytes);
    *kept = (xh_text){copy, copy ? text.size : 0};
    xh_buffer_deinit(&buffer);
  }
  return *kept;
}

void xh_names_deinit(xh_names *names) {
  for (size_t i = 0; i < names->by_function.count; i++)
    free((void *)names->by_function.items[i].bytes);
  free(names->by_function.items);
  *names = (xh_names){0};
}

static bool continues_character(char byte) { return ((uint8_t)byte & 0xc0) == 0x80; }

size_t xh_text_width(const char *text) {
  size_t width = 0;
  for (; *text; text++)
    width += !continues_character(*text);
  return width;
}

// As in Java's "Parser.<init>", Go's "main.(*Server).Run" and Rust's "drop_in_place::<f64>".
static bool starts_a_part(const char *name, const char *at) {
  return at != name && (*at == '<' || *at == '(') && (at[-1] == '.' || at[-1] == ':');
}

// The length of what looks like brackets at `at` but is part of a name, or 0.
static size_t false_brackets(const char *name, const char *at) {
  static const char anonymous[] = "(anonymous namespace)";
  static const char *const operators[] = {"()", "<=>", "<<=", ">>=", "->*", "<<",
                                          ">>", "<=",  ">=",  "->",  "<",   ">"};
  if (*at == '(' && strncmp(at, anonymous, sizeof anonymous - 1) == 0)
    return sizeof anonymous - 1;
  if (starts_a_part(name, at)) {
    size_t inside = strcspn(at + 1, "<>() ");
    return at[1 + inside] == (*at == '<' ? '>' : ')') ? inside + 2 : 0;
  }
  if (at - name < 8 || at[-1] != 'r' || memcmp(at - 8, "operator", 8) != 0)
    return 0;
  // LLVM puts no space between operator< and its template arguments.
  if (strncmp(at, "<<", 2) == 0 && (isalnum((uint8_t)at[2]) || at[2] == '_'))
    return 1;
  for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
    if (strncmp(at, operators[i], strlen(operators[i])) == 0)
      return strlen(operators[i]);
  return 0;
}

// Copies a name, leaving out what is nested in more than `limit` pairs of `brackets`. Without a
// `mark` to put in its place, the brackets around it go too.
static void put_collapsed(xh_output *out, const char *name, const char *brackets, size_t limit,
                          const char *mark) {
  size_t depth = 0;
  for (const char *at = name; *at;) {
    size_t length = false_brackets(name, at);
    bool opens = !length && *at == brackets[0];
    bool closes = !length && *at == brackets[1] && depth;
    if (!length)
      length = opens || closes ? 1 : 1 + strcspn(at + 1, "<>()-");
    depth -= closes;
    if (depth < limit || (depth == limit && (mark || !(opens || closes)))) {
      xh_put_bytes(out, at, length);
      if (opens && depth == limit && at[1] != brackets[1])
        xh_put(out, mark);
    }
    depth += opens;
    at += length;
  }
}

static void collapse(xh_buffer *name, const char *brackets, size_t limit, const char *mark) {
  xh_buffer shorter;
  put_collapsed(xh_buffer_init(&shorter), xh_buffer_text(name).bytes, brackets, limit, mark);
  xh_buffer_clear(name);
  xh_put(&name->output, xh_buffer_text(&shorter).bytes);
  xh_buffer_deinit(&shorter);
}

static bool fits(xh_buffer *name, size_t width) {
  return xh_text_width(xh_buffer_text(name).bytes) <= width;
}

void xh_put_fitted(xh_output *out, const char *name, size_t width) {
  if (width == 0) {
    xh_put_plain(out, name);
    return;
  }
  xh_buffer shown;
  xh_put_plain(xh_buffer_init(&shown), name);
  for (size_t limit = 3; limit-- && !fits(&shown, width);)
    collapse(&shown, "<>", limit, ELLIPSIS);
  if (!fits(&shown, width))
    collapse(&shown, "()", 0, ELLIPSIS);
  const char *rest = xh_buffer_text(&shown).bytes;
  size_t length = xh_text_width(rest);
  if (length > width) {
    xh_put(out, ELLIPSIS);
    for (; length >= width; length--)
      for (rest++; continues_character(*rest);)
        rest++;
  }
  xh_put(out, rest);
  xh_buffer_deinit(&shown);
}

void xh_put_truncated(xh_output *out, xh_escaper escape, const char *name, size_t size) {
  if (strnlen(name, size + 1) <= size) {
    escape(out, name);
    return;
  }
  while (size && continues_character(name[size]))
    size--;
  xh_buffer start;
  xh_put_bytes(xh_buffer_init(&start), name, size);
  escape(out, xh_buffer_text(&start).bytes);
  xh_put(out, "...");
  xh_buffer_deinit(&start);
}

// Behind the bracket that closes the one at `at`, or NULL.
static const char *skip_brackets(const char *name, const char *at) {
  size_t angles = 0, rounds = 0;
  for (; (at = strpbrk(at, rounds ? "()" : "<>()"));) {
    size_t length = false_brackets(name, at);
    if (!length && (*at == '(' || *at == ')'))
      rounds += *at == '(' ? 1 : rounds ? SIZE_MAX : 0;
    else if (!length)
      angles += *at == '<' ? 1 : SIZE_MAX;
    at += length ? length : 1;
    if (!angles && !rounds)
      return at;
  }
  return NULL;
}

static const char *skip_qualifiers(const char *at) {
  static const char *const qualifiers[] = {" const", " volatile", " &&", " &"};
  for (size_t i = 0; i < sizeof qualifiers / sizeof *qualifiers; i++)
    if (strncmp(at, qualifiers[i], strlen(qualifiers[i])) == 0)
      at += strlen(qualifiers[i]);
  return at;
}

static bool ends_an_operator(const char *name, const char *at) {
  for (int left = 3; left && at != name && strchr("+-*/%^&|~!=<>,", at[-1]); left--)
    at--;
  return at - name >= 8 && memcmp(at - 8, "operator", 8) == 0;
}

// C++ puts its lists right behind a name. Other brackets are of another language, or plain text.
static bool opens_list(const char *name, const char *at) {
  if (at == name || (*at != '<' && *at != '('))
    return false;
  uint8_t before = (uint8_t)at[-1];
  return isalnum(before) || before >= 0x80 || strchr(*at == '(' ? "_$>)]}*&" : "_$>)]}", before) ||
         ends_an_operator(name, at);
}

// The length of what no shortening may touch at `at`, or 0. That includes what --by has appended.
static size_t kept_whole(const char *name, const char *at) {
  if (strncmp(at, " [", 2) == 0 && at[2] != ']')
    return strlen(at);
  if (!starts_a_part(name, at))
    return false_brackets(name, at);
  const char *after = skip_brackets(at, at);
  return after ? (size_t)(after - at) : strlen(at);
}

const char *xh_short_name(xh_buffer *buffer, const char *name) {
  xh_buffer_clear(buffer);
  size_t start = 0, last_word = 0;
  for (const char *at = name; *at;) {
    size_t length = kept_whole(name, at);
    bool follows_operator = at != name && strncmp(at - 1, "< <", 3) == 0;
    if (!length && (follows_operator || opens_list(name, at))) {
      at += follows_operator;
      const char *after = skip_brackets(name, at);
      if (!after)
        return name;
      if (*at == '<' && *after == '(') // only templates are spelled with their return type
        start = last_word;
      at = *at == '(' ? skip_qualifiers(after) : after;
    } else if (strncmp(at, "[abi:", 5) == 0) {
      at += strcspn(at, "]");
      at += *at == ']';
    } else {
      length = length ? length : 1 + (*at == ' ' ? 0 : strcspn(at + 1, "<([ "));
      xh_put_bytes(&buffer->output, at, length);
      if (*at == ' ' && (at - name < 8 || memcmp(at - 8, "operator", 8) != 0))
        last_word = xh_buffer_text(buffer).size;
      at += length;
    }
  }
  xh_text text = xh_buffer_text(buffer);
  return buffer->output.flags & XH_OUTPUT_BROKEN || start >= text.size ? name : text.bytes + start;
}

// Whether `wanted` is what remains of the name, but for a return type before it and qualifiers
// after it.
static bool is_bare_name(const char *name, const char *wanted) {
  if (!strchr(name, '('))
    return false;
  xh_buffer bare;
  xh_put(xh_buffer_init(&bare), name);
  collapse(&bare, "<>", 0, NULL);
  collapse(&bare, "()", 0, "");
  const char *text = xh_buffer_text(&bare).bytes;
  size_t length = strlen(wanted);
  bool found = false;
  for (const char *at = text; !found && *at && (at = strstr(at, wanted)); at++) {
    const char *after = at + length + strspn(at + length, " ");
    found = (at == text || at[-1] == ' ') && strncmp(after, "()", 2) == 0 && after[2] != ':';
  }
  xh_buffer_deinit(&bare);
  return found;
}

static bool answers_to(const xh_host *host, uint32_t function, const char *wanted) {
  const xh_function *facts = xh_function_of(host, function);
  const char *name = xh_name_of(host, function);
  char id[16];
  snprintf(id, sizeof id, "%d", facts->id);
  return strcmp(name, wanted) == 0 || (facts->symbol && strcmp(facts->symbol, wanted) == 0) ||
         strcmp(id, wanted + (*wanted == '#')) == 0 || (*wanted && is_bare_name(name, wanted));
}

bool xh_function_is(const xh_host *host, uint32_t function, const char *wanted) {
  const xh_function *facts = xh_function_of(host, function);
  uint32_t base = XH_HAS(xh_function, facts, base) ? facts->base : 0;
  return answers_to(host, function, wanted) || (base && answers_to(host, base, wanted));
}
