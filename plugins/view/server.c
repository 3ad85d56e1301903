// The HTTP server. Its threads run within `finish`, so that answers may use the host's services.
#include "view.h"

#include <errno.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

enum { IDLE_SECONDS = 600, MOST_CONNECTIONS = 64, CONNECTION_BYTES = 1 << 17 };

static bool make_token(struct server *server) {
  unsigned char bytes[TOKEN_BYTES];
  if (getentropy(bytes, sizeof bytes) != 0) {
    xh_report(server->host, XH_ERROR, "cannot get random bytes: %s", strerror(errno));
    return false;
  }
  for (size_t i = 0; i < sizeof bytes; i++)
    snprintf(server->token + 2 * i, 3, "%02x", bytes[i]);
  return true;
}

bool server_init(struct server *server, const xh_host *host, unsigned port) {
  server->host = host;
  pthread_rwlock_init(&server->runs_lock, NULL);
  pthread_mutex_init(&server->runs.page_lock, NULL);
  server->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  struct sockaddr_in place = {.sin_family = AF_INET,
                              .sin_port = htons((uint16_t)port),
                              .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof place;
  if (server->listener < 0 ||
      setsockopt(server->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
      bind(server->listener, (struct sockaddr *)&place, size) != 0 ||
      listen(server->listener, MOST_CONNECTIONS) != 0 ||
      getsockname(server->listener, (struct sockaddr *)&place, &size) != 0) {
    xh_report(host, XH_ERROR, "cannot listen on 127.0.0.1:%u: %s%s", port, strerror(errno),
              port ? "; leave out --port to get a free one" : "");
    return false;
  }
  server->port = ntohs(place.sin_port);
  if (!make_token(server))
    return false;
  snprintf(server->address, sizeof server->address, "http://127.0.0.1:%u/%s/", server->port,
           server->token);
  return true;
}

// Another site can make its own name lead to 127.0.0.1, but then that name is the Host.
static bool is_own_host(const struct server *server, const char *host) {
  static const char *const names[] = {"127.0.0.1", "localhost"};
  for (size_t i = 0; host && i < sizeof names / sizeof *names; i++) {
    char own[32];
    snprintf(own, sizeof own, "%s:%u", names[i], server->port);
    if (strcasecmp(host, own) == 0 || (server->port == 80 && strcasecmp(host, names[i]) == 0))
      return true;
  }
  return false;
}

// What follows "/TOKEN/", or NULL. The time it takes does not tell how much of the token was right.
static const char *path_below_token(const struct server *server, const char *path) {
  size_t size = sizeof server->token - 1;
  if (strlen(path) < size + 2)
    return NULL;
  unsigned differences = (unsigned)(path[0] ^ '/') | (unsigned)(path[size + 1] ^ '/');
  for (size_t i = 0; i < size; i++)
    differences |= (unsigned)(path[i + 1] ^ server->token[i]);
  return differences ? NULL : path + size + 2;
}

static enum MHD_Result send_body(struct MHD_Connection *connection, unsigned status,
                                 const char *type, xh_text body) {
  const char *const headers[][2] = {{"Content-Type", type},
                                    {"Cache-Control", "no-store"},
                                    {"Content-Security-Policy", "frame-ancestors 'none'"},
                                    {"Cross-Origin-Resource-Policy", "same-origin"},
                                    {"Referrer-Policy", "no-referrer"},
                                    {"X-Content-Type-Options", "nosniff"}};
  struct MHD_Response *response =
      MHD_create_response_from_buffer(body.size, (void *)body.bytes, MHD_RESPMEM_MUST_COPY);
  if (!response)
    return MHD_NO;
  enum MHD_Result result = MHD_YES;
  for (size_t i = 0; result == MHD_YES && i < sizeof headers / sizeof *headers; i++)
    result = MHD_add_response_header(response, headers[i][0], headers[i][1]);
  result = result == MHD_YES ? MHD_queue_response(connection, status, response) : MHD_NO;
  MHD_destroy_response(response);
  return result;
}

static enum MHD_Result on_request(void *opaque, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *upload,
                                  size_t *upload_size, void **progress) {
  (void)version;
  (void)upload;
  struct server *server = opaque;
  bool is_get = strcmp(method, MHD_HTTP_METHOD_GET) == 0;
  // An answer to the first call, which has only the headers, would close the connection.
  if (is_get && (!*progress || *upload_size)) {
    *progress = server;
    *upload_size = 0;
    return MHD_YES;
  }
  const char *host = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_HOST);
  const char *path = is_own_host(server, host) ? path_below_token(server, url) : NULL;
  xh_buffer body;
  xh_output *out = xh_buffer_init(&body);
  unsigned status = !path    ? MHD_HTTP_FORBIDDEN
                    : is_get ? answer(&body, server, connection, path)
                             : MHD_HTTP_METHOD_NOT_ALLOWED;
  if (!path)
    xh_put(out, "Use the whole address that xhost view printed. It is new each time.\n");
  status = out->flags & XH_OUTPUT_BROKEN ? MHD_HTTP_INTERNAL_SERVER_ERROR : status;
  const char *type = status != MHD_HTTP_OK ? "text/plain; charset=utf-8"
                     : *path               ? "application/json"
                                           : "text/html; charset=utf-8";
  enum MHD_Result result = send_body(connection, status, type, xh_buffer_text(&body));
  xh_buffer_deinit(&body);
  return result;
}

// One that is ignored, as under nohup, stays so.
static sigset_t ending_signals(void) {
  static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
  sigset_t set;
  sigemptyset(&set);
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
    struct sigaction action;
    if (sigaction(numbers[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&set, numbers[i]);
  }
  return set;
}

bool server_start(struct server *server) {
  // First, so that the server's threads inherit it.
  sigset_t signals = ending_signals();
  pthread_sigmask(SIG_BLOCK, &signals, NULL);
  server->daemon = MHD_start_daemon(
      MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
      on_request, server, MHD_OPTION_LISTEN_SOCKET, server->listener, MHD_OPTION_CONNECTION_TIMEOUT,
      (unsigned)IDLE_SECONDS, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
      MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES, MHD_OPTION_END);
  if (!server->daemon) {
    xh_report(server->host, XH_ERROR, "cannot start the server: %s", strerror(errno));
    pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
    return false;
  }
  server->listener = -1;
  return true;
}

void server_serve(struct server *server) {
  sigset_t signals = ending_signals();
  int number;
  sigwait(&signals, &number);
  // A second signal ends the program without waiting for a slow answer.
  pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
  MHD_stop_daemon(server->daemon);
}

void server_deinit(struct server *server) {
  if (!server->host)
    return;
  if (server->listener >= 0)
    close(server->listener);
  runs_deinit(&server->runs);
  pthread_rwlock_destroy(&server->runs_lock);
  pthread_mutex_destroy(&server->runs.page_lock);
}
