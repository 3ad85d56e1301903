// The parts of the view plugin. A function that fails has reported why.
#ifndef VIEW_H
#define VIEW_H

#include <microhttpd.h>
#include <xhost/kit/strings.h>
#include <xhost/views/page.h>
#include <xhost/xhost.h>

// The inputs, read with one metric and one grouping.
struct run {
  xh_page *page; // NULL if there is no such run
  const xh_host *host;
  uint32_t serial; // tells a browser's tab whether its numbers still hold
  char *metric;    // as picked; empty for the command line's
  char *grouping;
};

struct runs {
  struct run given;          // as on the command line
  struct run picked;         // the last that the page's pickers asked for
  pthread_mutex_t page_lock; // one for both pages
  xh_strings argument_names;
  char failure[1000]; // of the last pick
};

// NULL without memory, which is not reported.
xh_page *runs_create_page(struct runs *runs);
// Notes the names that --by could take, from a few of the batch's calls.
void runs_note_arguments(struct runs *runs, const xh_batch *batch);
// Reads the inputs again if need be. NULL with the reason in `failure`.
struct run *runs_pick(struct runs *runs, const char *metric, const char *grouping);
// NULL if it is gone.
struct run *runs_find(struct runs *runs, uint64_t serial);
// The members "serial" and, if the inputs can be read again, "metrics", "groupings" and "grouping".
void runs_put_choices(xh_output *out, const struct runs *runs, const struct run *run);
void runs_deinit(struct runs *runs);

enum { TOKEN_BYTES = 16 };

struct server {
  const xh_host *host;
  const char *title;
  struct runs runs;
  int listener; // -1 once the daemon has it
  unsigned port;
  char token[2 * TOKEN_BYTES + 1];
  char address[96];
  struct MHD_Daemon *daemon;
  // Each connection has a thread. An answer holds this, as a writer if it may replace a run, and
  // then the runs' `page_lock`.
  pthread_rwlock_t runs_lock;
};

// Takes the port, or a free one for 0. Nothing is answered before server_start.
bool server_init(struct server *server, const xh_host *host, unsigned port);
bool server_start(struct server *server);
// Waits for a signal that asks the program to end, and stops the server.
void server_serve(struct server *server);
void server_deinit(struct server *server);

// Writes the body for a path below the token, and returns the status.
unsigned answer(xh_buffer *body, struct server *server, struct MHD_Connection *connection,
                const char *path);

// Failing is only worth a note.
void open_browser(const xh_host *host, const char *address);

#endif
