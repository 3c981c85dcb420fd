/* A console log as a source: the log layer joined to the runners. */
#ifndef LOG_READER_H
#define LOG_READER_H

#include "model/reading.h"

extern const struct source_reader log_reader;

#endif
