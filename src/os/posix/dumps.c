#include "os/posix/dumps.h"

#include "os/timer.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TURN_SECONDS = 2 };

/* Their numbers in proc(5), for /proc/PID/stat. */
enum { FIELD_STATE = 3, FIELD_PARENT = 4, FIELD_GROUP = 5, FIELD_START = 22, FIELD_CAUGHT = 34 };

struct python {
    pid_t id;
    pid_t parent;
    pid_t group;
    unsigned long long start;
    bool catches_abort;
};

static const char *program_name(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Returns the length of the text, which it terminates. */
static size_t read_about(pid_t id, const char *file, char *text, size_t size)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%ld/%s", (long)id, file);
    FILE *stream = fopen(path, "r");
    const size_t length = stream ? fread(text, 1, size - 1, stream) : 0;
    if (stream)
        fclose(stream);
    text[length] = '\0';
    return length;
}

/* False unless it is alive. */
static bool look_at(pid_t id, struct python *process)
{
    char text[1024];
    read_about(id, "stat", text, sizeof text);
    *process = (struct python){.id = id};
    /* The second field is a name in parentheses, and may hold anything. */
    const char *field = strrchr(text, ')');
    for (int number = FIELD_STATE; field && (field = strchr(field, ' ')); number++) {
        const unsigned long long value = strtoull(++field, NULL, 10);
        if (number == FIELD_STATE && *field == 'Z')
            return false;
        if (number == FIELD_PARENT)
            process->parent = (pid_t)value;
        if (number == FIELD_GROUP)
            process->group = (pid_t)value;
        if (number == FIELD_START)
            process->start = value;
        if (number == FIELD_CAUGHT) {
            process->catches_abort = value >> (SIGABRT - 1) & 1;
            return true;
        }
    }
    return false;
}

/* tox and nox may be passing on the output of the tests, so they have to outlive the dumps. The name is among the first
 * words: "python3 /usr/bin/tox", "python3 -m tox". */
static bool is_orchestrator(pid_t id)
{
    char words[4096];
    const size_t length = read_about(id, "cmdline", words, sizeof words);
    const char *word = words + strlen(words) + 1;
    while (word < words + length && word[0] == '-')
        word += strlen(word) + 1;
    if (word >= words + length)
        return false;
    const char *const name = program_name(word);
    return strcmp(name, "tox") == 0 || strcmp(name, "nox") == 0;
}

static int by_age(const void *left, const void *right)
{
    const struct python *a = left;
    const struct python *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->id < b->id ? -1 : 1;
}

void dumps_start(struct dumps *dumps, pid_t group)
{
    DIR *folder = opendir("/proc");
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        struct python process;
        if (!look_at((pid_t)strtol(entry->d_name, NULL, 10), &process) || process.group != group ||
            !process.catches_abort || is_orchestrator(process.id))
            continue;
        struct python *processes = realloc(dumps->processes, (dumps->count + 1) * sizeof *processes);
        if (!processes)
            break;
        processes[dumps->count++] = process;
        dumps->processes = processes;
    }
    closedir(folder);
    if (dumps->count)
        qsort(dumps->processes, dumps->count, sizeof *dumps->processes, by_age);
}

static bool is_alive(const struct python *process)
{
    struct python present;
    return look_at(process->id, &present) && present.start == process->start;
}

/* A shell would go on with its script, and print "Aborted" into the middle of a dump that is passing through tee. */
static void hold_shell_of(const struct python *process)
{
    static const char *const shells[] = {"sh", "ash", "bash", "dash", "zsh"};
    struct python parent;
    char program[4096];
    if (!look_at(process->parent, &parent) || parent.group != process->group)
        return;
    read_about(parent.id, "cmdline", program, sizeof program);
    for (size_t i = 0; i < sizeof shells / sizeof *shells; i++)
        if (strcmp(program_name(program), shells[i]) == 0)
            kill(parent.id, SIGSTOP);
}

bool dumps_continue(struct dumps *dumps)
{
    if (dumps->asked && monotonic_time() < dumps->turn_end && is_alive(&dumps->processes[dumps->asked - 1]))
        return true;
    while (dumps->asked < dumps->count) {
        const struct python *process = &dumps->processes[dumps->asked++];
        if (is_alive(process)) {
            hold_shell_of(process);
            kill(process->id, SIGABRT);
            kill(process->id, SIGCONT);
            dumps->turn_end = monotonic_time() + TURN_SECONDS;
            return true;
        }
    }
    return false;
}

void dumps_free(struct dumps *dumps)
{
    free(dumps->processes);
    *dumps = (struct dumps){0};
}
