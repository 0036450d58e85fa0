/* Prints the CPU clusters, and what is known of each GPU. */
#include <hwscope/hwscope.h>
#include <stdio.h>
#include <string.h>

static void print_gpu_fact(void *arg, const hws_fact *fact)
{
    (void)arg;
    if (strncmp(fact->path, "gpus/", 5) != 0)
        return;
    if (fact->type == HWS_FACT_TEXT)
        printf("%s: %s\n", fact->path, fact->text);
    else if (fact->type == HWS_FACT_INTEGER)
        printf("%s: %lld\n", fact->path, (long long)fact->integer);
}

int main(void)
{
    hws_context *context = NULL;
    hws_topology cpus;
    hws_error error;
    if (hws_context_open(NULL, &context, &error) != HWS_OK ||
        hws_topology_read(context, &cpus, &error) != HWS_OK) {
        fprintf(stderr, "%s\n", error.cause);
        hws_context_close(context);
        return 1;
    }
    for (unsigned at = 0; at < cpus.cluster_count; at++)
        printf("cluster %u: \"%s\", up to %u kHz\n", at, cpus.clusters[at].core,
               (unsigned)cpus.clusters[at].max_khz);
    hws_describe(context, HWS_TOPIC_DEVICE, NULL, print_gpu_fact, NULL);
    hws_context_close(context);
    return 0;
}
