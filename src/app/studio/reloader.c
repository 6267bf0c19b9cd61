#include "studio/reloader.h"

#include <stdatomic.h>

#include "error_list.h"
#include "studio/idle_work.h"
#include "watcher.h"

enum {
    /* Long enough to join the events of one save. */
    QUIET_MS = 2,
    /* A file that is missing or empty is probably in the middle of a slow save, and gets this long
     * before it counts as an error. */
    GRACE_MS = 150,
    /* Idle jobs take CPU time from a save, so they wait for a pause between saves. */
    IDLE_MS = 250,
};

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
    atomic_int timing_threads;
    atomic_bool is_loading, has_adjustable_news;

    /* The rest is the thread's own. */
    uv_loop_t loop;
    uv_timer_t grace_timer;
    gim_watcher *watcher;
    gim_slots slots;
    gim_idle_work idle;
    char *path;
    char *fingerprint;  /* of the files as last compiled; NULL if they have not been */
    bool is_other_file; /* `path` is not the file of the shader on show */
};

static gim_context *free_context(const gim_reloader *reloader) {
    return reloader->slots.contexts[gim_slots_for_exact(&reloader->slots)];
}

static gim_playback *copy_playback(void *self) {
    mailbox *mail = &((gim_reloader *)self)->mail;
    uv_mutex_lock(&mail->lock);
    gim_playback *playback = gim_playback_copy(mail->playback);
    uv_mutex_unlock(&mail->lock);
    return playback;
}

/* Waits for the main thread's answer, and says whether it adopted the shader, and so the slot. */
static bool publish(gim_reloader *reloader, const gim_reload *reload, int slot) {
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
    if (!was_adopted)
        return false;

    gim_idle_work_follow(&reloader->idle, reload->shader);
    reloader->slots.shown = slot;
    reloader->idle.owes_exact = reload->kind == GIM_RELOAD_NUMBERS;
    if (reload->kind != GIM_RELOAD_NUMBERS)
        reloader->slots.exact = slot;
    return true;
}

/* As publish, for a reload whose shader is the slot's, or NULL. */
static bool publish_compiled(gim_reloader *reloader, const gim_reload *reload, int slot) {
    /* Once it is adopted, the shader is the main thread's. */
    bool may_tune = reload->shader && gim_shader_get_traits(reload->shader).may_tune;
    if (!publish(reloader, reload, slot))
        return false;
    reloader->idle.owes_tuning = may_tune;
    return true;
}

static void on_timing(void *self, bool is_timing) {
    gim_reloader *reloader = self;
    reloader->timing_threads += is_timing ? 1 : -1;
}

static gim_shader *read_files(gim_reloader *reloader) {
    gim_shader_desc desc = reloader->desc.shader;
    desc.path = reloader->path;
    desc.stand_ins = true;
    gim_playback *playback = copy_playback(reloader);
    gim_shader_options options = {.provider = gim_unsaved_provider(reloader->desc.unsaved),
                                  .playback = playback,
                                  .microphone = reloader->desc.microphone,
                                  .allow_cut_loops = reloader->desc.allow_cut_loops,
                                  .guard_loops = true,
                                  .max_iterations = reloader->desc.max_iterations,
                                  .manual_tuning = true};
    gim_shader *shader = gim_shader_open(free_context(reloader), &desc, &options);
    gim_playback_destroy(&playback);
    /* Another expression is compiled as a save is. */
    if (gim_expression_choice_apply(reloader->desc.expression, shader))
        g_clear_pointer(&reloader->fingerprint, g_free);
    return shader;
}

static void watch_files(gim_reloader *reloader, const gim_files_info *files, gim_error *err) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const char *const *path = files->dependencies; *path; path++)
        g_ptr_array_add(paths, (char *)*path);
    gim_watcher_set(reloader->watcher, paths, err);
}

/* Takes the shader. */
static void compile_and_publish(gim_reloader *reloader, gim_shader *shader, gim_reload *reload) {
    int slot = gim_slots_for_exact(&reloader->slots);
    bool is_good = gim_shader_warm_up(shader, on_timing, reloader, &reload->error);
    g_autoptr(gim_diagnostics) errors = gim_diagnostics_new();
    gim_collect_errors(shader, errors);
    reload->errors = errors;
    reload->shader = gim_slots_keep_or_destroy(&reloader->slots, slot, shader, is_good);
    if (publish_compiled(reloader, reload, slot))
        reloader->is_other_file = false;
}

static bool has_adjustable_programs(const gim_slots *slots) {
    return slots->adjustable != GIM_NO_SLOT && slots->adjustable != slots->busy;
}

static bool publish_numbers(gim_reloader *reloader, gim_shader *shader, gim_reload reload) {
    int slot = reloader->slots.adjustable;
    reload.kind = GIM_RELOAD_NUMBERS;
    reload.shader = shader;
    reload.context = reloader->slots.contexts[slot];
    return publish(reloader, &reload, slot);
}

/* Takes the shader. */
static void show_save(gim_reloader *reloader, gim_shader *shader, gim_reload *reload) {
    g_free(reloader->fingerprint);
    reloader->fingerprint = g_strdup(gim_shader_files(shader)->fingerprint);
    gim_idle_work *idle = &reloader->idle;
    gim_idle_work_pause(idle);

    bool is_number_edit = idle->source && !reloader->is_other_file &&
                          gim_shader_differs_only_in_numbers(shader, idle->source);
    bool may_adjust = is_number_edit && has_adjustable_programs(&reloader->slots);
    if (may_adjust && publish_numbers(reloader, shader, *reload)) {
        gim_shader_destroy(&shader);
        gim_idle_work_resume(idle, IDLE_MS);
        return;
    }

    /* A run of number edits may never pause, so the programs that it lacks are made at once. */
    int delay_ms = is_number_edit && idle->owes_adjustable ? 0 : IDLE_MS;
    compile_and_publish(reloader, shader, reload);
    if (reload->shader && (!is_number_edit || may_adjust))
        idle->owes_adjustable = idle->source != NULL;
    gim_idle_work_resume(idle, delay_ms);
}

static bool publish_slot(gim_reloader *reloader, gim_reload_kind kind, gim_inheritance how,
                         int slot) {
    gim_reload reload = {.kind = kind,
                         .shader = reloader->slots.shaders[slot],
                         .inheritance = how,
                         .path = reloader->path};
    return publish_compiled(reloader, &reload, slot);
}

/* For when the exact programs of the number edit on show have failed. Goes back to the last exact
 * shader, and compiles the files as any other save, which reports why. */
static void withdraw_numbers(gim_reloader *reloader) {
    bool is_latest = gim_reloader_is_latest(reloader, reloader->idle.source);
    publish_slot(reloader, GIM_RELOAD_EXACT, GIM_INHERIT_EDIT, reloader->slots.exact);
    if (!is_latest)
        return;
    gim_reload reload = {
        .inheritance = GIM_INHERIT_EDIT, .path = reloader->path, .noticed_at = gim_now()};
    compile_and_publish(reloader, read_files(reloader), &reload);
}

static void on_job_finished(void *self, gim_job_kind kind, int slot, bool is_good) {
    gim_reloader *reloader = self;
    if (!is_good) {
        if (kind == GIM_JOB_EXACT)
            withdraw_numbers(reloader);
        return;
    }
    switch (kind) {
    case GIM_JOB_EXACT: publish_slot(reloader, GIM_RELOAD_EXACT, GIM_INHERIT_CLONE, slot); break;
    case GIM_JOB_TUNING: publish_slot(reloader, GIM_RELOAD_TUNED, GIM_INHERIT_CLONE, slot); break;
    case GIM_JOB_ADJUSTABLE:
        reloader->slots.adjustable = slot;
        reloader->has_adjustable_news = true;
        reloader->desc.wake();
        break;
    }
}

static void on_grace_over(uv_timer_t *timer);

static void reload_files(gim_reloader *reloader, bool allows_grace) {
    gim_reload reload = {
        .inheritance = reloader->is_other_file ? GIM_INHERIT_OTHER : GIM_INHERIT_EDIT,
        .path = reloader->path,
        .noticed_at = gim_now(),
    };
    reloader->is_loading = true;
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
        show_save(reloader, shader, &reload);
    }
    reloader->is_loading = false;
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
    gim_expression_choice_set(reloader->desc.expression, NULL);
    reloader->is_other_file = true;
    g_clear_pointer(&reloader->fingerprint, g_free);
    reload_files(reloader, false);
}

/* The loop ends once it has run the closing of its handles. */
static void close_handles(gim_reloader *reloader) {
    gim_unsaved_signal_with(reloader->desc.unsaved, NULL);
    gim_watcher_free(reloader->watcher);
    uv_close((uv_handle_t *)&reloader->grace_timer, NULL);
    gim_idle_work_close(&reloader->idle);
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

/* Returns a libuv error code. After a failure any handle is closing. */
static int open_handles(gim_reloader *reloader) {
    uv_loop_t *loop = &reloader->loop;
    gim_idle_desc idle = {.slots = &reloader->slots,
                          .copy_playback = copy_playback,
                          .timing = on_timing,
                          .finished = on_job_finished,
                          .self = reloader};
    int result = gim_idle_work_init(&reloader->idle, loop, &idle);
    if (result < 0)
        return result;
    result = uv_async_init(loop, &reloader->wakeup, on_wakeup);
    if (result < 0) {
        gim_idle_work_close(&reloader->idle);
        return result;
    }
    uv_timer_init(loop, &reloader->grace_timer);
    reloader->wakeup.data = reloader;
    reloader->grace_timer.data = reloader;
    reloader->watcher = gim_watcher_new(loop, QUIET_MS, NULL, on_files_changed, reloader);
    return 0;
}

/* Returns a libuv error code. After a failure the loop is closed. */
static int start_loop(gim_reloader *reloader) {
    uv_loop_t *loop = &reloader->loop;
    int result = uv_loop_init(loop);
    if (result < 0)
        return result;
    result = open_handles(reloader);
    if (result < 0) {
        uv_run(loop, UV_RUN_DEFAULT);
        uv_loop_close(loop);
        return result;
    }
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
    gim_slots_clear(&reloader->slots);
}

bool gim_reloader_restart(gim_reloader *reloader, gim_context *const *contexts, gim_shader *on_show,
                          gim_error *err) {
    reloader->slots = gim_slots_make(contexts, on_show);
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
    reloader->slots = gim_slots_make(desc->contexts, NULL);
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
    return reloader->timing_threads > 0;
}

bool gim_reloader_is_busy(const gim_reloader *reloader) {
    return reloader->is_loading || gim_reloader_is_timing(reloader);
}

bool gim_reloader_take_adjustable_news(gim_reloader *reloader) {
    return atomic_exchange(&reloader->has_adjustable_news, false);
}
