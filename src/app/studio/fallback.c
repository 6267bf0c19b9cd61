#include "studio/fallback.h"

#include "base/base.h"

enum { MAX_RESETS = 2 };
/* Resets that are further apart than this have nothing to do with each other. */
static const double RELATED_SECONDS = 60;

void gim_fallback_clear(gim_fallback *fallback) {
    gim_shader_destroy(&fallback->last_good);
    fallback->resets = 0;
}

void gim_fallback_note_frame(gim_fallback *fallback, const gim_shader *shader) {
    const char *fingerprint = gim_shader_files(shader)->fingerprint;
    if (fallback->last_good &&
        gim_equal(gim_shader_files(fallback->last_good)->fingerprint, fingerprint))
        return;
    gim_fallback_clear(fallback);
    fallback->last_good = gim_shader_clone(shader, NULL, NULL);
}

gim_shader *gim_fallback_restore(gim_fallback *fallback, gim_context *context,
                                 const gim_playback *playback, double now) {
    if (now - fallback->last_reset_at > RELATED_SECONDS)
        fallback->resets = 0;
    fallback->resets++;
    fallback->last_reset_at = now;
    if (fallback->resets > MAX_RESETS)
        gim_fallback_clear(fallback);
    if (!fallback->last_good)
        return NULL;
    gim_shader *shader = gim_shader_clone(fallback->last_good, context, playback);
    if (!gim_shader_compile(shader, NULL))
        gim_shader_destroy(&shader);
    return shader;
}
