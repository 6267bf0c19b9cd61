/* Shadertoy's JSON: its outer forms, and its names for passes and inputs. */
#pragma once

#include "base/value.h"
#include "project/project.h"

/* A pass that other passes can read. */
typedef struct {
    const char *name, *id;
    int number;
    const char *icon;
} gim_toy_output;

enum { GIM_TOY_BUFFERS = 4, GIM_TOY_CUBE = GIM_TOY_BUFFERS, GIM_TOY_OUTPUTS };
extern const gim_toy_output GIM_TOY_OUTPUT[GIM_TOY_OUTPUTS];

/* By gim_input_kind and by gim_pass_kind. */
extern const char *const GIM_TOY_INPUT_TYPES[];
extern const char *const GIM_TOY_PASS_TYPES[];

bool gim_toy_is_json(const char *path, const char *text);

/* Any of the four outer forms as an array of one or more shaders. */
json_t *gim_toy_parse(const char *path, const char *text, gim_error *err);

/* By id, name, or number from 1; NULL takes the first. Borrowed from `shaders`. */
json_t *gim_toy_pick(const json_t *shaders, const char *pick, gim_error *err);

/* A string member of the shader's "info", or "". */
const char *gim_toy_info(const json_t *shader, const char *key);
