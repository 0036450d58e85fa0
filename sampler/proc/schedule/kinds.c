#include "hwscope/schedule.h"

static const hws_field switch_fields[HWS_SWITCH_FIELDS] = {{"thread"},  {"cpu"},      {"wait"},
                                                           {"running"}, {"runnable"}, {"waker"}};
const hws_record_kind hws_switch_records = {"switch", switch_fields, HWS_SWITCH_FIELDS, .key_width = 3,
                                            .sum_width = 2};

static const hws_field task_fields[HWS_TASK_FIELDS] = {
    {"thread"}, {"process"}, {"is_target"}, {"name", HWS_FIELD_TEXT}, {"process_name", HWS_FIELD_TEXT}};
const hws_record_kind hws_task_records = {"task", task_fields, HWS_TASK_FIELDS, .key_width = 1};

static const hws_field reach_fields[HWS_REACH_FIELDS] = {{"all_cpus"}, {"wake_ups"}};
const hws_record_kind hws_reach_records = {"reach", reach_fields, HWS_REACH_FIELDS, .key_width = 2};

static const hws_field usage_fields[HWS_USAGE_FIELDS] = {
    {"process"}, {"is_target"}, {"name", HWS_FIELD_TEXT}, {"time"}};
const hws_record_kind hws_usage_records = {"usage", usage_fields, HWS_USAGE_FIELDS, .key_width = 3,
                                           .sum_width = 1};
