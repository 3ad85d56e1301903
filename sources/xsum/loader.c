#include "loader.h"

void load_table(loader *self, const char *table, void (*load_row)(loader *self)) {
  for (database_select(self->from, table); database_next_row(self->from);)
    load_row(self);
}

void loader_deinit(loader *self) {
  xh_map_deinit(&self->metrics);
  xh_map_deinit(&self->modules);
  xh_map_deinit(&self->threads);
  xh_map_deinit(&self->functions);
  xh_map_deinit(&self->node_ids);
  free(self->nodes.items);
  free(self->values.items);
  free(self->partial_rows.items);
}

void remember(loader *self, xh_map *indexes, uint64_t id, uint32_t index) {
  if (!xh_map_put(indexes, id, index))
    database_fault(self->from, "out of memory");
}

uint32_t take_reference(loader *self, const xh_map *indexes) {
  uint32_t index = xh_map_find(indexes, take_number(self->from));
  if (index == XH_NONE)
    database_fault(self->from, "it refers to a row that is missing");
  return index;
}

uint32_t take_optional_reference(loader *self, const xh_map *indexes, uint32_t none) {
  if (!column_is_null(self->from))
    return take_reference(self, indexes);
  take_optional_number(self->from);
  return none;
}

uint32_t take_kind(loader *self, const xh_summary_kind *kinds, size_t count) {
  const char *name = take_text(self->from);
  for (size_t i = 0; i < count; i++)
    if (strcmp(name, kinds[i].name) == 0)
      return kinds[i].value;
  return database_fault(self->from, "its kind is unknown");
}
