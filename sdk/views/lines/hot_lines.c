#include <xhost/kit/units.h>
#include <xhost/views/hot_lines.h>

typedef struct path_tally {
  uint64_t total;
  uint32_t first_child;
  uint32_t next_sibling;
} path_tally;

typedef struct counter {
  const xh_host *host;
  const xh_places *places;
  xh_hot_lines *hot;
  bool is_by_frame;
  xh_strings texts;
  xh_strings keys;                // numbers the hot lines
  XH_VECTOR(uint32_t) levels;     // of all places, each a hot line or XH_NONE, innermost first
  XH_VECTOR(size_t) first_levels; // by place, and one more
  XH_VECTOR(uint32_t) on_stack;   // by hot line: how often
  XH_VECTOR(path_tally) paths;
  uint32_t first_root;
} counter;

static bool add_level(counter *self, const xh_place_line *line, uint32_t module) {
  if (!line->file || !line->line)
    return XH_PUSH(self->levels, XH_NONE);
  uint32_t key[] = {xh_strings_number(&self->texts, line->file, strlen(line->file)),
                    xh_strings_number(&self->texts, line->name, strlen(line->name)), line->line,
                    self->is_by_frame ? line->function : 0};
  uint32_t number = xh_strings_number(&self->keys, key, sizeof key);
  return key[0] != XH_NONE && key[1] != XH_NONE && number != XH_NONE &&
         (number < self->hot->lines.count ||
          XH_PUSH(self->hot->lines, (xh_hot_line){.source = *line, .module = module})) &&
         XH_PUSH(self->levels, number);
}

static bool find_lines(counter *self) {
  xh_place_lines lines = {0};
  bool ok = XH_PUSH(self->first_levels, 0);
  for (uint32_t place = 0; ok && place < self->places->all.count; place++) {
    lines.count = 0;
    ok = xh_find_place_lines(self->host, self->places, place, &lines);
    for (size_t i = 0; ok && i < lines.count; i++)
      ok = add_level(self, &lines.items[i], xh_place_frame(self->places, place)->module);
    ok = ok && XH_PUSH(self->first_levels, self->levels.count);
  }
  free(lines.items);
  return ok && XH_EXTEND(self->on_stack, self->hot->lines.count);
}

static bool link_paths(counter *self) {
  size_t count = self->places->paths.count;
  for (size_t i = 0; i < count; i++)
    if (!XH_PUSH(self->paths, (path_tally){.first_child = XH_NONE}))
      return false;
  for (uint32_t i = (uint32_t)count; i--;) {
    const xh_place_path *path = &self->places->paths.items[i];
    path_tally *own = &self->paths.items[i];
    path_tally *parent = path->parent == XH_NONE ? NULL : &self->paths.items[path->parent];
    uint32_t *first = parent ? &parent->first_child : &self->first_root;
    xh_add_to(&own->total, path->weight);
    xh_add_to(parent ? &parent->total : &self->hot->total, own->total);
    own->next_sibling = *first;
    *first = i;
  }
  return true;
}

// A line takes a path's total only where it first comes onto the stack, so that a recursion counts
// each sample once.
static void enter(counter *self, uint32_t index) {
  const xh_place_path *path = &self->places->paths.items[index];
  const size_t *first = &self->first_levels.items[path->place];
  xh_hot_line *lines = self->hot->lines.items;
  uint32_t innermost = self->levels.items[*first];
  xh_add_to(innermost == XH_NONE ? &self->hot->unplaced : &lines[innermost].self, path->weight);
  for (size_t level = first[0]; level < first[1]; level++) {
    uint32_t line = self->levels.items[level];
    if (line != XH_NONE && self->on_stack.items[line]++ == 0)
      xh_add_to(&lines[line].total, self->paths.items[index].total);
  }
}

static void leave(counter *self, uint32_t index) {
  const size_t *first = &self->first_levels.items[self->places->paths.items[index].place];
  for (size_t level = first[0]; level < first[1]; level++)
    if (self->levels.items[level] != XH_NONE)
      self->on_stack.items[self->levels.items[level]]--;
}

static void count_paths(counter *self) {
  for (uint32_t at = self->first_root; at != XH_NONE;) {
    enter(self, at);
    uint32_t next = self->paths.items[at].first_child;
    for (; next == XH_NONE && at != XH_NONE; at = self->places->paths.items[at].parent) {
      leave(self, at);
      next = self->paths.items[at].next_sibling;
    }
    at = next;
  }
}

int xh_compare_hot_lines(const void *left_item, const void *right_item) {
  const xh_hot_line *left = left_item, *right = right_item;
  int order = XH_COMPARE(right->self, left->self);
  order = order ? order : XH_COMPARE(right->total, left->total);
  order = order ? order : strcmp(left->source.file, right->source.file);
  order = order ? order : XH_COMPARE(left->source.line, right->source.line);
  return order ? order : strcmp(left->source.name, right->source.name);
}

bool xh_hot_lines_init(xh_hot_lines *hot, const xh_host *host, const xh_places *places,
                       uint32_t flags) {
  *hot = (xh_hot_lines){0};
  counter self = {.host = host,
                  .places = places,
                  .hot = hot,
                  .is_by_frame = flags & XH_HOT_LINES_BY_FRAME,
                  .first_root = XH_NONE};
  bool ok = find_lines(&self) && link_paths(&self);
  if (ok) {
    count_paths(&self);
    XH_SORT(hot->lines, xh_compare_hot_lines);
  }
  xh_strings_deinit(&self.texts);
  xh_strings_deinit(&self.keys);
  free(self.levels.items);
  free(self.first_levels.items);
  free(self.on_stack.items);
  free(self.paths.items);
  return ok;
}

void xh_hot_lines_deinit(xh_hot_lines *hot) {
  free(hot->lines.items);
  *hot = (xh_hot_lines){0};
}
