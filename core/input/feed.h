/* The host's side of xh_feed. Its functions are in the files feed*.c, by subject. */
#ifndef INPUT_FEED_H
#define INPUT_FEED_H

#include "accountant/piece.h"
#include "input/inputs.h"

#include <stdatomic.h>
#include <xhost/kit/feed.h>

/* One way in for a source. The reader has its own, and each `decode` gets another. */
struct channel {
  xh_feed feed; /* first, so that the feed leads back here */
  struct reader *reader;
  struct piece *piece;    /* during `read` and `decode` */
  failure *error;         /* during any callback */
  uint32_t record_stride; /* of the last `reserve` */
};

struct reader {
  struct channel channel;
  xh_feed blank_feed; /* as it was made, for `decode` to copy while `read` uses the channel */
  input_set *set;
  uint32_t index;
  void *state;                   /* the source's */
  void **workers;                /* the source's state for each, made when first needed */
  const xh_format *format;       /* during `open` */
  struct tape *tape;             /* if it reads, or has read, ahead of its turn */
  struct waiting_calls *waiting; /* that tape's */
  uint32_t metric_count;         /* that this `open` has added */
  bool is_muted;                 /* what it reports was, or will be, reported by another reading */
  bool was_opened;
  bool is_advising;
  atomic_bool has_content;
};

static inline struct channel *channel_of(const xh_feed *feed) { return (struct channel *)feed; }
static inline struct reader *reader_of(const xh_feed *feed) { return channel_of(feed)->reader; }
static inline input_set *set_of(const xh_feed *feed) { return reader_of(feed)->set; }
static inline xh_input *input_of(const xh_feed *feed) {
  return &set_of(feed)->inputs[reader_of(feed)->index];
}
static inline input_state *state_of(const xh_feed *feed) {
  return &set_of(feed)->states[reader_of(feed)->index];
}

/* A source that asks while it is being opened has not yet said; only ready results can wait. */
static inline bool feed_has_events(const xh_feed *feed) {
  uint32_t contents = input_of(feed)->contents;
  return !contents || contents & (XH_INPUT_RECORDS | XH_INPUT_SAMPLES);
}

/* Runs a statement that may set `error`, and names the input in a failure that is new. */
#define IN_INPUT(feed, ...)                                                                        \
  do {                                                                                             \
    failure *error = channel_of(feed)->error;                                                      \
    bool had_failed = error->has_failed;                                                           \
    __VA_ARGS__;                                                                                   \
    if (!had_failed && error->has_failed)                                                          \
      fail_at_place(error, input_of(feed), XH_NO_PLACE);                                           \
  } while (0)

/* The piece to add to, or NULL if the input has failed. */
struct piece *feed_piece(const xh_feed *feed);

/* Each sets some of the feed's functions. */
void feed_offer_basics(xh_feed *feed);
void feed_offer_symbols(xh_feed *feed);
void feed_offer_events(xh_feed *feed);
void feed_offer_results(xh_feed *feed);

#endif
