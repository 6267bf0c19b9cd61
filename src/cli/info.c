#include "cli/commands.h"
#include "compile/cache.h"
#include "render/tuning.h"

static json_t *describe_device(int number, gim_error *err) {
    g_autoptr(gim_gpu) gpu = gim_gpu_headless(number, err);
    if (!gpu)
        return json_pack("{siss}", "device", number, "error", err->message);
    return json_pack("{sisssssisb}", "device", number, "renderer", gpu->renderer, "version",
                     gpu->version, "max_texture_size", gpu->max_size, "speed_passes",
                     gim_tuning_is_on(gpu->quirks.tuning));
}

static json_t *describe_limits(void) {
    return json_pack("{sisisisisisisisisi}", "source_bytes", GIM_MAX_SOURCE_BYTES, "include_depth",
                     GIM_MAX_INCLUDE_DEPTH, "nesting", GIM_MAX_NESTING, "tokens", GIM_MAX_TOKENS,
                     "inlined_instructions", GIM_MAX_INLINED_SIZE, "passes", GIM_MAX_PASSES,
                     "image_side", GIM_MAX_IMAGE_SIDE, "volume_side", GIM_MAX_VOLUME_SIDE,
                     "frame_side", GIM_MAX_FRAME_SIDE);
}

static void print_text(json_t *report) {
    const json_t *devices = json_object_get(report, "devices"), *value;
    const char *key;
    printf("gimbal %s\n", gim_version());
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        if (json_object_get(device, "error"))
            gim_print_line(stdout, "device %zu: %s", i, gim_json_string(device, "error"));
        else
            gim_print_line(stdout, "device %zu: %s; OpenGL %s; textures to %d; speed passes %s", i,
                           gim_json_string(device, "renderer"), gim_json_string(device, "version"),
                           gim_json_int(device, "max_texture_size"),
                           json_is_true(json_object_get(device, "speed_passes")) ? "on" : "off");
    }
    gim_print_line(stdout, "renderer: %s", gim_json_string(report, "renderer"));
    gim_print_line(stdout, "ffmpeg: %s",
                   json_is_string(json_object_get(report, "ffmpeg"))
                       ? gim_json_string(report, "ffmpeg")
                       : "not found");
    printf("sound devices: %s\n", json_is_true(json_object_get(report, "portaudio"))
                                      ? "through PortAudio"
                                      : "not built in");
    gim_print_line(stdout, "cache: %s", gim_json_string(report, "cache"));
    json_object_foreach (json_object_get(report, "limits"), key, value)
        printf("limit on %s: %d\n", key, (int)json_integer_value(value));
}

int gim_command_info(const gim_arguments *arguments, gim_error *err) {
    int chosen;
    if (!gim_cli_device(arguments, &chosen, err))
        return -1;
    g_autoptr(json_t) devices = json_array();
    json_t *renderer = NULL;
    for (int i = 0; i < MAX(gim_headless_device_count(), 1); i++) {
        json_t *device = describe_device(i, err);
        json_array_append_new(devices, device);
        if (!renderer && (chosen < 0 || chosen == i))
            renderer = json_object_get(device, "renderer");
    }
    if (!renderer) {
        gim_gpu_free(gim_gpu_headless(chosen, err));
        return -1;
    }
    g_autofree char *ffmpeg = g_find_program_in_path("ffmpeg"), *cache = gim_cache_folder();
    g_autoptr(json_t) report =
        json_pack("{sssOsOso?sbsoso}", "version", gim_version(), "renderer", renderer, "devices",
                  devices, "ffmpeg", ffmpeg ? gim_json_text(ffmpeg) : NULL, "portaudio",
                  GIM_HAVE_PORTAUDIO, "cache", gim_json_text(cache), "limits", describe_limits());
    if (gim_argument(arguments, "json"))
        gim_print_document(report);
    else
        print_text(report);
    return 0;
}
