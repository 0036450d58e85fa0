/* The families of checks. Each adds its results to the subject's report. */
#ifndef CHECK_PARTS_H
#define CHECK_PARTS_H

#include "check/subject.h"

void check_cpu(check_subject *subject);
void check_gpu(check_subject *subject);
void check_sensors(check_subject *subject);
void check_frames(check_subject *subject);

#endif
