/* Shadertoy's JSON: its outer forms, and its names for passes and inputs. */
#pragma once

#include "base/json.h"
#include "base/value.h"
#include "project/project.h"

/* One of the five places for a pass that other passes can read. */
typedef struct {
    gim_pass_kind kind;
    const char *name;
    const char *id; /* in newer files */
    int number;     /* the id in older ones */
    const char *icon;
} gim_shadertoy_slot;

enum { GIM_SHADERTOY_SLOT_COUNT = 5 };
extern const gim_shadertoy_slot GIM_SHADERTOY_SLOTS[GIM_SHADERTOY_SLOT_COUNT];

/* The words for each gim_input_kind, gim_pass_kind and gim_filter. */
extern const gim_choice GIM_SHADERTOY_INPUT_TYPES[];
extern const gim_choice GIM_SHADERTOY_PASS_TYPES[];
extern const gim_choice GIM_SHADERTOY_FILTERS[];

/* Any of the four outer forms as an array of one or more shaders. */
json_t *gim_shadertoy_parse(const char *path, const char *text, gim_error *err);

/* By id, name, or number from 1; NULL takes the first. Borrowed from `shaders`. */
json_t *gim_shadertoy_pick(const json_t *shaders, const char *pick, gim_error *err);

/* A string member of the shader's "info", or "". */
const char *gim_shadertoy_info(const json_t *shader, const char *key);
