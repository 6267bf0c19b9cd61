#include <errno.h>
#include <signal.h>

#include "cli/commands.h"
#include "cli/driver_cache.h"
#include "cli/driver_settings.h"
#include "cli/watchdog.h"

static void print_usage(FILE *stream) {
    fputs("gimbal hosts Shadertoy-style GLSL shaders, live in a window or headless.\n\n"
          "Usage: gimbal COMMAND [OPTIONS]\n"
          "       gimbal FILE              the same as `gimbal run FILE`\n\n",
          stream);
    for (const gim_command *command = GIM_COMMANDS; command->name; command++)
        fprintf(stream, "  %-9s%-18s%s\n", command->name, command->operands, command->summary);
    fputs("\n`gimbal COMMAND --help` lists a command's options.\n", stream);
}

static const gim_command *find_command(const char *name) {
    for (const gim_command *command = GIM_COMMANDS; command->name; command++)
        if (gim_equal(command->name, name))
            return command;
    return NULL;
}

static bool check_exclusive(const gim_arguments *arguments, gim_error *err) {
    static const char *const PAIRS[][2] = {
        {"frame", "time"}, {"frames", "duration"}, {"json", "tap"}, {"orbit", "eye"}};
    for (int i = 0; i < GIM_COUNT(PAIRS); i++)
        if (gim_argument(arguments, PAIRS[i][0]) && gim_argument(arguments, PAIRS[i][1]))
            return gim_fail(err, GIM_CODE_ARGUMENT, "give --%s or --%s, not both", PAIRS[i][0],
                            PAIRS[i][1]);
    return true;
}

static int run(gim_arguments *arguments, int argc, const char **argv, gim_error *err) {
    const gim_command *command = argc > 1 ? find_command(argv[1]) : NULL;
    if (!command && argc > 1 && !strpbrk(argv[1], "./-") &&
        !g_file_test(argv[1], G_FILE_TEST_EXISTS)) {
        gim_error_set(err, GIM_CODE_ARGUMENT,
                      "'%s' is neither a command nor a file; see `gimbal --help`", argv[1]);
        return -1;
    }
    int skipped = command != NULL;
    bool helped;
    double timeout = 0;
    command = command ? command : find_command("run");
    if (!gim_arguments_parse(arguments, command, argc - skipped, argv + skipped, &helped, err) ||
        !check_exclusive(arguments, err) ||
        !gim_argument_number(arguments, "timeout", 0, 1e9, &timeout, err))
        return -1;
    if (helped)
        return 0;
    gim_driver_cache_guard();
    gim_gpu_driver_hook = gim_driver_settings_apply;
    gim_watchdog_start(gim_argument(arguments, "json"));
    gim_watchdog_arm(timeout, NULL, NULL);
    int status = command->run(arguments, err);
    gim_watchdog_arm(0, NULL, NULL);
    return status;
}

int main(int argc, const char **argv) {
    /* A closed pipe or a file size limit is then an error that can be reported. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* If the parent ignored this, ffmpeg's exit status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    if (argc == 2 && gim_one_of(argv[1], "--help -h help")) {
        print_usage(stdout);
        return 0;
    }
    if (argc == 2 && gim_one_of(argv[1], "--version -V"))
        return printf("gimbal %s\n", gim_version()) < 0;

    g_auto(gim_arguments) arguments = {0};
    gim_error error = {0};
    int status = run(&arguments, argc, argv, &error);
    if (status >= 0 && (fflush(stdout) || ferror(stdout)) && errno != EPIPE) {
        gim_error_set(&error, GIM_CODE_CANNOT_WRITE, "cannot write to standard output");
        status = -1;
    }
    if (status >= 0)
        return status;
    gim_print_failure(&error, arguments.values && gim_argument(&arguments, "json"));
    return gim_exit_status(error.status);
}
