// LLVM's text sample profile.
#include "writers.h"

#include <xhost/kit/escape.h>

static const char *replace_space(uint32_t character) { return character == ' ' ? "\\x20" : NULL; }

// The format has no quoting. A name that would be read as syntax is spelled so that it is not; no
// function that clang compiles has such a name.
static void put_name(xh_output *out, const char *name, bool is_target) {
  if (*name && strchr(" #[!:0123456789", *name))
    xh_printf(out, "\\x%02x", *name++);
  if (is_target)
    xh_put_replacing(out, name, replace_space, "\\");
  else
    xh_put_plain(out, name);
}

static void put_count(xh_output *out, uint64_t count) {
  xh_put_char(out, ':');
  xh_put_unsigned(out, count);
}

static void put_place(xh_output *out, const position *place, uint32_t depth) {
  xh_put_repeated(out, ' ', depth);
  xh_put_unsigned(out, place->offset);
  if (place->discriminator) {
    xh_put_char(out, '.');
    xh_put_unsigned(out, place->discriminator);
  }
  xh_put(out, ": ");
}

static void put_line(xh_output *out, const profile *all, const position *line, uint32_t depth) {
  put_place(out, line, depth);
  xh_put_unsigned(out, line->count);
  for (uint32_t i = 0; i < line->target_count; i++) {
    const call_target *target = &all->targets.items[line->first_target + i];
    xh_put_char(out, ' ');
    put_name(out, target->text, true);
    put_count(out, target->count);
  }
  xh_put_char(out, '\n');
}

// A checksum ends its body, so it follows all that the body inlined.
static void put_checksums(xh_output *out, const profile *all, const instance *body,
                          uint32_t next_depth) {
  for (; body && body->depth >= next_depth; body = profile_caller(all, body)) {
    xh_put_repeated(out, ' ', body->depth + 1);
    xh_put(out, "!CFGChecksum: ");
    xh_put_unsigned(out, body->checksum);
    xh_put_char(out, '\n');
  }
}

bool write_llvm(xh_output *out, const profile *all) {
  for (size_t i = 0; i < all->preorder.count; i++) {
    const instance *body = profile_body(all, i);
    if (body->depth)
      put_place(out, &all->positions.items[body->site], body->depth);
    put_name(out, profile_name(all, body->name), false);
    put_count(out, body->total);
    if (!body->depth)
      put_count(out, body->head);
    xh_put_char(out, '\n');
    for (uint32_t j = 0; j < body->line_count; j++)
      put_line(out, all, profile_line(all, body->first_line + j), body->depth + 1);
    if (all->has_probes)
      put_checksums(out, all, body,
                    i + 1 < all->preorder.count ? profile_body(all, i + 1)->depth : 0);
  }
  return true;
}
