/* Analyses that a plugin asks for, each with a host of its own. */
#include "base/signals.h"
#include "base/sized.h"
#include "host/options.h"
#include "host/recordings.h"
#include "host/services.h"
#include "host/settings.h"

#include <stdio.h>

static xh_array inputs(const xh_host *host) { return view_of(host)->owner->options->inputs; }

// The subscriber of such an analysis.
typedef struct errand {
  host_view *view;
  const xh_analysis_request *request;
  bool has_failed;
} errand;

static bool deliver(void *context, uint32_t stream, xh_batch batch, unsigned worker) {
  (void)worker;
  errand *self = context;
  const xh_analysis_request *request = self->request;
  const char *outer = signals_blame(self->view->owner->label);
  int32_t status = (stream == XH_WANT_CALLS ? request->on_calls : request->on_samples)(
      request->state, &self->view->host, &batch);
  signals_blame(outer);
  self->has_failed = status < XH_OK;
  return status == XH_OK;
}

static bool is_alive(void *context) { return !((errand *)context)->has_failed; }

static bool has_key(xh_array facts, const char *key) {
  XH_EACH (xh_fact, fact, facts) {
    if (strcmp(fact->key, key) == 0)
      return true;
  }
  return false;
}

// Stores all the values that `choices` has for one option.
static bool replace_option(host_view *view, xh_array choices, const char *key,
                           host_options *options, failure *error) {
  const xh_option *option = option_named(host_option_table(), key);
  if (!option || !host_option_is_choice(option))
    return fail(error, "--%s is no choice that an analysis can change", key);
  setting_list settings = {0};
  bool has_room = true;
  XH_EACH (xh_fact, choice, choices) {
    const char *value = option->type == XH_FLAG && !*choice->value ? "true" : choice->value;
    setting given = {.key = key, .value = arena_printf(&view->text, "%s", value)};
    has_room =
        has_room && given.value && (strcmp(choice->key, key) != 0 || XH_PUSH(settings, given));
  }
  bool is_stored = (has_room || fail_memory(error)) &&
                   options_apply(xh_array_of(option, 1, sizeof *option), &settings, NULL, options,
                                 &view->text, error);
  free(settings.items);
  return is_stored;
}

// `choices` has the run's, and then those of the analysis.
static bool replace_choices(host_view *view, xh_array wanted, host_options *options,
                            xh_array *choices, failure *error) {
  xh_fact *all = arena_take(&view->text, ((size_t)choices->count + wanted.count) * sizeof *all);
  if (!all)
    return fail_memory(error);
  size_t count = 0;
  XH_EACH (xh_fact, choice, *choices) {
    if (!has_key(wanted, choice->key))
      all[count++] = *choice;
  }
  XH_EACH (xh_fact, choice, wanted) {
    if (!replace_option(view, wanted, choice->key, options, error))
      return false;
    const xh_option *option = option_named(host_option_table(), choice->key);
    all[count] = (xh_fact){option->name, arena_printf(&view->text, "%s", choice->value)};
    if (!all[count++].value)
      return fail_memory(error);
  }
  *choices = xh_array_of(all, count, sizeof *all);
  return true;
}

static bool choose_inputs(host_view *view, const char *path, host_options *options,
                          failure *error) {
  if (path) {
    xh_string kept = arena_printf(&view->text, "%s", path);
    options->inputs = xh_array_of(arena_copy(&view->text, &kept, sizeof kept), 1, sizeof kept);
    return (kept && options->inputs.items) || fail_memory(error);
  }
  XH_EACH (xh_string, input, options->inputs) {
    if (is_readable_once(*input))
      return fail(error, "%s cannot be read again; save it to a file", input_name(*input));
  }
  return true;
}

static bool run_separately(host_view *view, const xh_analysis_request *request, failure *error) {
  const analysis_settings *common = &view->owner->view.analysis->settings;
  host_options options = *view->owner->options;
  xh_array choices = common->choices;
  if (request->binaries.count)
    options.binaries = request->binaries;
  options.keep_going |= (request->flags & XH_ANALYSE_KEEP_GOING) != 0;
  options.deduce_sibling_calls |= (request->flags & XH_ANALYSE_DEDUCE_SIBLING_CALLS) != 0;
  if (!choose_inputs(view, request->path, &options, error) ||
      !recordings_unfold(&options, &view->text, error) ||
      !replace_choices(view, request->choices, &options, &choices, error))
    return false;
  analysis_settings settings = settings_from(&options, common->inputs.sources, choices);
  settings.symbols.store = common->symbols.store;
  errand self = {view, request, false};
  subscriber reader = {
      .wants = view->wants, .context = &self, .deliver = deliver, .is_alive = is_alive};
  return (view->analysis = analysis_create(&settings, error)) &&
         analysis_can_feed(view->analysis, "it", view->wants, request->needs, error) &&
         analysis_run(view->analysis, xh_array_of(&reader, 1, sizeof reader), error) &&
         (!self.has_failed || fail(error, "it could not take the events"));
}

static uint32_t servable_wishes(const xh_analysis_request *request) {
  uint32_t streams =
      (request->on_calls ? XH_WANT_CALLS : 0) | (request->on_samples ? XH_WANT_SAMPLES : 0);
  return request->wants & ~((WANT_ANY_STREAM & ~streams) | (streams ? 0 : WANT_ANY_FORM));
}

static const xh_host *analyse(const xh_host *host, const xh_analysis_request *given) {
  instance *owner = view_of(host)->owner;
  xh_analysis_request request;
  copy_sized(&request, sizeof request, given, given->size);
  failure error = {0};
  host_view *view =
      XH_RESERVE(owner->analyses, owner->analyses.count + 1) ? malloc(sizeof *view) : NULL;
  if (view) {
    owner->analyses.items[owner->analyses.count++] = view;
    *view = (host_view){services_host(), owner, NULL, servable_wishes(&request),
                        .notices = {console_notice_count(), SIZE_MAX}};
  }
  const char *outer = signals_blame(NULL);
  bool has_run = view ? run_separately(view, &request, &error) : fail_memory(&error);
  signals_blame(outer);
  if (has_run)
    return &view->host;
  if (request.error) {
    snprintf(request.error, request.error_size, "%s", error.text);
  } else {
    instance_report(owner, &error);
    owner->has_bad_usage |= error.is_usage;
  }
  services_release(owner, view);
  return NULL;
}

void services_release(instance *owner, const host_view *view) {
  for (size_t i = 0; i < owner->analyses.count; i++) {
    host_view *kept = owner->analyses.items[i];
    if (kept != view)
      continue;
    owner->analyses.items[i] = owner->analyses.items[--owner->analyses.count];
    analysis_destroy(kept->analysis);
    arena_deinit(&kept->text);
    free(kept);
    return;
  }
}

static void release(const xh_host *host, const xh_host *released) {
  services_release(view_of(host)->owner, view_of(released));
}

const xh_compare_service compare_service = {sizeof compare_service, 0, inputs, analyse, release};
