// The pyramid over a track's blocks, and the survey that a timeline draws.
//
// Level 0 is the blocks. Run r of level k covers the blocks from r << (k * FAN_BITS) on. A search
// stands at a block, tries the widest run that begins there, and goes down a level while the run
// touches the window and is too coarse. Runs know their true extents, so nothing is lost where a
// clock steps back or several inputs share a thread.
#include "tracks.h"

static size_t level_size(const store_track *track, unsigned level) {
  return ((track->blocks.count - 1) >> (level * FAN_BITS)) + 1;
}

static store_run run_at(const store_track *track, unsigned level, size_t index) {
  if (level == 0)
    return (store_run){track->blocks.items[index].from, track->blocks.items[index].to, index};
  for (unsigned finer = 1; finer < level; finer++)
    index += level_size(track, finer);
  return track->runs.items[index];
}

bool xh_store_build_pyramid(store_track *track) {
  const store_block *blocks = track->blocks.items;
  for (unsigned below = 0; track->blocks.count && level_size(track, below) > 1; below++) {
    for (size_t i = 0; i < level_size(track, below); i++) {
      store_run part = run_at(track, below, i);
      if (i % (1u << FAN_BITS) == 0 && !XH_PUSH(track->runs, part))
        return false;
      store_run *run = &track->runs.items[track->runs.count - 1];
      run->from = xh_least(run->from, part.from);
      run->to = greater_of(run->to, part.to);
      if (blocks[part.longest].longest_duration > blocks[run->longest].longest_duration)
        run->longest = part.longest;
    }
  }
  return true;
}

static bool is_fine(store_run run, uint64_t from, uint64_t to, uint64_t fine) {
  return run.to - run.from < fine && run.from >= from && run.to <= to;
}

bool xh_store_next_run(const store_track *track, size_t *at, uint64_t from, uint64_t to,
                       uint64_t fine, store_run *run) {
  while (*at < track->blocks.count) {
    unsigned level = 0;
    while (level_size(track, level) > 1 && *at % ((size_t)1 << ((level + 1) * FAN_BITS)) == 0)
      level++;
    bool touches;
    for (;; level--) {
      *run = run_at(track, level, *at >> (level * FAN_BITS));
      touches = run->from <= to && run->to >= from;
      if (!touches || level == 0 || is_fine(*run, from, to, fine))
        break;
    }
    *at += (size_t)1 << (level * FAN_BITS);
    if (touches)
      return true;
  }
  return false;
}

struct survey {
  xh_store_window window;
  uint64_t cell_size; // 0 if each call has a cell
  xh_store_mark *cells;
  // Most calls fall in the same cell as the one before, which spares a division.
  xh_store_mark *recent;
  uint64_t recent_from;
};

static inline void add_mark(struct survey *survey, xh_store_mark mark) {
  uint64_t time = greater_of(mark.start, survey->window.from) - survey->window.from;
  if (survey->cell_size == 0) {
    survey->recent = &survey->cells[mark.index];
  } else if (time - survey->recent_from >= survey->cell_size || time < survey->recent_from) {
    survey->recent = &survey->cells[time / survey->cell_size];
    survey->recent_from = time - time % survey->cell_size;
  }
  xh_store_mark *cell = survey->recent;
  uint64_t from = cell->is_used ? xh_least(cell->from, mark.from) : mark.from;
  uint64_t to = greater_of(cell->to, mark.to);
  if (!cell->is_used || mark.duration > cell->duration)
    *cell = mark;
  cell->from = from;
  cell->to = to;
}

static bool survey_block(xh_store *store, struct survey *survey, const store_block *block) {
  enum { READ = XH_COLUMN_START + 1 };
  uint8_t bytes[(READ * (BLOCK_ROWS + 1) + 1) * sizeof(uint64_t)];
  xh_store_column columns[READ];
  if (!xh_store_read_block(store, block, READ, bytes, columns))
    return false;
  for (size_t i = 0; i < block->count; i++) {
    uint64_t start = xh_store_cell(columns[XH_COLUMN_START], i);
    uint64_t duration = xh_store_cell(columns[XH_COLUMN_DURATION], i);
    uint64_t end = xh_add_saturating(start, duration);
    if (start <= survey->window.to && end >= survey->window.from)
      add_mark(survey, (xh_store_mark){start, end, start, duration, block->first_index + i,
                                       (uint32_t)xh_store_cell(columns[XH_COLUMN_PATH], i), true});
  }
  return true;
}

bool xh_store_survey(xh_store *store, xh_store_window window, uint32_t depth, size_t cells,
                     xh_store_marks *marks) {
  const store_track *track = track_at(store, window.lane, depth);
  marks->count = 0;
  if (window.to < window.from || cells == 0)
    return true;
  if (!XH_EXTEND(*marks, (size_t)xh_least(cells, track->count)))
    return lacks_memory(store);
  // Short of the whole range of times, so that the size of a cell cannot overflow.
  window.to = window.from + xh_least(window.to - window.from, UINT64_MAX - 1);
  struct survey survey = {.window = window,
                          .cell_size =
                              track->count <= cells ? 0 : (window.to - window.from) / cells + 1,
                          .cells = marks->items,
                          .recent = marks->items};
  store_run run;
  for (size_t at = 0;
       xh_store_next_run(track, &at, window.from, window.to, survey.cell_size, &run);) {
    const store_block *block = &track->blocks.items[run.longest];
    if (is_fine(run, window.from, window.to, survey.cell_size))
      add_mark(&survey,
               (xh_store_mark){run.from, run.to, block->longest_start, block->longest_duration,
                               block->first_index + block->longest_row, block->longest_path, true});
    else if (!survey_block(store, &survey, block))
      return false;
  }
  size_t used = 0;
  for (size_t i = 0; i < marks->count; i++)
    if (marks->items[i].is_used)
      marks->items[used++] = marks->items[i];
  marks->count = used;
  return true;
}
