// Arguments and results of many types, and an exception.
#include <cstdlib>
#include <stdexcept>
#include <string>

namespace shop {
enum class size { small, large };

struct order {
  long items;
  char note[20];
};

struct till {
  template <class Amount> Amount add(Amount amount) { return amount; }
  int operator()(int cents) { return -cents; }
};

double price(int count, const char *item, size, float rate, long double tax) {
  return static_cast<double>(count * item[0] * rate + tax);
}

order place(order placed, std::string, bool) { return placed; }
void refuse() { throw std::runtime_error("closed"); }
void ask() { refuse(); }
} // namespace shop

int main() {
  shop::price(-3, "tea", shop::size::large, 0.5F, 2.25L);
  shop::place({2, "to go"}, "Ada", true);
  shop::till till;
  till(till.add(40));
  delete new int;
  try {
    shop::ask();
  } catch (const std::runtime_error &) {
    return std::atoi("0");
  }
}
