#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <xhost/kit/suggest.h>
#include <xhost/kit/units.h>

enum { LONGEST_WORD = 127 };

static bool same_letter(char left, char right) {
  return tolower((uint8_t)left) == tolower((uint8_t)right);
}

// Insertions, deletions, changes and swaps of neighbours each count as one.
static size_t edit_distance(const char *from, size_t rows, const char *to, size_t columns) {
  size_t table[3][LONGEST_WORD + 1] = {{0}};
  for (size_t row = 0; row <= rows; row++) {
    size_t *now = table[row % 3];
    const size_t *above = table[(row + 2) % 3];
    now[0] = row;
    for (size_t column = 1; column <= columns; column++) {
      now[column] = now[column - 1] + 1;
      if (row == 0)
        continue;
      size_t change = !same_letter(from[row - 1], to[column - 1]);
      now[column] = xh_least(now[column], xh_least(above[column] + 1, above[column - 1] + change));
      if (row > 1 && column > 1 && same_letter(from[row - 1], to[column - 2]) &&
          same_letter(from[row - 2], to[column - 1]))
        now[column] = xh_least(now[column], table[(row + 1) % 3][column - 2] + 1);
    }
  }
  return table[rows % 3][columns];
}

void xh_consider(xh_suggestion *suggestion, const char *candidate) {
  size_t typed_length = strlen(suggestion->typed);
  size_t length = strlen(candidate);
  if (typed_length > LONGEST_WORD || length > LONGEST_WORD)
    return;
  size_t distance = edit_distance(suggestion->typed, typed_length, candidate, length);
  bool is_near = distance <= (typed_length + 1) / 3 ||
                 (typed_length > 2 && strcasestr(candidate, suggestion->typed));
  bool is_better = !suggestion->best || distance < suggestion->distance ||
                   (distance == suggestion->distance && strcmp(candidate, suggestion->best) < 0);
  if (is_near && is_better) {
    suggestion->best = candidate;
    suggestion->distance = distance;
  }
}
