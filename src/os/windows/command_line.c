#include "os/windows/command_line.h"

#include "os/paths.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 32768 };

static bool has_ending(const char *path, const char *ending)
{
    const char *const dot = strrchr(base_name(path), '.');
    return dot && _stricmp(dot, ending) == 0;
}

static bool is_batch_file(const char *path)
{
    return has_ending(path, ".bat") || has_ending(path, ".cmd");
}

/* Not path_status, which cannot open the aliases by which the Microsoft Store's Python is started. */
static bool is_program(const char *path)
{
    const DWORD attributes = GetFileAttributesA(path);
    return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY) &&
           (has_ending(path, ".exe") || has_ending(path, ".com") || is_batch_file(path));
}

static bool find_in(const char *folder, size_t length, const char *name, char found[LONGEST_PATH])
{
    static const char *const endings[] = {"", ".com", ".exe", ".bat", ".cmd"};
    const bool is_quoted = length >= 2 && folder[0] == '"' && folder[length - 1] == '"';
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        snprintf(found, LONGEST_PATH, "%.*s%s%s%s", (int)length - 2 * is_quoted, folder + is_quoted, length ? "\\" : "",
                 name, endings[i]);
        if (is_program(found))
            return true;
    }
    return false;
}

/* CreateProcess's own search would try the folder of testglean.exe before PATH, and so find the wrong Python. */
static bool find_program(const char *name, char found[LONGEST_PATH])
{
    const char *rest = base_name(name) == name ? getenv("PATH") : NULL;
    for (size_t length = 0; rest && *rest; rest += length + (rest[length] == ';'))
        if ((length = strcspn(rest, ";")) && find_in(rest, length, name, found))
            return true;
    return find_in("", 0, name, found);
}

/* As the C library reads it back. cmd.exe knows no \" and has more to be kept from, so it gets "" and more quotes. */
static char *put_argument(char *end, const char *argument, bool is_for_batch_file)
{
    const bool is_quoted = !*argument || strpbrk(argument, is_for_batch_file ? " \t\"&|<>^(),;=!" : " \t\"");
    if (is_quoted)
        *end++ = '"';
    size_t backslashes = 0;
    for (const char *at = argument;; at++) {
        if (*at == '"' || (!*at && is_quoted))
            end = (char *)memset(end, '\\', backslashes) + backslashes;
        if (!*at)
            break;
        if (*at == '"')
            *end++ = is_for_batch_file ? '"' : '\\';
        backslashes = *at == '\\' ? backslashes + 1 : 0;
        *end++ = *at;
    }
    if (is_quoted)
        *end++ = '"';
    return end;
}

char *command_line_new(char *const *command)
{
    char program[LONGEST_PATH];
    if (!find_program(command[0], program)) {
        errno = ENOENT;
        return NULL;
    }
    for (char *slash = program; (slash = strchr(slash, '/'));)
        *slash = '\\';
    const bool is_batch = is_batch_file(program);
    char system[MAX_PATH] = "";
    GetSystemDirectoryA(system, sizeof system);
    size_t size = strlen(system) + strlen(program) + 64;
    for (size_t i = 1; command[i]; i++) {
        size += 2 * strlen(command[i]) + 3;
        /* No quotes keep cmd.exe from acting on these. */
        if (is_batch && strpbrk(command[i], "%\r\n")) {
            errno = EINVAL;
            return NULL;
        }
    }
    char *line = malloc(size);
    if (!line)
        return NULL;
    char *end = line + (is_batch ? snprintf(line, size, "\"%s\\cmd.exe\" /d /v:off /s /c \"\"%s\"", system, program)
                                 : snprintf(line, size, "\"%s\"", program));
    for (size_t i = 1; command[i]; i++) {
        *end++ = ' ';
        end = put_argument(end, command[i], is_batch);
    }
    if (is_batch)
        *end++ = '"';
    *end = '\0';
    return line;
}
