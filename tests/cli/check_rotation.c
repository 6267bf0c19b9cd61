/* Checks a matrix computed by GLSL on the GPU against cglm's.
 *   cc check_rotation.c $(pkg-config --cflags --libs gimbal) -lm */
#include <cglm/cglm.h>
#include <gimbal/gimbal.h>
#include <stdio.h>

int main(void) {
    gim_error err;
    gim_value gpu;
    gim_precision precision;
    gim_context *context = gim_context_create(-1, &err);
    gim_shader *shader = context ? gim_shader_load(context, &(gim_shader_desc){0}, &err) : NULL;
    bool ran = shader && gim_context_measure_precision(context, &precision, &err) &&
               gim_shader_set_time(shader, 0.7, &err) &&
               gim_shader_eval(shader, "gim_rotate_axis(vec3(1, 2, 3), iTime)", &gpu, &err);
    gim_shader_destroy(&shader);
    gim_context_destroy(&context);
    if (!ran) {
        fprintf(stderr, "%s\n", err.message);
        return 2;
    }

    mat4 cpu;
    glm_rotate_make(cpu, 0.7F, (vec3){1, 2, 3});
    int wrong = 0;
    for (int i = 0; i < 9; i++)
        wrong += !(fabs(gpu.data[i] - cpu[i / 3][i % 3]) <= 1e-5 * precision.tolerance_factor);
    printf("%d of 9 elements differ\n", wrong);
    return wrong > 0;
}
