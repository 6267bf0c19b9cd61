#include "studio/reloader.h"

#include <stdatomic.h>

#include "error_list.h"
#include "watcher.h"

enum {
    /* Long enough to join the events of one save. */
    QUIET_MS = 2,
    /* A file that is missing or empty is probably in the middle of a slow save, and gets this long
     * before it counts as an error. */
    GRACE_MS = 150,
    /* Tuning delays a save that comes during it, so it waits for a pause between saves. */
    TUNING_DELAY_MS = 500,
};

static const double COMPARE_SECONDS = 0.2;

/* What the two threads share. */
typedef struct {
    uv_mutex_t lock;
    uv_cond_t changed;
    const gim_reload *reload; /* NULL unless one awaits its answer */
    bool was_adopted;
    bool must_stop, has_stopped;
    char *requested_path;
    gim_playback *playback;
} mailbox;

struct gim_reloader {
    gim_reloader_desc desc;
    uv_thread_t thread;
    bool has_thread;   /* which has not been joined */
    uv_async_t wakeup; /* there is a path or a stop in the mailbox, or new unsaved text */
    mailbox mail;
    atomic_bool is_timing;

    /* The rest is the thread's own. */
    uv_loop_t loop;
    uv_timer_t grace_timer, tuning_timer;
    gim_watcher *watcher;
    /* By context slot. An old shader stays until the next in its context is compiled, since they
     * share the programs and media that did not change. */
    gim_shader *shaders[GIM_CONTEXT_SLOTS];
    int free_slot;
    char *path;
    char *fingerprint;  /* of the files as last compiled; NULL if they have not been */
    bool is_other_file; /* `path` is not the file of the shader on show */
    double compared_at; /* when keep_tuning last read the files */
};

static int other_slot(int slot) {
    return (slot + 1) % GIM_CONTEXT_SLOTS;
}

static gim_context *free_context(const gim_reloader *reloader) {
    return reloader->desc.contexts[reloader->free_slot];
}

static gim_playback *copy_playback(mailbox *mail) {
    uv_mutex_lock(&mail->lock);
    gim_playback *playback = gim_playback_copy(mail->playback);
    uv_mutex_unlock(&mail->lock);
    return playback;
}

/* Waits for the main thread's answer, and says whether it adopted the shader. */
static bool publish(gim_reloader *reloader, const gim_reload *reload) {
    mailbox *mail = &reloader->mail;
    uv_mutex_lock(&mail->lock);
    mail->reload = reload;
    mail->was_adopted = false;
    reloader->desc.wake();
    while (mail->reload && !mail->must_stop)
        uv_cond_wait(&mail->changed, &mail->lock);
    mail->reload = NULL;
    bool was_adopted = mail->was_adopted;
    uv_mutex_unlock(&mail->lock);

    if (was_adopted)
        reloader->free_slot = other_slot(reloader->free_slot);
    return was_adopted;
}

static void on_timing(void *self, bool is_timing) {
    gim_reloader *reloader = self;
    reloader->is_timing = is_timing;
}

/* Puts the shader in the free slot and returns it if it `is_good`, and otherwise destroys it. Then
 * lets go of the context, for the main thread to take. */
static gim_shader *keep_or_destroy(gim_reloader *reloader, gim_shader *shader, bool is_good) {
    gim_shader **slot = &reloader->shaders[reloader->free_slot];
    if (is_good) {
        gim_shader_destroy(slot);
        *slot = shader;
    } else {
        gim_shader_destroy(&shader);
    }
    gim_context_release(free_context(reloader));
    return shader;
}

static gim_shader *read_files(gim_reloader *reloader) {
    gim_shader_desc desc = reloader->desc.shader;
    desc.path = reloader->path;
    desc.stand_ins = true;
    gim_playback *playback = copy_playback(&reloader->mail);
    gim_shader_options options = {.provider = gim_unsaved_provider(reloader->desc.unsaved),
                                  .playback = playback,
                                  .microphone = reloader->desc.microphone,
                                  .allow_cut_loops = reloader->desc.allow_cut_loops,
                                  .guard_loops = true,
                                  .max_iterations = reloader->desc.max_iterations,
                                  .manual_tuning = true};
    gim_shader *shader = gim_shader_open(free_context(reloader), &desc, &options);
    gim_playback_destroy(&playback);
    return shader;
}

/* The watcher runs on this thread, so during a slow trial the files are compared instead. */
static bool keep_tuning(void *self, gim_progress progress) {
    gim_reloader *reloader = self;
    mailbox *mail = &reloader->mail;
    uv_mutex_lock(&mail->lock);
    bool has_mail = mail->must_stop || mail->requested_path;
    uv_mutex_unlock(&mail->lock);
    if (has_mail)
        return false;
    if (gim_now() - reloader->compared_at < COMPARE_SECONDS)
        return true;
    gim_shader *present = read_files(reloader);
    bool is_unchanged = gim_reloader_is_latest(reloader, present);
    gim_shader_destroy(&present);
    reloader->compared_at = gim_now();
    return is_unchanged;
}

static void on_tuning_due(uv_timer_t *timer) {
    gim_reloader *reloader = timer->data;
    const gim_shader *on_show = reloader->shaders[other_slot(reloader->free_slot)];
    gim_playback *playback = copy_playback(&reloader->mail);
    gim_shader *clone = gim_shader_clone(on_show, free_context(reloader), playback);
    gim_playback_destroy(&playback);

    reloader->compared_at = gim_now();
    gim_shader_set_monitor(clone, (gim_monitor){.keep_drawing = keep_tuning, .self = reloader});
    bool is_faster = gim_shader_tune(clone);
    gim_shader_set_monitor(clone, (gim_monitor){.keep_drawing = NULL});
    bool is_good = is_faster && gim_shader_warm_up(clone, on_timing, reloader, NULL);
    gim_reload reload = {.inheritance = GIM_INHERIT_CLONE, .path = reloader->path};
    reload.shader = keep_or_destroy(reloader, clone, is_good);
    if (reload.shader)
        publish(reloader, &reload);
}

static void watch_files(gim_reloader *reloader, const gim_files_info *files, gim_error *err) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const char *const *path = files->dependencies; *path; path++)
        g_ptr_array_add(paths, (char *)*path);
    gim_watcher_set(reloader->watcher, paths, err);
}

/* Takes the shader. */
static void compile_and_publish(gim_reloader *reloader, gim_shader *shader, gim_reload *reload) {
    g_free(reloader->fingerprint);
    reloader->fingerprint = g_strdup(gim_shader_files(shader)->fingerprint);
    uv_timer_stop(&reloader->tuning_timer);

    bool is_good = gim_shader_warm_up(shader, on_timing, reloader, &reload->error);
    g_autoptr(gim_diagnostics) errors = gim_diagnostics_new();
    gim_collect_errors(shader, errors);
    reload->errors = errors;
    bool may_tune = gim_shader_get_traits(shader).may_tune;
    reload->shader = keep_or_destroy(reloader, shader, is_good);
    if (!publish(reloader, reload))
        return;

    reloader->is_other_file = false;
    if (may_tune) {
        /* The loop's time stood still during the compile. */
        uv_update_time(&reloader->loop);
        uv_timer_start(&reloader->tuning_timer, on_tuning_due, TUNING_DELAY_MS, 0);
    }
}

static void on_grace_over(uv_timer_t *timer);

static void reload_files(gim_reloader *reloader, bool allows_grace) {
    gim_reload reload = {
        .inheritance = reloader->is_other_file ? GIM_INHERIT_OTHER : GIM_INHERIT_EDIT,
        .path = reloader->path,
        .noticed_at = gim_now(),
    };
    gim_shader *shader = read_files(reloader);
    const gim_files_info *files = gim_shader_files(shader);
    watch_files(reloader, files, &reload.watch_error);
    uv_timer_stop(&reloader->grace_timer);

    bool is_unchanged = gim_reloader_is_latest(reloader, shader);
    bool looks_half_saved = files->has_empty_file || !gim_shader_is_loaded(shader, NULL);
    if (is_unchanged) {
        gim_shader_destroy(&shader);
    } else if (allows_grace && looks_half_saved) {
        gim_shader_destroy(&shader);
        uv_timer_start(&reloader->grace_timer, on_grace_over, GRACE_MS, 0);
    } else {
        compile_and_publish(reloader, shader, &reload);
    }
}

static void on_grace_over(uv_timer_t *timer) {
    reload_files(timer->data, false);
}

static void on_files_changed(void *self, gim_watcher *watcher) {
    reload_files(self, true);
}

/* Takes the path. The options that chose a shader and its inputs were meant for the first file. */
static void change_file(gim_reloader *reloader, char *path) {
    g_free(reloader->path);
    reloader->path = path;
    reloader->desc.shader.source = NULL;
    reloader->desc.shader.pick = NULL;
    reloader->desc.shader.channels = NULL;
    reloader->is_other_file = true;
    g_clear_pointer(&reloader->fingerprint, g_free);
    reload_files(reloader, false);
}

/* The loop ends once it has run the closing of its handles. */
static void close_handles(gim_reloader *reloader) {
    gim_unsaved_signal_with(reloader->desc.unsaved, NULL);
    gim_watcher_free(reloader->watcher);
    uv_close((uv_handle_t *)&reloader->grace_timer, NULL);
    uv_close((uv_handle_t *)&reloader->tuning_timer, NULL);
    uv_close((uv_handle_t *)&reloader->wakeup, NULL);
}

static void on_wakeup(uv_async_t *handle) {
    gim_reloader *reloader = handle->data;
    mailbox *mail = &reloader->mail;
    uv_mutex_lock(&mail->lock);
    bool must_stop = mail->must_stop;
    g_autofree char *path = g_steal_pointer(&mail->requested_path);
    uv_mutex_unlock(&mail->lock);

    if (must_stop)
        close_handles(reloader);
    else if (path)
        change_file(reloader, g_steal_pointer(&path));
    else
        reload_files(reloader, false);
}

static void run_thread(void *self) {
    gim_reloader *reloader = self;
    gim_unsaved_signal_with(reloader->desc.unsaved, &reloader->wakeup);
    reload_files(reloader, false);
    /* The first load may have come from the cache, but the first save will need the compiler. */
    gim_compiler_warm_up();
    uv_run(&reloader->loop, UV_RUN_DEFAULT);

    mailbox *mail = &reloader->mail;
    uv_mutex_lock(&mail->lock);
    mail->has_stopped = true;
    uv_cond_broadcast(&mail->changed);
    uv_mutex_unlock(&mail->lock);
}

/* Returns a libuv error code. After a failure the loop is closed. */
static int start_loop(gim_reloader *reloader) {
    uv_loop_t *loop = &reloader->loop;
    int result = uv_loop_init(loop);
    if (result < 0)
        return result;
    result = uv_async_init(loop, &reloader->wakeup, on_wakeup);
    if (result < 0) {
        uv_loop_close(loop);
        return result;
    }
    uv_timer_init(loop, &reloader->grace_timer);
    uv_timer_init(loop, &reloader->tuning_timer);
    reloader->wakeup.data = reloader;
    reloader->grace_timer.data = reloader;
    reloader->tuning_timer.data = reloader;
    reloader->watcher = gim_watcher_new(loop, QUIET_MS, NULL, on_files_changed, reloader);

    result = uv_thread_create(&reloader->thread, run_thread, reloader);
    if (result < 0) {
        close_handles(reloader);
        uv_run(loop, UV_RUN_DEFAULT);
        uv_loop_close(loop);
    }
    return result;
}

static bool start_thread(gim_reloader *reloader, gim_error *err) {
    int result = start_loop(reloader);
    reloader->has_thread = result == 0;
    if (result < 0)
        return gim_fail(err, GIM_CODE_LIMIT, "cannot start a thread: %s", uv_strerror(result));
    return true;
}

void gim_reloader_forget_contexts(gim_reloader *reloader) {
    if (reloader->has_thread) {
        uv_thread_join(&reloader->thread);
        uv_loop_close(&reloader->loop);
    }
    reloader->has_thread = false;
    for (int slot = 0; slot < GIM_CONTEXT_SLOTS; slot++)
        gim_shader_destroy(&reloader->shaders[slot]);
}

bool gim_reloader_restart(gim_reloader *reloader, gim_context *const *contexts, gim_shader *on_show,
                          gim_error *err) {
    memcpy(reloader->desc.contexts, contexts, sizeof reloader->desc.contexts);
    reloader->shaders[0] = on_show;
    reloader->free_slot = other_slot(0);
    reloader->mail.must_stop = false;
    reloader->mail.has_stopped = false;
    return start_thread(reloader, err);
}

const char *gim_reloader_path(const gim_reloader *reloader) {
    return reloader->path;
}

bool gim_reloader_is_latest(const gim_reloader *reloader, const gim_shader *shader) {
    return g_strcmp0(gim_shader_files(shader)->fingerprint, reloader->fingerprint) == 0;
}

static void free_reloader(gim_reloader *reloader) {
    gim_reloader_forget_contexts(reloader);
    uv_cond_destroy(&reloader->mail.changed);
    uv_mutex_destroy(&reloader->mail.lock);
    gim_playback_destroy(&reloader->mail.playback);
    g_free(reloader->mail.requested_path);
    g_free(reloader->path);
    g_free(reloader->fingerprint);
    g_free(reloader);
}

gim_reloader *gim_reloader_create(const gim_reloader_desc *desc, gim_playback *playback,
                                  gim_error *err) {
    gim_reloader *reloader = g_new0(gim_reloader, 1);
    reloader->desc = *desc;
    reloader->path = g_strdup(desc->shader.path);
    reloader->mail.playback = playback;
    uv_mutex_init(&reloader->mail.lock);
    uv_cond_init(&reloader->mail.changed);

    if (start_thread(reloader, err))
        return reloader;
    free_reloader(reloader);
    return NULL;
}

bool gim_reloader_stop(gim_reloader *reloader, double seconds) {
    if (!reloader->has_thread)
        return true;
    mailbox *mail = &reloader->mail;
    uv_mutex_lock(&mail->lock);
    /* Once told, the thread closes the handle. */
    if (!mail->must_stop)
        uv_async_send(&reloader->wakeup);
    mail->must_stop = true;
    uv_cond_broadcast(&mail->changed);
    int result = 0;
    while (!mail->has_stopped && result != UV_ETIMEDOUT)
        result = uv_cond_timedwait(&mail->changed, &mail->lock, (uint64_t)(seconds * 1e9));
    bool has_stopped = mail->has_stopped;
    uv_mutex_unlock(&mail->lock);
    return has_stopped;
}

void gim_reloader_destroy(gim_reloader **reloader) {
    g_clear_pointer(reloader, free_reloader);
}

const gim_reload *gim_reloader_peek(gim_reloader *reloader) {
    mailbox *mail = &reloader->mail;
    uv_mutex_lock(&mail->lock);
    const gim_reload *reload = mail->reload;
    uv_mutex_unlock(&mail->lock);
    return reload;
}

void gim_reloader_answer(gim_reloader *reloader, bool is_adopted) {
    mailbox *mail = &reloader->mail;
    uv_mutex_lock(&mail->lock);
    mail->reload = NULL;
    mail->was_adopted = is_adopted;
    uv_cond_broadcast(&mail->changed);
    uv_mutex_unlock(&mail->lock);
}

void gim_reloader_open(gim_reloader *reloader, const char *path) {
    mailbox *mail = &reloader->mail;
    uv_mutex_lock(&mail->lock);
    g_free(mail->requested_path);
    mail->requested_path = g_strdup(path);
    uv_mutex_unlock(&mail->lock);
    uv_async_send(&reloader->wakeup);
}

void gim_reloader_set_playback(gim_reloader *reloader, gim_playback *playback) {
    mailbox *mail = &reloader->mail;
    uv_mutex_lock(&mail->lock);
    gim_playback_destroy(&mail->playback);
    mail->playback = playback;
    uv_mutex_unlock(&mail->lock);
}

bool gim_reloader_is_timing(const gim_reloader *reloader) {
    return reloader->is_timing;
}
