/* Keeping the expression that a shader shows. */
#include "render/expression_values.h"
#include "session/session.h"

static void clear_expression(void *self) {
    gim_chosen_expression *expression = self;
    gim_store_free(expression->store);
}

void gim_chosen_expression_unref(gim_chosen_expression *expression) {
    if (expression)
        g_atomic_rc_box_release_full(expression, clear_expression);
}

void gim_session_attach_expression(gim_shader *shader) {
    const gim_chosen_expression *expression = shader->expression;
    GIM_EACH_PASS(gpu_pass, shader->scene) {
        bool has_it = expression && expression->info.pass == gpu_pass->pass->index;
        gim_gpu_pass_set_visit(gpu_pass, has_it ? &expression->visit : NULL);
    }
}

const gim_expression_info *gim_shader_expression(const gim_shader *shader) {
    return shader->expression ? &shader->expression->info : NULL;
}
