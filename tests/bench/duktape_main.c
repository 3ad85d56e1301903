/* A load for the Duktape engine: parsing, strings, regular expressions, sorting and JSON. */
#include "duktape.h"

#include <stdio.h>

static const char script[] =
    "function words(n) { var all = [], x = 1;"
    "  for (var i = 0; i < n; i++) all.push((x = x * 48271 % 2147483647).toString(36));"
    "  return all; }"
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "var sum = 0;"
    "for (var round = 0; round < 12; round++) {"
    "  var list = words(4000).sort(), counts = {};"
    "  list.forEach(function (w) { var k = w.slice(0, 2); counts[k] = (counts[k] || 0) + 1; });"
    "  sum += JSON.stringify(JSON.parse(JSON.stringify([list, counts]))).length;"
    "  sum += list.join(' ').replace(/[aeiou]+(\\d)/g, '$1').split(' ').length + fib(22);"
    "  for (var i = 0; i < 300; i++) sum += eval('(function (a) { return a * ' + i + '; })')(2);"
    "}"
    "sum";

int main(void) {
  duk_context *context = duk_create_heap_default();
  int status = duk_peval_string(context, script);
  puts(duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return status;
}
