#include "host/instance.h"

#include "base/message.h"
#include "base/read_files.h"
#include "base/signals.h"
#include "host/services.h"
#include "host/values.h"

#include <string.h>
#include <xhost/kit/report.h>

enum { WORKER_ALIGNMENT = 64 }; // so that two workers' states share no cache line

xh_output *instance_open_output(instance *self, const char *path, failure *error) {
  output_file *file = XH_RESERVE(self->outputs, self->outputs.count + 1) || fail_memory(error)
                          ? output_open(path, error)
                          : NULL;
  if (!file)
    return NULL;
  self->outputs.items[self->outputs.count++] = file;
  return &file->stream;
}

bool instance_is_alive(const instance *self) { return self->phase <= PHASE_SATED; }

bool instance_reads_separately(const instance *self) {
  return self->loaded->plugin.wants & XH_WANT_SEPARATE_INPUTS;
}

void instance_report(instance *self, const failure *error) {
  self->has_explained = true;
  message(XH_ERROR, "%s: %s", self->label, error->text);
}

static void check_outputs(instance *self) {
  for (size_t i = 0; i < self->outputs.count && instance_is_alive(self); i++) {
    const output_file *file = self->outputs.items[i];
    if (!(file->stream.flags & XH_OUTPUT_BROKEN))
      continue;
    if (!output_lost_its_reader(file)) {
      failure error = {0};
      output_check(file, &error);
      instance_report(self, &error);
      self->phase = PHASE_FAILED;
    } else if (self->outputs.count == 1) {
      self->phase = PHASE_UNHEARD;
    }
  }
}

static void take_status(instance *self, int32_t status) {
  if (status < XH_OK && !atomic_exchange(&self->has_explained, true))
    message(XH_ERROR, "%s: the plugin failed without saying why", self->label);
  if (status < XH_OK)
    self->phase = PHASE_FAILED;
  check_outputs(self);
}

static bool make_workers(instance *self, unsigned count) {
  size_t size = self->loaded->plugin.worker_size;
  size = (size + WORKER_ALIGNMENT - 1) / WORKER_ALIGNMENT * WORKER_ALIGNMENT;
  while (size && self->workers.count < count) {
    void *worker = aligned_alloc(WORKER_ALIGNMENT, size);
    if (!worker || !XH_PUSH(self->workers, memset(worker, 0, size))) {
      free(worker);
      return false;
    }
  }
  return true;
}

void instance_start(instance *self, struct analysis *analysis) {
  const xh_plugin *plugin = &self->loaded->plugin;
  xh_subscription subscription = {sizeof subscription, plugin->wants, plugin->needs, 0};
  self->view = (host_view){services_host(), self, analysis, .notices = {0, SIZE_MAX}};
  const char *outer = signals_blame(self->label);
  int32_t status =
      plugin->start ? plugin->start(self->state, &self->view.host, &subscription) : XH_OK;
  signals_blame(outer);
  self->has_bad_usage |= status == XH_BAD_USAGE;
  self->view.wants = subscription.wants;
  self->needs = subscription.needs;
  self->levels = subscription.levels;
  if (status >= XH_OK && !make_workers(self, analysis_workers(analysis)))
    status = xh_out_of_memory(&self->view.host);
  take_status(self, status);
}

static bool deliver(void *context, uint32_t stream, xh_batch batch, unsigned worker) {
  instance *self = context;
  const xh_plugin *plugin = &self->loaded->plugin;
  xh_batch_callback callback = stream == XH_WANT_RECORDS ? plugin->on_records
                               : stream == XH_WANT_CALLS ? plugin->on_calls
                                                         : plugin->on_samples;
  if (callback && self->phase == PHASE_TAKING) {
    batch.worker = self->workers.count ? self->workers.items[worker] : NULL;
    const char *outer = signals_blame(self->label);
    int32_t status = callback(self->state, &self->view.host, &batch);
    signals_blame(outer);
    instance_phase taking = PHASE_TAKING;
    if (status == XH_DONE)
      atomic_compare_exchange_strong(&self->phase, &taking, PHASE_SATED);
    take_status(self, status);
  }
  return self->phase == PHASE_TAKING;
}

static bool is_alive(void *context) { return instance_is_alive(context); }

subscriber instance_subscriber(instance *self) {
  return (subscriber){self->view.wants, self->levels, self->workers.count > 0, self,
                      deliver,          is_alive};
}

static void merge_workers(instance *self) {
  const xh_plugin *plugin = &self->loaded->plugin;
  for (size_t i = 0; i < self->workers.count; i++) {
    if (plugin->merge)
      take_status(self, plugin->merge(self->state, &self->view.host, self->workers.items[i]));
    free(self->workers.items[i]);
  }
  self->workers.count = 0;
}

static bool complete_outputs(instance *self, failure *error) {
  for (size_t i = 0; i < self->outputs.count; i++)
    if (!output_complete(self->outputs.items[i], error))
      return false;
  return true;
}

// All are written out and checked before any is renamed, so that a full disk replaces none of them.
static bool publish_outputs(instance *self, failure *error) {
  for (size_t i = 0; i < self->outputs.count; i++) {
    const output_file *file = self->outputs.items[i];
    if (file->target && read_files_include(file->target))
      return fail_usage(error, "it would overwrite %s, which this run has read", file->path);
  }
  for (size_t i = 0; i < self->outputs.count; i++)
    if (!output_publish(self->outputs.items[i], error))
      return false;
  return true;
}

static void settle_outputs(instance *self, bool (*step)(instance *self, failure *error)) {
  failure error = {0};
  if (!instance_is_alive(self) || step(self, &error))
    return;
  instance_report(self, &error);
  self->has_bad_usage |= error.is_usage;
  self->phase = PHASE_FAILED;
}

void instance_finish(instance *self) {
  const xh_plugin *plugin = &self->loaded->plugin;
  const char *outer = signals_blame(self->label);
  merge_workers(self);
  if (plugin->finish && instance_is_alive(self)) {
    int32_t status = plugin->finish(self->state, &self->view.host);
    self->has_regressed = status == XH_REGRESSED;
    self->has_bad_usage |= status == XH_BAD_USAGE;
    take_status(self, status);
  }
  signals_blame(outer);
  settle_outputs(self, complete_outputs);
}

void instance_publish(instance *self) { settle_outputs(self, publish_outputs); }

void instance_deinit(instance *self) {
  const char *outer = signals_blame(self->label);
  merge_workers(self);
  if (self->state && self->loaded->plugin.destroy)
    self->loaded->plugin.destroy(self->state);
  signals_blame(outer);
  while (self->analyses.count)
    services_release(self, self->analyses.items[0]);
  for (size_t i = 0; i < self->outputs.count; i++)
    output_destroy(self->outputs.items[i]);
  free(self->analyses.items);
  free(self->outputs.items);
  free(self->workers.items);
  free(self->notices.items);
  free(self->state);
}
