/* libhwscope: Mali GPU, CPU and system counters for Linux and Android. This is the one header to include.
 *
 * The library never exits, prints or keeps global state. Zero is the default of every option. */
#ifndef HWSCOPE_HWSCOPE_H
#define HWSCOPE_HWSCOPE_H

#include "hwscope/annotate.h"
#include "hwscope/catalog.h"
#include "hwscope/command.h"
#include "hwscope/context.h"
#include "hwscope/error.h"
#include "hwscope/formula.h"
#include "hwscope/sampler.h"
#include "hwscope/series.h"
#include "hwscope/stacks.h"
#include "hwscope/topology.h"

#endif
