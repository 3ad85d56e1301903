/* Samples its own registers and stack, and writes them to standard output as perf records them.
 * It needs no C library, so it builds for both machines anywhere. See make. */
typedef unsigned long word;

#define FRAME __attribute__((noinline, disable_tail_calls))

enum { SAMPLES = 150, SIGUSR1 = 10, SIGALRM = 14 };

#ifdef __aarch64__
enum { WRITE = 64, EXIT = 93, SETITIMER = 103, KILL = 129, SIGACTION = 134, GETPID = 172 };
enum { CONTEXT_START = 23, STACK_POINTER = 31 };
static const unsigned char perf_order[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                           11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                           22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32};
__asm__(".globl _start; .type _start, %function; _start: .cfi_startproc; .cfi_undefined x30\n"
        "mov x29, #0; mov x0, sp; bl begin; .cfi_endproc; .size _start, . - _start\n"
        ".type call_kernel, %function; call_kernel: .cfi_startproc\n"
        "mov x8, x4; svc #0; ret; .cfi_endproc; .size call_kernel, . - call_kernel\n"
        "nop; .type sigreturn, %function; sigreturn: mov x8, #139; svc #0; .size sigreturn, 8");
#else
enum { WRITE = 1, SIGACTION = 13, SETITIMER = 38, GETPID = 39, EXIT = 60, KILL = 62 };
enum { CONTEXT_START = 5, STACK_POINTER = 15 };
static const unsigned char perf_order[] = {13, 11, 14, 12, 9, 8, 10, 15, 16, 17,
                                           18, 18, 0,  1,  2, 3, 4,  5,  6,  7};
/* As glibc's, the signal frame's table has expressions: here for rbp, rbx, rsp and rip. */
__asm__(".globl _start; .type _start, @function; _start: .cfi_startproc; .cfi_undefined rip\n"
        "xor %ebp, %ebp; mov %rsp, %rdi; call begin; .cfi_endproc; .size _start, . - _start\n"
        ".type call_kernel, @function; call_kernel: .cfi_startproc\n"
        "mov %rcx, %r10; mov %r8, %rax; syscall; ret; .cfi_endproc\n"
        ".size call_kernel, . - call_kernel\n"
        ".cfi_startproc simple; .cfi_signal_frame; .cfi_escape 0x0f, 4, 0x77, 0xa0, 1, 6\n"
        ".cfi_escape 0x10, 6, 3, 0x77, 0xf8, 0; .cfi_escape 0x10, 3, 3, 0x77, 0x80, 1\n"
        ".cfi_escape 0x10, 7, 3, 0x77, 0xa0, 1; .cfi_escape 0x10, 16, 3, 0x77, 0xa8, 1\n"
        "nop; .type sigreturn, @function; sigreturn: mov $15, %eax; syscall; .cfi_endproc\n"
        ".size sigreturn, . - sigreturn");
#endif

word call_kernel(word first, word second, word third, word fourth, word number);
void sigreturn(void);

static word stack_top;
static volatile word taken, sink;

static void put(const void *bytes, word size) { call_kernel(1, (word)bytes, size, 0, WRITE); }

static void take_sample(int number, void *information, word *context) {
  word *registers = context + CONTEXT_START, abi = 2, size = stack_top - registers[STACK_POINTER];
  put(&abi, sizeof abi);
  for (word i = 0; i < sizeof perf_order; i++)
    put(&registers[perf_order[i]], sizeof(word));
  put(&size, sizeof size);
  put((void *)registers[STACK_POINTER], size);
  put(&size, sizeof size);
  if (++taken == SAMPLES)
    call_kernel(0, 0, 0, 0, EXIT);
}

FRAME static void leaf(void) { sink++; }

FRAME static void saves(word first, word second) {
  leaf();
  if (first & 1)
    return;
  leaf();
  sink += first * second;
}

FRAME static void realigns(word size) {
  _Alignas(64) volatile char aligned[64];
  volatile char *variable = __builtin_alloca(size);
  aligned[0] = variable[0] = 1;
  saves(sink, size);
  sink += aligned[0] + variable[0];
}

FRAME static void work(void) {
  for (word until = taken + SAMPLES / 3; taken < until;)
    realigns(16 + sink % 32);
}

FRAME static void handler(int number) { work(); }

static void handle(word number, void *function) {
  enum { WITH_CONTEXT = 4, WITH_RESTORER = 0x4000000 };
  word action[] = {(word)function, WITH_CONTEXT | WITH_RESTORER, (word)sigreturn, 0};
  call_kernel(number, (word)action, 0, sizeof(word), SIGACTION);
}

FRAME void begin(word top) {
  static const word every_millisecond[] = {0, 1000, 0, 1000};
  stack_top = top;
  handle(SIGALRM, take_sample);
  handle(SIGUSR1, handler);
  call_kernel(0, (word)every_millisecond, 0, 0, SETITIMER);
  work();
  work();
  call_kernel(call_kernel(0, 0, 0, 0, GETPID), SIGUSR1, 0, 0, KILL);
  sink++;
}
