#include <uv.h>

#include "base/os.h"
#include "cli/commands.h"
#include "cli/json.h"
#include "cli/self_test.h"
#include "remote/midi.h"
#include "remote/osc.h"

static const gim_listed_limit LIMITS[] = {
    {.name = "source_bytes", .value = GIM_MAX_SOURCE_BYTES},
    {.name = "include_depth", .value = GIM_MAX_INCLUDE_DEPTH},
    {.name = "nesting", .value = GIM_MAX_NESTING},
    {.name = "tokens", .value = GIM_MAX_TOKENS},
    {.name = "inlined_instructions", .value = GIM_MAX_INLINED_SIZE},
    {.name = "passes", .value = GIM_MAX_PASSES},
    {.name = "image_side", .value = GIM_MAX_IMAGE_SIDE},
    {.name = "volume_side", .value = GIM_MAX_VOLUME_SIDE},
    {.name = "frame_side", .value = GIM_MAX_FRAME_SIDE},
};

/* The result's strings are kept in `strings`. */
static gim_listed_device examine_device(int number, GStringChunk *strings) {
    gim_error error;
    gim_context *context = gim_context_create(number, &error);
    if (!context)
        return (gim_listed_device){.error = g_string_chunk_insert(strings, error.message)};
    gim_device_info info = *gim_context_info(context);
    info.renderer = g_string_chunk_insert(strings, info.renderer);
    info.version = g_string_chunk_insert(strings, info.version);
    gim_context_destroy(&context);
    return (gim_listed_device){.info = info};
}

/* That of the device which the other commands would use. If there is none, opening it says why. */
static const char *find_renderer(const gim_arguments *arguments, const gim_info_summary *summary,
                                 GStringChunk *strings, gim_error *err) {
    int chosen = arguments->device.is_given ? arguments->device.value : -1;
    for (int i = 0; i < summary->device_count; i++)
        if (!summary->devices[i].error && (chosen < 0 || chosen == i))
            return summary->devices[i].info.renderer;
    gim_context *context = gim_context_create(chosen, err);
    if (!context)
        return NULL;
    const char *renderer = g_string_chunk_insert(strings, gim_context_renderer(context));
    gim_context_destroy(&context);
    return renderer;
}

static char *describe_system(void) {
    uv_utsname_t kernel = {0};
    uv_os_uname(&kernel);
    g_autofree char *name = g_get_os_info(G_OS_INFO_KEY_PRETTY_NAME);
    return g_strdup_printf("%s; %s %s; %s", name ? name : "unknown", kernel.sysname, kernel.release,
                           kernel.machine);
}

static void print_device(const gim_listed_device *device, int number) {
    const gim_device_info *info = &device->info;
    if (device->error)
        gim_print_line(stdout, "device %d: %s", number, device->error);
    else
        gim_print_line(stdout, "device %d: %s; OpenGL %s; textures to %d; speed passes %s", number,
                       info->renderer, info->version, info->max_texture_size,
                       info->has_speed_passes ? "on" : "off");
}

static void print_summary(const gim_info_summary *summary) {
    printf("gimbal %s\n", gim_version());
    gim_print_line(stdout, "system: %s", summary->system);
    for (int i = 0; i < summary->device_count; i++)
        print_device(&summary->devices[i], i);
    gim_print_line(stdout, "renderer: %s", summary->renderer);
    gim_print_line(stdout, "ffmpeg: %s", summary->ffmpeg ? summary->ffmpeg : "not found");
    printf("sound devices: %s\n", summary->has_portaudio ? "through PortAudio" : "not built in");
    printf("OSC: %s\n", summary->has_osc ? "through liblo" : "not built in");
    printf("MIDI: %s\n", summary->has_midi ? "through RtMidi" : "not built in");
    gim_print_line(stdout, "cache: %s", summary->cache);
}

static bool report(const gim_arguments *arguments, const gim_info_summary *summary,
                   gim_exit_status *status, gim_error *err) {
    if (!arguments->json && !arguments->tap)
        print_summary(summary);
    if (arguments->check)
        return gim_cli_self_test(arguments, summary, status, err);
    if (arguments->json) {
        gim_json_print(gim_info_json(summary));
        return true;
    }
    for (int i = 0; i < summary->limit_count; i++)
        printf("limit on %s: %d\n", summary->limits[i].name, summary->limits[i].value);
    return true;
}

bool gim_command_info(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    if (arguments->tap && !arguments->check)
        return gim_fail(err, GIM_CODE_ARGUMENT, "--tap needs --check");
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    int count = gim_device_count();
    /* Even with none listed, the default one may open. */
    count = MAX(count, 1);
    g_autofree gim_listed_device *devices = g_new(gim_listed_device, count);
    for (int i = 0; i < count; i++)
        devices[i] = examine_device(i, strings);
    gim_info_summary summary = {.devices = devices,
                                .device_count = count,
                                .has_portaudio = GIM_HAVE_PORTAUDIO,
                                .has_osc = gim_osc_is_built_in(),
                                .has_midi = gim_midi_is_built_in(),
                                .limits = LIMITS,
                                .limit_count = GIM_COUNT(LIMITS)};
    summary.renderer = find_renderer(arguments, &summary, strings, err);
    if (!summary.renderer)
        return false;

    g_autofree char *ffmpeg = gim_os_find_program("ffmpeg");
    char *cache = gim_compiler_cache_folder();
    summary.ffmpeg = ffmpeg;
    summary.cache = cache;
    g_autofree char *system = describe_system();
    summary.system = system;
    bool finished = report(arguments, &summary, status, err);
    gim_free(cache);
    return finished;
}
