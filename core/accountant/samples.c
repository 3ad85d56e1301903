#include "accountant/samples.h"

static bool counts_stacks(const sample_accountant *accountant) {
  return accountant->results->plain.wants & WANT_ANY_TREE;
}

void samples_init(sample_accountant *accountant, struct results *results, bool gives_frames,
                  bool finds_inlined) {
  const struct lens *lens = results->lens;
  *accountant = (sample_accountant){
      .results = results,
      .gives_frames = gives_frames,
      .uses_lens = lens_is_active(lens),
      .finder = {.symbols = lens->keys.symbols,
                 .finds_inlined = finds_inlined,
                 .finds_lines = lens_uses(lens, XH_KEY_FILE) || lens_uses(lens, XH_KEY_LINE)}};
  accountant->finds_stacks = gives_frames || accountant->uses_lens || counts_stacks(accountant);
}

void samples_deinit(sample_accountant *accountant) {
  frames_deinit(&accountant->finder);
  free(accountant->shown.items);
  free(accountant->shown_frames.items);
}

static inline bool show(sample_accountant *accountant, uint32_t function, const xh_frame *place) {
  if (!XH_PUSH(accountant->shown, function))
    return false;
  if (!accountant->gives_frames)
    return true;
  xh_frame frame = *place;
  frame.function = function;
  return XH_PUSH(accountant->shown_frames, frame);
}

// `is_kept` tells whether the sample is chosen and under a root. It may then still show no frame.
static bool look_through_lens(sample_accountant *accountant, const xh_sample *sample,
                              uint32_t input, bool *is_kept, failure *error) {
  struct lens *lens = accountant->results->lens;
  const frame_list *stack = &accountant->finder.stack;
  stack_owner owner = {input, sample->thread,
                       sample->traits & XH_SAMPLE_HAS_CPU ? sample->cpu : XH_NONE, sample->command};
  struct site site = {&owner, stack->items[stack->count - 1], sample->values};
  descent state = {.is_chosen = lens_keeps_sample(lens, &site)};
  for (size_t level = 0; state.is_chosen && level < stack->count; level++) {
    site.frame = stack->items[level];
    new_frames added;
    if (!lens_enter(lens, &state, &site, &added, error))
      return false;
    for (uint32_t i = 0; i < added.count; i++)
      if (!show(accountant, added.frames[i], i < added.outer_count ? &(xh_frame){0} : &site.frame))
        return fail_memory(error);
  }
  *is_kept = state.is_under_root;
  return true;
}

static bool find_shown(sample_accountant *accountant, const xh_sample *sample, uint32_t input,
                       bool *is_kept, failure *error) {
  const frame_list *stack = &accountant->finder.stack;
  accountant->shown.count = accountant->shown_frames.count = 0;
  if (!frames_find_stack(&accountant->finder, sample, error))
    return false;
  if (accountant->uses_lens)
    return look_through_lens(accountant, sample, input, is_kept, error);
  size_t count = stack->count, frame_count = accountant->gives_frames ? count : 0;
  if (!XH_RESERVE(accountant->shown, count) || !XH_RESERVE(accountant->shown_frames, frame_count))
    return fail_memory(error);
  uint32_t *shown = accountant->shown.items;
  for (size_t level = 0; level < count; level++)
    shown[level] = stack->items[level].function;
  for (size_t level = 0; level < frame_count; level++)
    accountant->shown_frames.items[level] = stack->items[level];
  accountant->shown.count = count;
  accountant->shown_frames.count = frame_count;
  return true;
}

// `only` is room for the weight of a sample that lists none.
static xh_array weights_of(const metric_table *metrics, const xh_sample *sample, xh_weight *only) {
  *only = (xh_weight){metrics->lead == XH_NONE ? sample->count : sample->period, metrics->lead, 0};
  return sample->weights.count ? sample->weights : xh_array_of(only, 1, sizeof *only);
}

// Outputs count samples if all periods are equal, and a filter must not change their unit.
static void note_periods(struct results *results, const xh_sample *sample) {
  xh_weight only;
  xh_array weights = weights_of(&results->metrics, sample, &only);
  XH_EACH (xh_weight, weight, weights) {
    uint32_t measure = metrics_measure_of(&results->metrics, weight->metric);
    if (measure != XH_NONE)
      measured_note_period(&results->measures[measure], (amount){sample->count, weight->amount});
  }
}

// Sets the sample's weight. `is_counted` tells whether it is of the first metric.
static bool weigh(sample_accountant *accountant, xh_sample *sample, bool *is_counted,
                  failure *error) {
  struct results *results = accountant->results;
  xh_weight only;
  xh_array weights = weights_of(&results->metrics, sample, &only);
  XH_EACH (xh_weight, weight, weights) {
    uint32_t measure = metrics_measure_of(&results->metrics, weight->metric);
    if (measure == 0) {
      *is_counted = true;
      sample->weight = results->metrics.listed.items[0] == 0 ? weight->amount : sample->count;
    }
    if (measure != XH_NONE && accountant->shown.count && counts_stacks(accountant) &&
        !results_add_stack(results, measure, sample->thread, &accountant->shown,
                           (amount){sample->count, weight->amount}, error))
      return false;
  }
  return true;
}

static bool give_frames(const sample_accountant *accountant, xh_sample *sample, arena *storage) {
  size_t count = accountant->shown_frames.count;
  xh_frame *frames = arena_take(storage, count * sizeof *frames);
  for (size_t i = 0; frames && i < count; i++)
    frames[i] = accountant->shown_frames.items[count - 1 - i];
  sample->frames = xh_array_of(frames, count, sizeof *frames);
  return frames;
}

static bool take_sample(sample_accountant *accountant, xh_sample *sample, struct piece *piece,
                        bool *is_passed_on, failure *error) {
  bool is_kept = sample->time >= accountant->window.from && sample->time <= accountant->window.to;
  if (is_kept && accountant->finds_stacks &&
      !find_shown(accountant, sample, piece->input, &is_kept, error))
    return false;
  // Without a frame of its own, its branches may still lie in functions that are shown.
  if (!is_kept || (accountant->finds_stacks && !accountant->shown.count && !sample->branches.count))
    return true;
  return weigh(accountant, sample, is_passed_on, error) &&
         (!accountant->gives_frames || give_frames(accountant, sample, &piece->storage) ||
          fail_memory(error));
}

bool samples_take(sample_accountant *accountant, struct piece *piece, failure *error) {
  struct filter *filter = accountant->results->lens->filter;
  bool has_threads = filter_has_threads(filter);
  size_t kept = 0;
  for (size_t i = 0; i < piece->samples.count; i++) {
    xh_sample *sample = &piece->samples.items[i];
    bool is_passed_on = false;
    if ((!has_threads || filter_keeps_thread(filter, sample->thread)) &&
        !take_sample(accountant, sample, piece, &is_passed_on, error))
      return false;
    if (!is_passed_on)
      note_periods(accountant->results, sample);
    else if (kept++ != i)
      piece->samples.items[kept - 1] = *sample;
  }
  piece->samples.count = kept;
  return true;
}

bool samples_count_ranges(const sample_accountant *accountant, const struct piece *piece,
                          failure *error) {
  range_set *ranges = &accountant->results->ranges[piece->worker];
  for (size_t i = 0; i < piece->samples.count; i++)
    if (!ranges_count_sample(ranges, &piece->samples.items[i]))
      return fail_memory(error);
  return true;
}
