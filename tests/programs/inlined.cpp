// Inlining of many kinds: templates, lambdas, local classes, constructors and cold paths.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace shapes {
struct Counter {
  explicit Counter(int start);
  int next() { return value = value * 1103515245 + 12345; }
  int value;
};

__attribute__((noinline)) Counter::Counter(int start) : value(start) {
  for (int i = 0; i < start; i++)
    next();
}
} // namespace shapes

int main(int argc, char **) {
  struct Local {
    __attribute__((noinline)) static int sum(const int *values, int count) {
      int total = 0;
      for (int i = 0; i < count; i++)
        total += std::min(values[i], 1000);
      if (total == 42)
        std::abort();
      return total;
    }
  };
  shapes::Counter counter(argc);
  int values[100];
  std::generate(values, values + 100, [&] { return counter.next(); });
  std::make_heap(values, values + 100, [](int a, int b) { return a % 7 < b % 7; });
  std::printf("%d\n", Local::sum(values, argc * 50));
}
