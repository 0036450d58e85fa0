/* Reads a raw and a derived Mali counter for each of a few frames. */
#include <hwscope/hwscope.h>
#include <stdio.h>
#include <time.h>

static void draw_frame(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 16666667}, NULL);
}

int main(void)
{
    const uint32_t ids[] = {hws_counter_id("gpu.MaliExtBusRdBt"), hws_counter_id("gpu.MaliALUUtil")};
    hws_sampler_options options = {.size = sizeof options, .counters = "MaliExtBusRdBt,MaliALUUtil"};
    hws_context *context = NULL;
    hws_sampler *sampler = NULL;
    hws_error error;
    bool ok = hws_context_open(NULL, &context, &error) == HWS_OK &&
              hws_sampler_open(context, &options, &sampler, &error) == HWS_OK &&
              hws_sampler_start(sampler, &error) == HWS_OK;
    for (int frame = 0; ok && frame < 5; frame++) {
        draw_frame();
        int64_t beats;
        double load;
        ok = hws_sampler_sample(sampler, &error) == HWS_OK;
        if (ok && hws_sampler_raw(sampler, ids[0], &beats) == HWS_OK &&
            hws_sampler_value(sampler, ids[1], &load) == HWS_OK)
            printf("frame %d: %lld beats read, arithmetic at %.1f%%\n", frame, (long long)beats, load);
    }
    if (!ok)
        fprintf(stderr, "%s\n%s\n", error.cause, error.remedy);
    hws_sampler_close(sampler);
    hws_context_close(context);
    return ok ? 0 : 1;
}
