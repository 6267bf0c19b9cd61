#include "cli/watchdog.h"

#include <uv.h>

#include "base/cleanup.h"
#include "base/os.h"
#include "cli/arguments.h"
#include "cli/print.h"

/* How long a last report may take. Another thread may hold standard output for ever. */
enum { REPORT_SECONDS = 2 };
/* A shell gives this plus the signal's number as the status of a process that a signal ended. */
enum { SIGNAL_STATUS_BASE = 128 };

/* On Windows, libuv reports Ctrl-Break as SIGBREAK and the closing of the console as SIGHUP. */
#ifdef SIGBREAK
static const int SIGNALS[] = {SIGINT, SIGBREAK, SIGHUP};
#else
static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
#endif

static struct {
    uv_loop_t loop;
    uv_thread_t thread;
    uv_signal_t signals[G_N_ELEMENTS(SIGNALS)];
    uv_async_t rearm;
    uv_timer_t timer;
    bool as_json;

    uv_mutex_t lock; /* for what follows */
    double seconds, deadline;
    void (*expired)(void *self, const gim_error *error);
    void *self;
    void (*quit)(void *self);
    void *quit_self;
    int signal; /* the last that came */
} watchdog;

static void report(const gim_error *error) {
    /* This erases a progress bar. */
    if (gim_os_is_terminal(stderr))
        fputs("\r\033[K", stderr);
    gim_print_failure(error, watchdog.as_json);
}

/* Call it with the lock held. */
G_GNUC_NORETURN static void exit_interrupted(void) {
    gim_error error;
    gim_error_set(&error, GIM_CODE_INTERRUPTED, "interrupted; no unfinished file was kept");
    gim_cleanup_before_exit();
    gim_os_exit_within(REPORT_SECONDS);
    report(&error);
    gim_os_exit_now(SIGNAL_STATUS_BASE + watchdog.signal);
}

static void on_signal(uv_signal_t *handle, int number) {
    uv_mutex_lock(&watchdog.lock);
    watchdog.signal = number;
    if (!watchdog.quit)
        exit_interrupted();
    watchdog.quit(watchdog.quit_self);
    watchdog.quit = NULL;
    uv_mutex_unlock(&watchdog.lock);
}

void gim_watchdog_exit_interrupted(void) {
    uv_mutex_lock(&watchdog.lock);
    exit_interrupted();
}

/* The lock stays held, so the main thread stops at its next call to the watchdog. */
static void time_out(void) {
    gim_error error;
    gim_error_set(&error, GIM_CODE_TIMEOUT,
                  "timed out after %g seconds; the shader may have an endless loop (--timeout)",
                  watchdog.seconds);
    gim_os_exit_within(REPORT_SECONDS);
    if (watchdog.expired)
        watchdog.expired(watchdog.self, &error);
    else
        report(&error);
    gim_cleanup_before_exit();
    gim_os_exit_now(GIM_EXIT_FAILED);
}

static void on_timer(uv_timer_t *timer) {
    uv_mutex_lock(&watchdog.lock);
    if (watchdog.seconds > 0) {
        double left = watchdog.deadline - gim_now();
        if (left <= 0)
            time_out();
        uv_timer_start(timer, on_timer, (uint64_t)(left * 1000) + 1, 0);
    }
    uv_mutex_unlock(&watchdog.lock);
}

static void on_rearm(uv_async_t *handle) {
    on_timer(&watchdog.timer);
}

static void run(void *unused) {
    uv_run(&watchdog.loop, UV_RUN_DEFAULT);
}

static void catch_signals(void) {
    for (int i = 0; i < GIM_COUNT(SIGNALS); i++) {
        /* Under nohup, a hang-up must stay ignored. */
        if (SIGNALS[i] == SIGHUP && gim_os_ignores_hangup())
            continue;
        uv_signal_init(&watchdog.loop, &watchdog.signals[i]);
        uv_signal_start(&watchdog.signals[i], on_signal, SIGNALS[i]);
    }
}

/* Returns 0 or a libuv error code. */
static int start_thread(void) {
    int result = uv_loop_init(&watchdog.loop);
    if (result < 0)
        return result;
    result = uv_async_init(&watchdog.loop, &watchdog.rearm, on_rearm);
    if (result < 0)
        return result;
    uv_timer_init(&watchdog.loop, &watchdog.timer);
    catch_signals();
    return uv_thread_create(&watchdog.thread, run, NULL);
}

bool gim_watchdog_start(bool as_json, gim_error *err) {
    watchdog.as_json = as_json;
    uv_mutex_init(&watchdog.lock);
    int result = start_thread();
    if (result < 0)
        return gim_fail(err, GIM_CODE_LIMIT, "cannot start a thread to watch for Ctrl-C: %s",
                        uv_strerror(result));
    return true;
}

void gim_watchdog_quit_with(void (*quit)(void *self), void *self) {
    uv_mutex_lock(&watchdog.lock);
    watchdog.quit = quit;
    watchdog.quit_self = self;
    uv_mutex_unlock(&watchdog.lock);
}

void gim_watchdog_arm(double seconds, void (*expired)(void *self, const gim_error *error),
                      void *self) {
    uv_mutex_lock(&watchdog.lock);
    /* A timer that is already running finds a later deadline by itself. */
    bool timer_suffices = watchdog.seconds > 0 && seconds >= watchdog.seconds;
    watchdog.seconds = seconds;
    watchdog.deadline = gim_now() + seconds;
    watchdog.expired = expired;
    watchdog.self = self;
    uv_mutex_unlock(&watchdog.lock);
    if (!timer_suffices)
        uv_async_send(&watchdog.rearm);
}
