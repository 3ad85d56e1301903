#include "base/descriptor.h"
#include "base/signals.h"
#include "check/check_plugin.h"
#include "cli/command_line.h"
#include "cli/config.h"
#include "cli/describe.h"
#include "cli/help.h"
#include "commands/commands.h"
#include "compat/compat.h"
#include "host/console.h"
#include "host/job.h"
#include "record/process.h"
#include "record/record.h"

#include <errno.h>
#include <xhost/kit/write.h>

typedef struct program {
  struct plan wanted;
  struct loader plugins;
  struct job work;
  const translator *tool;
  int recorded_status; // as of waitpid
} program;

static bool read_words(program *self, char **words, xh_output *out, failure *error) {
  self->tool = translator_for(program_invocation_short_name);
  if (!self->tool && *words && (self->tool = translator_for(*words)))
    words++;
  if (!self->tool)
    return command_line_read(words, &self->wanted, &self->plugins, error);
  return loader_add_default_folders(&self->plugins, error) &&
         self->tool->translate(words, &self->wanted, out, error);
}

static bool print_help(program *self, xh_output *out, failure *error) {
  if (!self->wanted.help_step) {
    help_for_host(out, &self->plugins);
    return true;
  }
  const loaded_plugin *loaded = plan_step_load(self->wanted.help_step, &self->plugins, error);
  if (loaded)
    help_for_plugin(out, loaded);
  return loaded != NULL;
}

// Does all that comes before a run, or instead of one.
static bool prepare(program *self, xh_output *out, failure *error) {
  switch (self->wanted.action) {
  case ACTION_RUN:
    return job_prepare(&self->work, &self->wanted, &self->plugins, error);
  case ACTION_PRINT_CONFIG:
    return job_prepare(&self->work, &self->wanted, &self->plugins, error) &&
           config_print(out, &self->wanted, &self->work, error);
  case ACTION_HELP:
    return print_help(self, out, error);
  case ACTION_VERSION:
    xh_printf(out, "xhost %s (plugin ABI %u)\n", XHOST_VERSION, XH_ABI_MAJOR);
    return true;
  case ACTION_DESCRIBE:
    return describe(out, &self->wanted, &self->plugins, error);
  case ACTION_LIST_PLUGINS:
    help_list_plugins(out, &self->plugins);
    return true;
  default:
    return true;
  }
}

static int run(program *self, char **words) {
  failure error = {0};
  output_file *out = output_open("-", &error);
  bool is_prepared = out && read_words(self, words, &out->stream, &error) &&
                     prepare(self, &out->stream, &error) && output_complete(out, &error);
  if (out)
    output_destroy(out);
  if (is_prepared && self->wanted.action == ACTION_CHECK_PLUGIN)
    return check_plugin(&self->wanted, &self->plugins);
  if (is_prepared && self->wanted.action == ACTION_RECORD) {
    self->recorded_status = record_run(&self->wanted, &self->plugins);
    return STATUS_DONE;
  }
  int status = !is_prepared                        ? report_failure(&error)
               : self->wanted.action == ACTION_RUN ? job_run(&self->work)
                                                   : STATUS_DONE;
  return self->tool && status == STATUS_USAGE ? STATUS_FAILED : status;
}

int main(int count, char **words) {
  descriptor_fill_standard_streams();
  process_remember_signals();
  signals_install();
  void *signal_stack = signals_guard_thread();
  console_install();
  program self = {.plugins = {.commands = built_in_commands}};
  int status = run(&self, count ? words + 1 : words);
  job_deinit(&self.work);
  plan_deinit(&self.wanted);
  loader_deinit(&self.plugins);
  signals_release_thread(signal_stack);
  return self.recorded_status ? process_mimic(self.recorded_status) : status;
}
