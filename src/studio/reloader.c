#include "studio/reloader.h"
#include "formats/format.h"

#include "compile/build.h"
#include "playback/options.h"
#include "render/glfw_surface.h"
#include "render/tuning.h"
#include "studio/trial.h"
#include "studio/watcher.h"

/* Long enough to join the events of one save. A file that is missing or empty is probably in the
 * middle of a slower one, and gets a little longer before it counts as an error. */
enum { QUIET_MS = 2, GRACE_MS = 150 };
/* Tuning delays a save that comes during it, so it waits for a pause between saves. */
enum { TUNING_DELAY_MS = 500 };

typedef struct {
    gim_project *project;
    gim_scene *scene;
} bench;

struct gim_reloader {
    gim_reloader_desc desc;
    uv_thread_t thread;
    uv_loop_t loop;
    uv_async_t summons;
    uv_timer_t grace, tuning;
    gim_watcher *watcher;
    atomic_bool is_timing;

    /* The thread's own. A context's old scene stays until its next is built, to lend it the
     * programs and media that did not change. */
    bench benches[2];
    int spare;
    char *path, *fingerprint;
    bool is_other_file;

    uv_mutex_t lock; /* for what follows */
    uv_cond_t accepted;
    gim_edition edition;
    bool has_news, stopping;
    char *requested_path;
    gim_playback *playback;
};

static void clear_bench(bench *b) {
    g_clear_pointer(&b->scene, gim_scene_free);
    g_clear_pointer(&b->project, gim_project_unref);
}

static gim_playback *present_inputs(gim_reloader *r) {
    uv_mutex_lock(&r->lock);
    gim_playback *playback = gim_playback_copy(r->playback);
    uv_mutex_unlock(&r->lock);
    g_clear_pointer(&playback->script, gim_script_unref);
    if (playback->frame >= 0)
        playback->start_time = playback->time;
    playback->frame = -1;
    return playback;
}

/* Takes the project if it succeeds. With `tunes`, it does so only if some pass becomes faster. */
static gim_scene *build(gim_reloader *r, gim_project **project, bool tunes, gim_error *err) {
    gim_gpu *gpu = r->desc.gpus[r->spare];
    gim_gpu_bind(gpu);
    g_autoptr(gim_playback) playback = present_inputs(r);
    gim_scene *scene = gim_scene_new(gpu, *project, &r->desc.scene, err);
    if (scene && tunes && !gim_scene_tune(scene))
        g_clear_pointer(&scene, gim_scene_free);
    bool trusts_loops = r->desc.allow_cut_loops || tunes;
    if (scene && !gim_trial_run(scene, playback, trusts_loops, &r->is_timing, err))
        g_clear_pointer(&scene, gim_scene_free);
    if (scene) {
        gim_scene_note_unset(scene, playback);
        clear_bench(&r->benches[r->spare]);
        r->benches[r->spare] = (bench){g_steal_pointer(project), scene};
        r->spare = !r->spare;
    }
    glFinish();
    glfwMakeContextCurrent(NULL);
    return scene;
}

static void publish(gim_reloader *r, const gim_edition *edition) {
    uv_mutex_lock(&r->lock);
    r->edition = *edition;
    r->has_news = true;
    r->desc.wake();
    while (r->has_news && !r->stopping)
        uv_cond_wait(&r->accepted, &r->lock);
    uv_mutex_unlock(&r->lock);
}

static bool looks_half_saved(const gim_project *project, bool loaded) {
    GIM_EACH_POINTER (gim_source, source, project->store->sources)
        if (source->kind == GIM_SOURCE_FILE && !*source->text)
            return true;
    return !loaded;
}

static bool load(const gim_reloader *r, gim_project **project, gim_error *err) {
    gim_shader_desc shader = r->desc.shader;
    shader.path = r->path;
    *project = gim_project_new(&shader, NULL);
    return gim_project_load(*project, &shader, err);
}

/* Each scene owns its project, so the files are read again. If they have changed, the watcher is
 * about to say so. */
static void on_tuning(uv_timer_t *timer) {
    gim_reloader *r = timer->data;
    g_autoptr(gim_project) project = NULL;
    gim_error ignored = {0};
    if (!load(r, &project, &ignored) ||
        !gim_equal(g_checksum_get_string(project->store->fingerprint), r->fingerprint))
        return;
    gim_edition edition = {.scene = build(r, &project, true, &ignored), .is_tuned = true};
    if (edition.scene)
        publish(r, &edition);
}

static bool may_gain_from_tuning(const gim_scene *scene) {
    GIM_EACH_POINTER (gim_translation, translation, scene->translations)
        if (translation->has_loops)
            return scene->desc.optimize && gim_tuning_is_on(scene->gpu->quirks.tuning);
    return false;
}

static void on_grace(uv_timer_t *timer);

static void reload(gim_reloader *r, bool patient) {
    gim_edition edition = {
        .path = r->path, .is_other_file = r->is_other_file, .noticed = gim_now()};
    g_autoptr(gim_project) project = NULL;
    gim_error problem = {0};
    bool loaded = load(r, &project, &problem);
    gim_watcher_set(r->watcher, project->store->dependencies, &edition.error);
    uv_timer_stop(&r->grace);
    const char *fingerprint = g_checksum_get_string(project->store->fingerprint);
    if (g_strcmp0(fingerprint, r->fingerprint) == 0)
        return;
    if (patient && r->fingerprint && looks_half_saved(project, loaded)) {
        uv_timer_start(&r->grace, on_grace, GRACE_MS, 0);
        return;
    }
    g_free(r->fingerprint);
    r->fingerprint = g_strdup(fingerprint);
    edition.scene = loaded ? build(r, &project, false, &problem) : NULL;
    if (!edition.scene)
        edition.error = problem;
    r->is_other_file &= !edition.scene;
    bool tunes = edition.scene && may_gain_from_tuning(edition.scene);
    publish(r, &edition);
    uv_timer_stop(&r->tuning);
    uv_update_time(&r->loop);
    if (tunes)
        uv_timer_start(&r->tuning, on_tuning, TUNING_DELAY_MS, 0);
}

static void on_grace(uv_timer_t *timer) {
    reload(timer->data, false);
}

static void on_change(void *self, gim_watcher *watcher) {
    reload(self, true);
}

static void on_summons(uv_async_t *handle) {
    gim_reloader *r = handle->data;
    uv_mutex_lock(&r->lock);
    bool stopping = r->stopping;
    g_autofree char *path = g_steal_pointer(&r->requested_path);
    uv_mutex_unlock(&r->lock);
    if (stopping) {
        gim_watcher_free(r->watcher);
        uv_close((uv_handle_t *)&r->grace, NULL);
        uv_close((uv_handle_t *)&r->tuning, NULL);
        uv_close((uv_handle_t *)&r->summons, NULL);
    } else if (path) {
        g_free(r->path);
        r->path = g_steal_pointer(&path);
        r->desc.shader.source = r->desc.shader.pick = NULL;
        r->desc.shader.channels = NULL;
        r->is_other_file = true;
        g_clear_pointer(&r->fingerprint, g_free);
        reload(r, false);
    }
}

static void run(void *self) {
    gim_reloader *r = self;
    reload(r, false);
    /* The first edition may have come from the cache; the first save will need the compiler. */
    gim_translate_warm_up();
    uv_run(&r->loop, UV_RUN_DEFAULT);
}

gim_reloader *gim_reloader_new(const gim_reloader_desc *desc) {
    gim_reloader *r = g_new0(gim_reloader, 1);
    r->desc = *desc;
    r->path = g_strdup(desc->shader.path);
    r->playback = gim_playback_copy(desc->playback);
    uv_mutex_init(&r->lock);
    uv_cond_init(&r->accepted);
    uv_loop_init(&r->loop);
    uv_async_init(&r->loop, &r->summons, on_summons);
    uv_timer_init(&r->loop, &r->grace);
    uv_timer_init(&r->loop, &r->tuning);
    r->summons.data = r;
    r->grace.data = r;
    r->tuning.data = r;
    r->watcher = gim_watcher_new(&r->loop, QUIET_MS, NULL, on_change, r);
    if (uv_thread_create(&r->thread, run, r))
        g_error("cannot start a thread");
    return r;
}

void gim_reloader_free(gim_reloader *r) {
    if (!r)
        return;
    uv_mutex_lock(&r->lock);
    r->stopping = true;
    uv_cond_signal(&r->accepted);
    uv_async_send(&r->summons);
    uv_mutex_unlock(&r->lock);
    uv_thread_join(&r->thread);
    for (int i = 0; i < 2; i++) {
        gim_gpu_bind(r->desc.gpus[i]);
        clear_bench(&r->benches[i]);
    }
    uv_loop_close(&r->loop);
    uv_cond_destroy(&r->accepted);
    uv_mutex_destroy(&r->lock);
    g_free(r->path);
    g_free(r->fingerprint);
    g_free(r->requested_path);
    gim_playback_free(r->playback);
    g_free(r);
}

const gim_edition *gim_reloader_news(gim_reloader *r) {
    uv_mutex_lock(&r->lock);
    bool has_news = r->has_news;
    uv_mutex_unlock(&r->lock);
    return has_news ? &r->edition : NULL;
}

void gim_reloader_accept(gim_reloader *r) {
    uv_mutex_lock(&r->lock);
    r->has_news = false;
    uv_cond_signal(&r->accepted);
    uv_mutex_unlock(&r->lock);
}

static void replace_text(gim_reloader *r, char **slot, const char *text) {
    uv_mutex_lock(&r->lock);
    g_free(*slot);
    *slot = g_strdup(text);
    uv_mutex_unlock(&r->lock);
}

void gim_reloader_open(gim_reloader *r, const char *path) {
    replace_text(r, &r->requested_path, path);
    uv_async_send(&r->summons);
}

void gim_reloader_describe(gim_reloader *r, const gim_playback *playback) {
    uv_mutex_lock(&r->lock);
    gim_playback_free(r->playback);
    r->playback = gim_playback_copy(playback);
    uv_mutex_unlock(&r->lock);
}

bool gim_reloader_is_timing(gim_reloader *r) {
    return r->is_timing;
}
