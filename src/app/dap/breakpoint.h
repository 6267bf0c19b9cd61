/* A breakpoint: the statements that it stands at, and whether it stops a visit to one. */
#pragma once

#include "base/base.h"
#include "gimbal/debug.h"

typedef enum {
    GIM_HITS_ANY,
    GIM_HITS_EQUAL,
    GIM_HITS_AT_LEAST,
    GIM_HITS_MORE,
    GIM_HITS_AT_MOST,
    GIM_HITS_FEWER,
    GIM_HITS_MULTIPLE,
} gim_hit_rule;

typedef struct {
    int statement;
    gim_condition *condition; /* NULL if there is none */
} gim_breakpoint_site;

typedef struct {
    /* What the user asked for. The breakpoint owns the strings, which may be empty. */
    int id;
    char *file;       /* as gim_source_key gives it */
    int line, column; /* the column is 0 unless it picks one of the line's statements */
    char *condition, *hit_condition;

    /* What that means in the present trace. A loop's header has two sites. */
    gim_breakpoint_site sites[2];
    int site_count;    /* 0 if it could not be placed */
    gim_error problem; /* why not */
    gim_hit_rule rule;
    int rule_count;
    int64_t hits; /* the visits so far at which the condition held */
} gim_breakpoint;

void gim_breakpoint_free(void *breakpoint);

/* Places it at its line's first statement, or else at the one that spans that line or follows it.
 * This computes the condition for every visit. */
void gim_breakpoint_place(gim_breakpoint *breakpoint, gim_trace *trace);

/* Counts the visit, and says whether to stop there. Call it for each position in turn, from a
 * trace's start and with `hits` at 0. */
bool gim_breakpoint_visit(gim_breakpoint *breakpoint, const gim_trace_position *at);
