#include "unit.h"

#include <xhost/kit/names.h>

static void assert_short(const char *name, const char *expected) {
  xh_buffer buffer;
  xh_buffer_init(&buffer);
  assert_string_equal(xh_short_name(&buffer, name), expected);
  xh_buffer_deinit(&buffer);
}

static void other_languages_keep_their_brackets(void **state) {
  (void)state;
  static const char *const names[] = {"Parser.<init>",
                                      "Parser.<clinit>",
                                      "Object.<anonymous>",
                                      "main.(*Server).Run",
                                      "main.(*Set[go.shape.int]).Add",
                                      "core::ptr::drop_in_place::<f64>",
                                      "core::ptr::drop_in_place::<alloc::vec::Vec<f64>>",
                                      "py::<module>:/srv/größe.py",
                                      "py::f.<locals>.<lambda>:a.py",
                                      "JS:*<anonymous> a.js:1",
                                      "thread 5 (worker)",
                                      "Instantiate [detail=std::vector<int>]"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    assert_short(names[i], names[i]);
}

static void lists_of_cpp_go(void **state) {
  (void)state;
  assert_short("void std::vector<int>::push<int>(int&&) const", "std::vector::push");
  assert_short("A<B> operator*<B>(A<B>, int)", "operator*");
  assert_short("A::operator+=(A)", "A::operator+=");
  assert_short("A::operator>>=(int)", "A::operator>>=");
  assert_short("A::operator()(int)", "A::operator()");
  assert_short("A::operator char const*() const", "A::operator char const*");
  assert_short("operator new[](unsigned long)", "operator new[]");
  assert_short("ns::(anonymous namespace)::f(int)", "ns::(anonymous namespace)::f");
  assert_short("f[abi:cxx11](int) [arg.0=A<b>]", "f [arg.0=A<b>]");
}

static void fitting_keeps_what_tells_names_apart(void **state) {
  (void)state;
  xh_buffer buffer;
  xh_put_fitted(xh_buffer_init(&buffer), "org.example.Parser.<clinit>", 16);
  assert_string_equal(xh_buffer_text(&buffer).bytes, "…Parser.<clinit>");
  xh_buffer_deinit(&buffer);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(other_languages_keep_their_brackets),
                                     cmocka_unit_test(lists_of_cpp_go),
                                     cmocka_unit_test(fitting_keeps_what_tells_names_apart)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
