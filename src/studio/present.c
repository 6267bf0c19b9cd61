#include "imgui_bridge.h"
#include "studio/state.h"

/* `box` is left, bottom, right and top in the window's pixels. */
static void copy_to_screen(gim_studio *s, const gim_texture *texture, const int box[4]) {
    gim_texture_attach(s->screen, texture, 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, texture->width, texture->height, box[0], box[1], box[2], box[3],
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    /* An attachment would keep the texture's memory after its owner lets go. */
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 0, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void draw_marked(gim_studio *s, const gim_texture *texture, int width, int height) {
    GLuint program = gim_program_builtin(s->screen, "mark_non_finite.glsl");
    glUniform2f(glGetUniformLocation(program, "size"), (float)width, (float)height);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    glViewport(0, 0, width, height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void draw_picture(gim_studio *s, int width, int height) {
    if (!s->scene) {
        glClearBufferfv(GL_COLOR, 0, (float[]){0.08F, 0.08F, 0.09F, 1});
        return;
    }
    gim_stage *stage = gim_inspector_stage(s);
    const gim_inspector *inspector = &s->inspector;
    const gim_texture *texture =
        inspector->shows_cost && inspector->heat.id ? &inspector->heat : gim_stage_result(stage);
    if (!texture->id) {
        glClear(GL_COLOR_BUFFER_BIT);
    } else if (inspector->marks_nan && texture->kind == GL_TEXTURE_2D) {
        draw_marked(s, texture, width, height);
    } else {
        /* A coarse picture's last column and row may reach past the edge. */
        int step = texture == gim_stage_result(gim_scene_image(s->scene))
                       ? (width + texture->width - 1) / texture->width
                       : 0;
        copy_to_screen(s, texture,
                       (int[]){0, 0, step ? texture->width * step : width,
                               step ? texture->height * step : height});
    }
}

static void draw_thumbnails(gim_studio *s) {
    int width, height;
    glfwGetWindowSize(s->window, &width, &height);
    const gim_playback *p = s->playback;
    int parts = MAX(s->scene->count, 6), gap = p->height / 100 + 1, top = p->height - gap;
    for (gim_stage *stage = s->scene->stages; stage < gim_scene_image(s->scene); stage++) {
        const gim_texture *texture = gim_stage_result(stage);
        if (!texture->id)
            continue;
        int tall = p->height / parts,
            left = p->width - gap - tall * texture->width / texture->height;
        copy_to_screen(s, texture, (int[]){left, top - tall, p->width - gap, top});
        float to_units = (float)width / (float)p->width;
        gim_ui_label((float)(left + gap) * to_units, (float)(p->height - top) * to_units + 2,
                     GIM_INK, stage->pass->name);
        top -= tall + gap;
    }
}

void gim_present(gim_studio *s) {
    gim_gpu_bind(s->screen);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    draw_picture(s, s->playback->width, s->playback->height);
    gim_ui_begin_frame();
    if (s->shows_overlay && s->scene && s->inspector.shows_thumbnails)
        draw_thumbnails(s);
    if (s->shows_overlay)
        gim_overlay_draw(s);
    gim_ui_end_frame();
    glfwSwapBuffers(s->window);
    /* A button may have asked for something that needs the scene's context. */
    if (s->clicked_key)
        gim_studio_act(s, s->clicked_key);
    s->clicked_key = 0;
}
