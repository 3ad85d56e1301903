#include "results/lens.h"

#include "base/message.h"

typedef bool key_visitor(const struct lens *lens, const struct key *key, const char *option,
                         failure *error);

static bool visit_keys(const struct lens *lens, key_visitor *visit, failure *error) {
  const key_list *lists[] = {&lens->groups.outer, &lens->groups.inner};
  for (size_t list = 0; list < 2; list++)
    for (size_t i = 0; i < lists[list]->count; i++)
      if (!visit(lens, &lists[list]->items[i], "by", error))
        return false;
  for (size_t i = 0; i < lens->conditions.all.count; i++)
    if (!visit(lens, &lens->conditions.all.items[i].key, "where", error))
      return false;
  return true;
}

static bool check_key(const struct lens *lens, const struct key *key, const char *option,
                      failure *error) {
  XH_EACH (xh_input, input, lens->keys.trace->inputs) {
    if (!key_check(key, option, input, error))
      return false;
  }
  return true;
}

bool lens_init(struct lens *lens, const lens_options *options, key_reader keys, failure *error) {
  *lens = (struct lens){.keys = keys, .groups = {.reader = &lens->keys}};
  if (!(lens->filter = filter_create(&options->filters, keys.symbols, keys.threads, error)) ||
      !groups_set_keys(&lens->groups, options->by, error))
    return false;
  XH_EACH (xh_string, text, options->where) {
    if (!conditions_add(&lens->conditions, &lens->keys, *text, error))
      return false;
  }
  return !(options->by.count || options->where.count) || visit_keys(lens, check_key, error);
}

void lens_deinit(struct lens *lens) {
  filter_destroy(lens->filter);
  conditions_deinit(&lens->conditions);
  groups_deinit(&lens->groups);
  key_reader_deinit(&lens->keys);
}

bool lens_is_active(const struct lens *lens) {
  return filter_has_names(lens->filter) || lens->conditions.all.count ||
         lens->groups.kinds != 1u << XH_KEY_FUNCTION;
}

bool lens_uses(const struct lens *lens, xh_key kind) {
  for (size_t i = 0; i < lens->conditions.all.count; i++)
    if (lens->conditions.all.items[i].key.kind == kind)
      return true;
  return groups_have_key(&lens->groups, kind);
}

bool lens_keeps_sample(struct lens *lens, const struct site *innermost) {
  return !lens->conditions.all.count ||
         conditions_hold(&lens->conditions, &lens->keys, innermost, true);
}

static bool add_outer_frames(group_table *groups, const stack_owner *owner, new_frames *added,
                             failure *error) {
  for (size_t i = 0; i < groups->outer.count; i++)
    if (!(added->frames[added->count++] =
              groups_outer_frame(groups, &groups->outer.items[i], owner, error)))
      return false;
  added->outer_count = added->count;
  return true;
}

bool lens_enter(struct lens *lens, descent *state, const struct site *site, new_frames *added,
                failure *error) {
  group_table *groups = &lens->groups;
  added->count = added->outer_count = 0;
  unsigned verdict = filter_verdict(lens->filter, site->frame.function);
  state->is_under_root |= (verdict & FUNCTION_IS_ROOT) != 0;
  // A call that lacks the key passes no condition, or `main` would bring in everything.
  state->is_chosen = state->is_chosen || !lens->conditions.all.count ||
                     conditions_hold(&lens->conditions, &lens->keys, site, false);
  if (!state->is_under_root || !state->is_chosen || !(verdict & FUNCTION_IS_SHOWN))
    return true;
  if (!state->frame && !add_outer_frames(groups, site->owner, added, error))
    return false;
  uint32_t caller = added->count ? added->frames[added->count - 1] : state->frame;
  uint32_t frame = groups_inner_frame(groups, site, error);
  if (frame == XH_NONE && !caller)
    frame = groups_nameless_frame(groups, error);
  if (!frame)
    return false;
  bool merges =
      frame == XH_NONE || (frame == state->frame && !groups_have_key(groups, XH_KEY_FUNCTION));
  if (!merges)
    added->frames[added->count++] = frame;
  state->frame = merges ? caller : frame;
  return true;
}

bool lens_keeps_events(const struct lens *lens, descent state) {
  return (state.is_under_root || !filter_has_roots(lens->filter)) &&
         (state.is_chosen || !lens->conditions.all.count);
}

static bool conclude_key(const struct lens *lens, const struct key *key, const char *option,
                         failure *error) {
  return key_conclude(&lens->keys, key, option, error);
}

bool lens_finish(struct lens *lens, bool has_read_all, failure *error) {
  if (!groups_finish(&lens->groups, error))
    return false;
  if (!has_read_all)
    return true;
  filter_warn_of_unused(lens->filter);
  if (!visit_keys(lens, conclude_key, error))
    return false;
  if (lens->conditions.was_tried && !lens->conditions.has_held)
    message(XH_WARNING, "--where keeps nothing");
  return true;
}
