/* A console log as a source: the log layer joined to the runners. */
#ifndef PARSER_LOG_READER_H
#define PARSER_LOG_READER_H

#include "model/reading.h"

extern const struct source_reader log_reader;

#endif
