/* An input's bytes: from a file or a pipe, with gzip or zstd undone. The functions that read are
 * those of xh_feed. Their failures do not name the file; the caller does. */
#ifndef INPUT_FILE_H
#define INPUT_FILE_H

#include "base/failure.h"

#include <xhost/source.h>

typedef struct input_file input_file;

/* "-" is standard input. A directory opens too, but has no bytes. */
input_file *input_file_open(const char *path, failure *error);
typedef enum reading_pace { AT_FULL_SPEED, AS_IT_ARRIVES } reading_pace;
input_file *input_file_open_as(const char *path, reading_pace pace, failure *error);
void input_file_close(input_file *file);

const xh_probe *input_file_probe(const input_file *file);
/* Whether opening its path again would not give the same bytes. */
bool input_file_is_pipe(const input_file *file);
/* XH_FORMAT_PIPE and XH_FORMAT_COMPRESSED. */
uint32_t input_file_traits(const input_file *file);
/* Whether compressed data ended early. */
bool input_file_was_cut(const input_file *file);
/* Bytes on disk. `total` is 0 if unknown. */
void input_file_progress(const input_file *file, uint64_t *done, uint64_t *total);

int64_t input_file_read(input_file *file, void *buffer, uint64_t size, failure *error);
int64_t input_file_read_some(input_file *file, void *buffer, uint64_t size, failure *error);
int64_t input_file_read_at(input_file *file, uint64_t offset, void *buffer, uint64_t size,
                           failure *error);
int64_t input_file_length(input_file *file, failure *error);
/* Only after input_file_length. */
void input_file_rewind(input_file *file);

#endif
