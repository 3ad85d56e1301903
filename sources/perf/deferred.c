#include "perf/deferred.h"

#include "base/limits.h"

typedef struct deferring_thread {
  uint64_t cookie;
  bool has_chain; // for that cookie; a wait that ends later may need it too
  XH_VECTOR(uint8_t) chain;
  XH_VECTOR(taken_sample *) waiting;
} deferring_thread;

enum { COOKIE_SIZE = 8, MARKED_COOKIE_SIZE = 16 };

static bool find_cookie(cursor chain, uint64_t *cookie) {
  if (chain.left < MARKED_COOKIE_SIZE)
    return false;
  take_bytes(&chain, chain.left - MARKED_COOKIE_SIZE);
  bool is_deferred = take_u64(&chain) == USER_IS_DEFERRED;
  *cookie = take_u64(&chain);
  return is_deferred;
}

static bool pass_on(deferred_chains *chains, const deferring_thread *thread, taken_sample sample) {
  uint64_t cookie;
  if (find_cookie(sample.fields.chain, &cookie)) {
    sample.fields.chain.left -= COOKIE_SIZE;
    if (thread->has_chain)
      sample.user_chain = (cursor){thread->chain.items, thread->chain.count,
                                   sample.fields.chain.is_big_endian, false};
    else
      sample.end = END_NEVER_FOLLOWED;
  }
  return chains->take(chains->context, &sample);
}

static bool release(deferred_chains *chains, deferring_thread *thread) {
  bool is_good = true;
  for (size_t i = 0; i < thread->waiting.count; i++) {
    taken_sample *held = thread->waiting.items[i];
    is_good = is_good && pass_on(chains, thread, *held);
    chains->held_bytes -= sample_size(held);
    sample_destroy(held);
  }
  thread->waiting.count = 0;
  return is_good;
}

// A new cookie means that the thread has left the kernel since. NULL when memory runs out.
static deferring_thread *turn_to(deferred_chains *chains, uint32_t thread_id, uint64_t cookie) {
  if (!XH_EXTEND(chains->threads, chains->by_thread_id.count + 1))
    return NULL;
  uint32_t index = xh_map_number(&chains->by_thread_id, thread_id);
  deferring_thread *thread = index == XH_NONE ? NULL : &chains->threads.items[index];
  if (!thread || thread->cookie == cookie)
    return thread;
  if (!release(chains, thread))
    return NULL;
  thread->cookie = cookie;
  thread->has_chain = false;
  return thread;
}

static bool hold(deferred_chains *chains, deferring_thread *thread, const taken_sample *sample) {
  taken_sample *held = sample_hold(sample);
  if (!held || !XH_PUSH(thread->waiting, held)) {
    sample_destroy(held);
    return false;
  }
  chains->held_bytes += sample_size(held);
  return chains->held_bytes <= MAX_PERF_HELD_BYTES || deferred_finish(chains);
}

bool deferred_submit(deferred_chains *chains, const taken_sample *sample) {
  uint32_t thread_id = sample->fields.thread_id;
  uint64_t cookie;
  if (find_cookie(sample->fields.chain, &cookie)) {
    deferring_thread *thread = turn_to(chains, thread_id, cookie);
    return thread &&
           (thread->has_chain ? pass_on(chains, thread, *sample) : hold(chains, thread, sample));
  }
  // The samples of a thread keep their order, whatever their events.
  uint32_t index = chains->held_bytes ? xh_map_find(&chains->by_thread_id, thread_id) : XH_NONE;
  if (index != XH_NONE && chains->threads.items[index].waiting.count)
    return hold(chains, &chains->threads.items[index], sample);
  return chains->take(chains->context, sample);
}

bool deferred_apply(deferred_chains *chains, const perf_event *event, cursor *body) {
  uint64_t cookie = take_u64(body);
  cursor chain = take_list(body, take_u64(body), sizeof(uint64_t));
  record_origin origin = take_origin(event, body);
  if (body->is_overrun)
    return true;
  deferring_thread *thread = turn_to(chains, origin.thread_id, cookie);
  if (!thread || !XH_RESERVE(thread->chain, chain.left + 1))
    return false;
  memcpy(thread->chain.items, chain.next, chain.left);
  thread->chain.count = chain.left;
  thread->has_chain = true;
  return release(chains, thread);
}

bool deferred_finish(deferred_chains *chains) {
  for (size_t i = 0; i < chains->threads.count; i++)
    if (!release(chains, &chains->threads.items[i]))
      return false;
  return true;
}

void deferred_deinit(deferred_chains *chains) {
  for (size_t i = 0; i < chains->threads.count; i++) {
    deferring_thread *thread = &chains->threads.items[i];
    for (size_t held = 0; held < thread->waiting.count; held++)
      sample_destroy(thread->waiting.items[held]);
    free(thread->waiting.items);
    free(thread->chain.items);
  }
  free(chains->threads.items);
  xh_map_deinit(&chains->by_thread_id);
}
