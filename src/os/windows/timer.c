#include "os/timer.h"

#include "os/windows/win32.h"

double monotonic_time(void)
{
    LARGE_INTEGER now;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return 1 + (double)now.QuadPart / (double)frequency.QuadPart;
}
