#include "model/expected_list.h"

#include "base/memory.h"
#include "model/list_file.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>

/* With room for `test_count` tests. NULL on failure. */
static struct instance *add_instance(struct expected_list *list, const struct list_file *file, const char *id,
                                     size_t test_count)
{
    const bool is_mixed = list->count && (!id || !list->instances[0].id);
    if (is_mixed || (id && table_get(&list->by_id, span_of(id)) != NOT_FOUND)) {
        list_file_reject(file, is_mixed ? "tests without an instance_id cannot stand beside another list or record"
                                        : "an earlier record has the same instance_id");
        return NULL;
    }
    struct instance *instances = memory_grow(list->instances, list->count, &list->capacity, sizeof *instances);
    if (!instances)
        return NULL;
    list->instances = instances;
    struct instance *instance = &instances[list->count];
    *instance = (struct instance){.id = arena_text_or_null(&list->arena, span_of(id)),
                                  .tests = arena_new(&list->arena, test_count + 1, sizeof(const char *))};
    if (!instance->tests)
        return NULL;
    if (id) {
        table_put(&list->by_id, span_of(instance->id), list->count);
        list->longest_id = strlen(id) > list->longest_id ? strlen(id) : list->longest_id;
    }
    list->count++;
    return instance;
}

/* A docstring may start with "#1234", so only a "#" that stands alone starts a comment. */
static bool next_id(struct list_file *file, struct span *id)
{
    while (list_file_next(file, id))
        if (!span_is(*id, "#") && !span_starts(*id, "# "))
            return true;
    return false;
}

static bool read_ids(struct expected_list *list, struct list_file *file)
{
    struct list_file counter = *file;
    struct span id;
    size_t count = 0;
    for (; next_id(&counter, &id); count++)
        if (span_starts(id, "{\""))
            return list_file_reject(&counter, "this is JSON, but the file does not start as JSON");
    file->line = 1;
    if (!count)
        return list_file_reject(file, "the list names no test");
    struct instance *instance = add_instance(list, file, NULL, count);
    while (instance && next_id(file, &id))
        instance->tests[instance->test_count++] = arena_text(&list->arena, id);
    if (instance)
        instance->must_run = count;
    return instance;
}

static json_t *parse(struct span text, size_t flags, json_error_t *error)
{
    errno = 0;
    json_t *value = json_loadb(text.start, text.length, flags | JSON_DECODE_INT_AS_REAL, error);
    if (!value && (errno == ENOMEM || !error->text[0]))
        memory_note_failure();
    return value;
}

/* A new reference to an array of strings, which is empty if the key is absent; or NULL. */
static json_t *names_under(const json_t *record, const char *key)
{
    json_error_t error;
    json_t *value = json_object_get(record, key);
    json_t *names = !value || json_is_string(value) ? parse(span_of(value ? json_string_value(value) : "[]"), 0, &error)
                                                    : json_incref(value);
    bool is_valid = json_is_array(names);
    for (size_t i = 0; is_valid && i < json_array_size(names); i++)
        is_valid = json_is_string(json_array_get(names, i));
    if (is_valid)
        return names;
    json_decref(names);
    return NULL;
}

static void add_names(struct expected_list *list, struct instance *instance, const json_t *names)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        instance->tests[instance->test_count++] =
            arena_text(&list->arena, span_trim(span_of(json_string_value(json_array_get(names, i)))));
}

static bool add_record(struct expected_list *list, const struct list_file *file, const json_t *record)
{
    if (!json_object_get(record, "FAIL_TO_PASS") && !json_object_get(record, "PASS_TO_PASS"))
        return list_file_reject(file, "expected a record with FAIL_TO_PASS or PASS_TO_PASS");
    const json_t *id = json_object_get(record, "instance_id");
    if (id && !json_string_length(id))
        return list_file_reject(file, "instance_id must be a string that is not empty");
    json_t *fail_to_pass = names_under(record, "FAIL_TO_PASS");
    json_t *pass_to_pass = names_under(record, "PASS_TO_PASS");
    struct instance *instance = NULL;
    if (fail_to_pass && pass_to_pass)
        instance = add_instance(list, file, json_string_value(id),
                                json_array_size(fail_to_pass) + json_array_size(pass_to_pass));
    else
        list_file_reject(file, "FAIL_TO_PASS and PASS_TO_PASS must be arrays of strings, or strings that hold them");
    if (instance) {
        instance->is_record = true;
        add_names(list, instance, fail_to_pass);
        instance->must_run = instance->test_count;
        add_names(list, instance, pass_to_pass);
    }
    json_decref(fail_to_pass);
    json_decref(pass_to_pass);
    return instance;
}

static void advance(struct list_file *file, size_t length)
{
    for (size_t i = 0; i < length; i++)
        file->line += file->rest.start[i] == '\n';
    file->rest = span_from(file->rest, length);
}

/* Takes blanks, and `mark` with the blanks after it if that comes next. */
static bool take_mark(struct list_file *file, const char *mark)
{
    advance(file, file->rest.length - list_file_past_blanks(file->rest).length);
    const bool is_next = span_skip(&file->rest, mark);
    advance(file, file->rest.length - list_file_past_blanks(file->rest).length);
    return is_next;
}

static bool take_record(struct expected_list *list, struct list_file *file)
{
    json_error_t error;
    json_t *record = parse(file->rest, JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, &error);
    if (!record) {
        /* A record that lacks its end is noticed only where the next one starts, or where the file ends. */
        list_file_reject(file, "the record that starts here is not valid JSON: ");
        buffer_format(file->problem, "%s, on line %zu", error.text,
                      file->line + (size_t)(error.line > 0 ? error.line - 1 : 0));
        return false;
    }
    const bool is_added = add_record(list, file, record);
    json_decref(record);
    advance(file, (size_t)error.position);
    return is_added;
}

/* An array is taken a record at a time, like JSON Lines, so that memory follows one record and each has its line. */
static bool take_array(struct expected_list *list, struct list_file *file)
{
    do {
        if (!take_record(list, file))
            return false;
    } while (take_mark(file, ","));
    return take_mark(file, "]") || list_file_reject(file, "expected a comma, or a \"]\" that ends the array");
}

static bool read_records(struct expected_list *list, struct list_file *file)
{
    file->line = 1;
    while (take_mark(file, "") && file->rest.length)
        if (!(take_mark(file, "[") ? take_array(list, file) : take_record(list, file)))
            return false;
    return true;
}

bool expected_list_read(struct expected_list **list, const char *path, struct buffer *problem)
{
    if (!*list)
        *list = memory_new(1, sizeof **list);
    struct list_file file;
    bool is_read = list_file_open(&file, path, problem) && *list;
    if (is_read) {
        const bool is_json = span_starts_among(list_file_past_blanks(file.rest), "{[");
        is_read = is_json ? read_records(*list, &file) : read_ids(*list, &file);
    }
    list_file_close(&file);
    return is_read;
}

static bool is_in_name(char byte)
{
    return is_word(byte) && byte != '_';
}

/* Of the ids that the path holds as whole names, the one that ends last, and of those the longest. */
const struct instance *expected_list_find(const struct expected_list *list, const char *source)
{
    const struct span path = span_of(source);
    if (list->count == 1 && (!list->instances[0].id || span_is(path, "-")))
        return list->instances;
    for (size_t end = path.length; end; end--) {
        if (is_in_name(span_at(path, end)))
            continue;
        for (size_t start = end > list->longest_id ? end - list->longest_id : 0; start < end; start++) {
            if (start && is_in_name(source[start - 1]))
                continue;
            const size_t index = table_get(&list->by_id, (struct span){source + start, end - start});
            if (index != NOT_FOUND)
                return &list->instances[index];
        }
    }
    return NULL;
}

void expected_list_free(struct expected_list *list)
{
    if (!list)
        return;
    free(list->instances);
    table_free(&list->by_id);
    arena_free(&list->arena);
    free(list);
}
