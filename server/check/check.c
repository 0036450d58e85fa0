#include "check/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check/bundle/file.h"
#include "check/bundle/recording.h"
#include "check/bundle/replay.h"
#include "check/json.h"
#include "check/parts.h"
#include "check/patience.h"

static void ignore_fact(void *arg, const hws_fact *fact)
{
}

/* A live subject comes with its facts; a replayed one gets them here. */
static bool run_checks(check_subject *subject, problem *why)
{
    hws_context *context;
    hws_error error = {0};
    subject_step(subject, "device");
    if (hws_context_open(&(hws_context_options){.size = sizeof(hws_context_options), .os = subject->os},
                         &context, &error) != HWS_OK)
        return refuse_sampler(why, &error);
    subject->context = context;
    subject->pid = (int)(subject_observe(subject, "pid", subject->pid) & INT32_MAX);
    subject->app_pid = (int)(subject_observe(subject, "app's pid", subject->app_pid) & INT32_MAX);
    subject->is_dump = subject_observe(subject, "is a sysroot", subject->is_dump);
    subject->report->is_simulated = subject_observe(subject, "is simulated", subject->report->is_simulated);
    /* No check needs all that `info` reads, but whoever gets the bundle does. */
    hws_describe(context, HWS_TOPIC_DEVICE, NULL, ignore_fact, NULL);

    check_cpu(subject);
    check_gpu(subject);
    check_sensors(subject);
    check_frames(subject);
    hws_context_close(context);
    return !subject->report->is_short || refuse_memory(why);
}

/* Apps are listed before the recording begins, so that the list is in no bundle. */
static bool choose_app(const machine *host, const char *wanted, privacy *secrets, problem *why)
{
    if (wanted == NULL && hws_find_android(machine_os(host)) == HWS_NOT_ANDROID)
        return true;
    cJSON *apps = machine_apps(host);
    const cJSON *app;
    cJSON_ArrayForEach (app, json_get(apps, "apps")) {
        const char *name = json_text(app, "name", "");
        if (secrets->pids[1] == 0 &&
            (wanted != NULL ? strcasecmp(name, wanted) == 0 : json_flag(app, "foreground"))) {
            secrets->pids[1] = (int)json_integer(app, "pid", 0);
            CHECK_SAY(secrets->app, "%.*s", (int)strcspn(name, ":"), name);
        }
    }
    cJSON_Delete(apps);
    return wanted == NULL || secrets->pids[1] != 0 ||
           refuse(why, PROBLEM_CANNOT_MEASURE, "start it first, or leave out --app",
                  "no app called \"%s\" is running", wanted);
}

static bool write_bundle(text *bundle, const tape *answers, const privacy *secrets, check_report *report,
                         problem *why)
{
    for (check_result *result = report->results; result < report->results + report->count; result++) {
        privacy_mask_names(secrets, result->reason, strlen(result->reason));
        privacy_mask_names(secrets, result->remedy, strlen(result->remedy));
    }
    cJSON *document = !answers->failed ? check_report_json(report) : NULL;
    if (document == NULL)
        return refuse_memory(why);
    bundle_write(bundle, document, answers);
    cJSON_Delete(document);
    return true;
}

bool check_machine(const machine *host, const char *app, text *bundle, check_report *report, problem *why)
{
    *report = (check_report){.is_simulated = machine_is_simulated(host)};
    privacy secrets = {.pids = {getpid()}};
    if (!choose_app(host, app, &secrets, why))
        return false;
    tape answers = {0};
    os_patience patience;
    os_patience_open(&patience, machine_os(host));
    os_recording recording;
    os_recording_open(&recording, &patience.os, &answers, &secrets);
    check_subject subject = {.os = &recording.os,
                             .answers = &answers,
                             .is_live = true,
                             .is_dump = recording.os.sysroot != NULL,
                             .pid = secrets.pids[0],
                             .app_pid = secrets.pids[1],
                             .report = report};
    bool done = run_checks(&subject, why);
    os_recording_close(&recording);
    done = done && (bundle == NULL || write_bundle(bundle, &answers, &secrets, report, why));
    tape_free(&answers);
    return done;
}

bool check_bundle(const char *path, check_report *report, problem *why)
{
    *report = (check_report){0};
    tape answers = {0};
    os_replay replay;
    os_replay_open(&replay, &answers);
    bool done = bundle_read(path, &answers, why) &&
                run_checks(&(check_subject){.os = &replay.os, .answers = &answers, .report = report}, why);
    os_replay_close(&replay);
    tape_free(&answers);
    return done;
}
