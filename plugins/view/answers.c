// Reads the page's questions, as views/web/page/data.js asks them, and has them answered.
#include "view.h"

#include <ctype.h>
#include <errno.h>

enum { MOST_ROWS = 1000 };

struct request {
  struct MHD_Connection *connection;
  bool is_malformed;
  xh_page_row rows[MOST_ROWS];
};

static const char *text_of(const struct request *request, const char *key) {
  const char *text = MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, key);
  return text ? text : "";
}

// Moves `*text` past the digits.
static uint64_t take_number(struct request *request, const char **text, uint64_t most) {
  char *end;
  errno = 0;
  uint64_t number = strtoull(*text, &end, 10);
  request->is_malformed |= !isdigit((unsigned char)**text) || errno || number > most;
  *text = end;
  return number;
}

static uint64_t number_of(struct request *request, const char *key, uint64_t absent,
                          uint64_t most) {
  const char *text = text_of(request, key);
  uint64_t number = *text ? take_number(request, &text, most) : absent;
  request->is_malformed |= *text != '\0';
  return number;
}

// As in "0.3-0.4-2.0": the lane and depth of each.
static xh_array rows_of(struct request *request) {
  size_t count = 0;
  const char *text = text_of(request, "rows");
  for (; *text && count < MOST_ROWS && !request->is_malformed; text += *text == '-') {
    xh_page_row *row = &request->rows[count++];
    row->lane = (uint32_t)take_number(request, &text, UINT32_MAX);
    text += *text == '.';
    row->depth = (uint32_t)take_number(request, &text, UINT32_MAX);
  }
  request->is_malformed |= *text != '\0';
  return xh_array_of(request->rows, count, sizeof *request->rows);
}

static xh_page_question question_of(struct request *request) {
  return (xh_page_question){.from = number_of(request, "from", 0, UINT64_MAX),
                            .to = number_of(request, "to", UINT64_MAX, UINT64_MAX),
                            .call = number_of(request, "call", 0, UINT64_MAX),
                            .known_names = (uint32_t)number_of(request, "names", 0, UINT32_MAX),
                            .thread = (uint32_t)number_of(request, "thread", XH_NONE, UINT32_MAX),
                            .function =
                                (int32_t)(uint32_t)number_of(request, "function", 0, UINT32_MAX),
                            .cells = (uint32_t)number_of(request, "cells", 0, UINT32_MAX),
                            .has_range = *text_of(request, "to") != '\0',
                            .rows = rows_of(request)};
}

// NULL if the path is no question.
static xh_page_answer *answerer_of(const char *path) {
  static const struct {
    const char *path;
    xh_page_answer *answer;
  } routes[] = {{"run", xh_put_page_run},
                {"view", xh_put_page_view},
                {"marks", xh_put_page_marks},
                {"study", xh_put_page_study},
                {"call", xh_put_page_call}};
  for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
    if (strcmp(path, routes[i].path) == 0)
      return routes[i].answer;
  return NULL;
}

static unsigned refuse(xh_buffer *body, unsigned status, const char *reason) {
  xh_buffer_clear(body);
  xh_put_plain(&body->output, reason);
  return status;
}

static unsigned conclude(xh_buffer *body, bool is_made) {
  return is_made ? MHD_HTTP_OK
                 : refuse(body, MHD_HTTP_INTERNAL_SERVER_ERROR,
                          "xhost view could not answer; its terminal says why");
}

static unsigned answer_in_turn(xh_buffer *body, struct server *server, struct request *request,
                               const char *path) {
  xh_output *out = &body->output;
  struct runs *runs = &server->runs;
  if (!*path)
    return conclude(body, xh_put_page(out, runs->given.page, server->title));
  xh_page_answer *answerer = answerer_of(path);
  if (!answerer)
    return refuse(body, MHD_HTTP_NOT_FOUND, "there is no such page");
  xh_page_question question = question_of(request);
  uint64_t serial = number_of(request, "run", runs->given.serial, UINT64_MAX);
  if (request->is_malformed)
    return refuse(body, MHD_HTTP_BAD_REQUEST, "the address has a malformed number");
  bool is_pick = answerer == xh_put_page_run;
  struct run *run = is_pick ? runs_pick(runs, text_of(request, "metric"), text_of(request, "by"))
                            : runs_find(runs, serial);
  if (!run)
    return is_pick ? refuse(body, MHD_HTTP_CONFLICT, runs->failure)
                   : refuse(body, MHD_HTTP_GONE,
                            "another tab has picked another metric or grouping; reload this one");
  xh_put_char(out, '{');
  if (is_pick) {
    runs_put_choices(out, runs, run);
    xh_put_char(out, ',');
  }
  bool is_made = answerer(out, run->page, &question);
  xh_put_char(out, ',');
  is_made = is_made && xh_put_page_names(out, run->page, &question);
  xh_put_char(out, '}');
  return conclude(body, is_made);
}

unsigned answer(xh_buffer *body, struct server *server, struct MHD_Connection *connection,
                const char *path) {
  struct request request = {.connection = connection};
  if (*text_of(&request, "metric") || *text_of(&request, "by"))
    pthread_rwlock_wrlock(&server->runs_lock);
  else
    pthread_rwlock_rdlock(&server->runs_lock);
  pthread_mutex_lock(&server->runs.page_lock);
  unsigned status = answer_in_turn(body, server, &request, path);
  pthread_mutex_unlock(&server->runs.page_lock);
  pthread_rwlock_unlock(&server->runs_lock);
  return status;
}
