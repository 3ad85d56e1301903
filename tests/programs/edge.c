/* Arguments, return values, dlopen, longjmp, fork, exec and exit() with open calls. */
#include <dlfcn.h>
#include <setjmp.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
static jmp_buf jb;
int args(int a, const char *s, char c, double d) { return a + s[0] + c + (int)d; }
void inner(void) { longjmp(jb, 1); }
void outer(void) { inner(); }
void in_child(void) {}
void after_exec(void) {}
void spawn(char *self) {
  if (!fork()) {
    in_child();
    execl(self, self, "x", (char *)0);
  }
  wait(0);
}
void quit(void) { exit(0); }
int main(int c, char **v) {
  if (c > 1) {
    after_exec();
    return 0;
  }
  args(7, "hello", 'z', 2.5);
  ((int (*)(int))dlsym(dlopen("./plug.so", RTLD_NOW), "plug_fn"))(1);
  if (!setjmp(jb))
    outer();
  spawn(v[0]);
  quit();
}
