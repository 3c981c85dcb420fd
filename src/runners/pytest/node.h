/* Node ids: "tests/test_a.py::TestA::test_b[any text]". */
#ifndef RUNNERS_PYTEST_NODE_H
#define RUNNERS_PYTEST_NODE_H

#include "base/buffer.h"

/* Parameters can hold any text, so an id may end at several places in a line. */
enum { MOST_SPLITS_TRIED = 64 };

/* The text before the first "::", if that could be a path. It may hold spaces. */
bool node_path(struct span text, struct span *path);

/* Whether an id can end where `text` ends: any parameters are closed. */
bool node_is_whole(struct span text);

/* The likeliest length of the id that `text` starts with, when any text may follow it after a space. */
size_t node_length(struct span text);

/* Drops the " <- other.py" that -vv puts after an inherited test. */
struct span node_without_origin(struct span text);

/* Skips a subtest's description, "[message] (i=1)", up to the space before the id. Nothing if no id follows. */
struct span node_after_subtest(struct span text);

/* `path` from the folder `root`, if it lies below that. */
struct span node_path_from(struct span root, struct span path);

/* Adds `text` with each `from` as `to`. */
void node_add_replacing(struct buffer *out, struct span text, const char *from, const char *to);

/* Sets `out` to the title that the node's traceback has: "TestA.test_b[any text]". */
void node_title(struct buffer *out, struct span id);

/* Sets `out` to the id that a title stands for, in `file` unless that is empty. */
void node_from_title(struct buffer *out, struct span file, struct span title);

#endif
