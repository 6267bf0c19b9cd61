#include "cli/watchdog.h"

#include <unistd.h>
#include <uv.h>

#include "base/cleanup.h"
#include "cli/print.h"

static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};

static struct {
    uv_loop_t loop;
    uv_thread_t thread;
    uv_signal_t signals[G_N_ELEMENTS(SIGNALS)];
    uv_async_t rearm;
    uv_timer_t timer;
    bool json;

    uv_mutex_t lock; /* for what follows */
    double seconds, deadline;
    void (*expired)(void *self, const gim_error *error);
    void *self;
    void (*quit)(void *self);
    void *quit_self;
} dog;

static void report(void *self, const gim_error *error) {
    if (isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
    gim_print_failure(error, dog.json);
}

static void on_signal(uv_signal_t *handle, int number) {
    uv_mutex_lock(&dog.lock);
    if (dog.quit) {
        dog.quit(dog.quit_self);
        dog.quit = NULL;
        uv_mutex_unlock(&dog.lock);
        return;
    }
    gim_error error;
    gim_error_set(&error, GIM_CODE_INTERRUPTED, "interrupted; no unfinished file was kept");
    gim_cleanup_before_exit();
    alarm(2); /* in case another thread holds standard output */
    report(NULL, &error);
    _exit(128 + number);
}

static void on_timer(uv_timer_t *timer) {
    uv_mutex_lock(&dog.lock);
    double left = dog.deadline - gim_now();
    if (dog.seconds > 0 && left <= 0) {
        gim_error error;
        gim_error_set(&error, GIM_CODE_TIMEOUT,
                      "timed out after %g seconds; the shader may have an endless loop (--timeout)",
                      dog.seconds);
        alarm(2);
        (dog.expired ? dog.expired : report)(dog.self, &error);
        gim_cleanup_before_exit();
        _exit(1);
    }
    if (dog.seconds > 0)
        uv_timer_start(timer, on_timer, (uint64_t)(left * 1000) + 1, 0);
    uv_mutex_unlock(&dog.lock);
}

static void on_rearm(uv_async_t *handle) {
    on_timer(&dog.timer);
}

static void run(void *unused) {
    uv_run(&dog.loop, UV_RUN_DEFAULT);
}

void gim_watchdog_start(bool json) {
    dog.json = json;
    uv_mutex_init(&dog.lock);
    uv_loop_init(&dog.loop);
    uv_async_init(&dog.loop, &dog.rearm, on_rearm);
    uv_timer_init(&dog.loop, &dog.timer);
    for (int i = 0; i < GIM_COUNT(SIGNALS); i++) {
        /* Under nohup, a hang-up must stay ignored. */
        struct sigaction present;
        if (SIGNALS[i] == SIGHUP && !sigaction(SIGHUP, NULL, &present) &&
            present.sa_handler == SIG_IGN)
            continue;
        uv_signal_init(&dog.loop, &dog.signals[i]);
        uv_signal_start(&dog.signals[i], on_signal, SIGNALS[i]);
    }
    uv_thread_create(&dog.thread, run, NULL);
}

void gim_watchdog_quit_with(void (*quit)(void *self), void *self) {
    uv_mutex_lock(&dog.lock);
    dog.quit = quit;
    dog.quit_self = self;
    uv_mutex_unlock(&dog.lock);
}

void gim_watchdog_arm(double seconds, void (*expired)(void *self, const gim_error *error),
                      void *self) {
    uv_mutex_lock(&dog.lock);
    bool was_armed = dog.seconds > 0 && seconds >= dog.seconds;
    dog.seconds = seconds;
    dog.deadline = gim_now() + seconds;
    dog.expired = expired;
    dog.self = self;
    uv_mutex_unlock(&dog.lock);
    /* A timer that is already running finds the later deadline by itself. */
    if (!was_armed)
        uv_async_send(&dog.rearm);
}
