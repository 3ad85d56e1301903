// Recurses as deep as its argument says, and makes two children down there.
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static void in_child(void) {}

static void descend(long depth) {
  if (depth > 1) {
    descend(depth - 1);
    return;
  }
  for (int child = 0; child < 2; child++) {
    if (fork() == 0) {
      in_child();
      return;
    }
    wait(NULL);
  }
}

int main(int count, char **arguments) {
  descend(count > 1 ? strtol(arguments[1], NULL, 10) : 1);
  return 0;
}
