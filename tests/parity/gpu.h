/* Evaluates GLSL expressions in bulk. Inputs go in as uniforms, which a compiler cannot fold.
 * Any error from the engine fails the running test. */
#pragma once

#include <gimbal/gimbal.h>

#include "value.h"

enum { GPU_WIDTH = 48, GPU_HEIGHT = 20 };

/* For cmocka: open and close the context that every shader here uses. */
int gpu_setup(void **state);
int gpu_teardown(void **state);

/* The tolerance of a table's row on this device. 0 stands for the default of 1e-5. */
double gpu_tolerance(double stated);

/* `library` is the folder that holds gimbal/. */
gim_shader *gpu_load(const char *library, const gim_shader_desc *desc, int width, int height);
void gpu_set(gim_shader *shader, const char *name, double number);
/* Draws, and reads `count` floats. */
void gpu_draw(gim_shader *shader, float *rgba, size_t count);

/* Appends to `cases` the expression with this `number`, whose arguments are a0, a1 and so on. */
void gpu_add_expression(GString *cases, int number, const char *domains, const char *expression);
gim_shader *gpu_compile(const char *library, const GString *cases);
/* Evaluates the expression with this `number` on `count` inputs. */
void gpu_evaluate(gim_shader *shader, int number, const char *domains, const arguments *inputs,
                  value *results, int count);
