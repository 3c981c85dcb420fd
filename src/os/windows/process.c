#include "os/process.h"

#include "os/signals.h"
#include "os/streams.h"
#include "os/windows/command_line.h"
#include "os/windows/console_events.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdlib.h>

enum { PIPE_SIZE = 1 << 20, LONGEST_KILL_MILLISECONDS = 2000 };

const char path_list_separator = ';';

struct process {
    HANDLE job; /* the command and all that it starts */
    HANDLE command;
    int output; /* -1 after the end */
    bool is_killed;
    struct process_state state;
};

static bool tie_job_to_us(HANDLE job, bool is_tied)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_BREAKAWAY_OK | (is_tied ? JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE : 0);
    return SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

static HANDLE inheritable_input(void)
{
    HANDLE self = GetCurrentProcess();
    HANDLE input = handle_of(0);
    if (input != INVALID_HANDLE_VALUE && DuplicateHandle(self, input, self, &input, 0, TRUE, DUPLICATE_SAME_ACCESS))
        return input;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileA("NUL", GENERIC_READ, 0, &inherited, OPEN_EXISTING, 0, NULL);
}

/* The command inherits the system's copy of our variables. getenv reads the C library's, which this leaves alone. */
static void set_variables(const struct process_request *request, bool are_on)
{
    for (size_t i = 0; i < request->variable_count; i++) {
        const struct variable *variable = &request->variables[i];
        SetEnvironmentVariableA(variable->name, are_on ? variable->value : getenv(variable->name));
    }
}

/* It inherits these two handles and no other, and is suspended until it is in the job. */
static bool create(char *line, HANDLE input, HANDLE output, PROCESS_INFORMATION *created)
{
    HANDLE inherited[] = {input, output};
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    STARTUPINFOEXA start = {
        {.cb = sizeof start,
         .dwFlags = STARTF_USESTDHANDLES,
         .hStdInput = input,
         .hStdOutput = output,
         .hStdError = output},
        malloc(size),
    };
    const bool has_list =
        start.lpAttributeList && InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0, &size);
    const bool is_created =
        (has_list &&
         UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, inherited,
                                   sizeof inherited, NULL, NULL) &&
         CreateProcessA(NULL, line, NULL, NULL, TRUE, CREATE_SUSPENDED | EXTENDED_STARTUPINFO_PRESENT, NULL, NULL,
                        &start.StartupInfo, created)) ||
        note_last_error();
    if (has_list)
        DeleteProcThreadAttributeList(start.lpAttributeList);
    free(start.lpAttributeList);
    return is_created;
}

static bool spawn(struct process *process, const struct process_request *request, char *line)
{
    HANDLE reader = NULL;
    HANDLE writer = NULL;
    process->job = CreateJobObjectA(NULL, NULL);
    if (!process->job || !tie_job_to_us(process->job, true) ||
        !CreatePipe(&reader, &writer, &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), NULL, TRUE}, PIPE_SIZE))
        return note_last_error();
    process->output = _open_osfhandle((intptr_t)reader, _O_RDONLY | _O_NOINHERIT);
    HANDLE input = inheritable_input();
    PROCESS_INFORMATION created = {0};
    set_variables(request, true);
    const bool is_created = create(line, input, writer, &created);
    set_variables(request, false);
    CloseHandle(input);
    CloseHandle(writer);
    if (!is_created)
        return false;
    process->command = created.hProcess;
    const bool is_in_job = AssignProcessToJobObject(process->job, process->command) || note_last_error();
    if (is_in_job)
        ResumeThread(created.hThread);
    else
        TerminateProcess(process->command, EXIT_FAILURE);
    CloseHandle(created.hThread);
    return is_in_job;
}

/* The command always writes to a pipe: a pseudo console would redraw its output, and not pass it on. */
struct process *process_start(const struct process_request *request)
{
    signals_defer();
    struct process *process = calloc(1, sizeof *process);
    if (!process)
        return NULL;
    process->output = -1;
    char *line = command_line_new(request->command);
    const bool is_started = line && spawn(process, request, line);
    const int cause = errno;
    free(line);
    if (is_started)
        return process;
    process_free(process);
    errno = cause;
    return NULL;
}

static void close_output(struct process *process)
{
    if (process->output >= 0)
        _close(process->output);
    process->output = -1;
}

ptrdiff_t process_read(struct process *process, void *bytes, size_t size, int milliseconds)
{
    if (process->output < 0) {
        WaitForSingleObject(process->command, (DWORD)milliseconds);
        return -1;
    }
    if (stream_await_input(process->output, milliseconds) != STREAM_READY)
        return 0;
    const int length = _read(process->output, bytes, (unsigned)(size < PIPE_SIZE ? size : PIPE_SIZE));
    if (length > 0)
        return length;
    close_output(process);
    return -1;
}

size_t process_unread(const struct process *process)
{
    DWORD waiting = 0;
    return PeekNamedPipe(handle_of(process->output), NULL, 0, NULL, &waiting, NULL) ? waiting : 0;
}

/* A process that dies of an exception exits with its code. */
static int signal_of(DWORD status)
{
    switch (status) {
    case STATUS_CONTROL_C_EXIT:
        return console_event_signal() ? console_event_signal() : SIGINT;
    case STATUS_ACCESS_VIOLATION:
    case STATUS_STACK_OVERFLOW:
        return SIGSEGV;
    default:
        return 0;
    }
}

struct process_state process_look(struct process *process)
{
    DWORD status = 0;
    if (!process->state.has_ended && WaitForSingleObject(process->command, 0) == WAIT_OBJECT_0 &&
        GetExitCodeProcess(process->command, &status)) {
        process->state.has_ended = true;
        process->state.signal = process->is_killed ? KILL_SIGNAL : signal_of(status);
        process->state.status = process->state.signal ? 0 : (int)status;
    }
    process->state.signal_count = console_event_count();
    process->state.last_signal = console_event_signal();
    return process->state;
}

void process_ask_for_stacks(struct process *process)
{
    (void)process;
}

bool process_abort_pythons(struct process *process)
{
    (void)process;
    return false;
}

/* Ctrl-C can only be sent to the whole console, which would stop the script that started us too. */
void process_interrupt(struct process *process)
{
    process_kill(process);
}

void process_kill(struct process *process)
{
    process_look(process);
    process->is_killed = true;
    TerminateJobObject(process->job, 128 + KILL_SIGNAL);
    /* Until it has ended, its files cannot be removed. */
    WaitForSingleObject(process->command, LONGEST_KILL_MILLISECONDS);
}

void process_free(struct process *process)
{
    if (!process)
        return;
    if (process->job) {
        tie_job_to_us(process->job, false);
        CloseHandle(process->job);
    }
    if (process->command)
        CloseHandle(process->command);
    close_output(process);
    free(process);
}

bool process_exists(long id)
{
    HANDLE process = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)id);
    if (!process)
        return GetLastError() == ERROR_ACCESS_DENIED;
    const bool is_running = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
    CloseHandle(process);
    return is_running;
}

char *const *process_environment(void)
{
    return _environ;
}
