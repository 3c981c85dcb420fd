/* A triage for people. */
#ifndef WRITE_TRIAGE_TEXT_H
#define WRITE_TRIAGE_TEXT_H

#include "write/writer.h"

void summary_write_triage(struct writer *writer, const struct tg_triage *triage);
void markdown_write_triage(struct writer *writer, const struct tg_triage *triage);

#endif
