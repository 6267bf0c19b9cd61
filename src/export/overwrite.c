#include "export/overwrite.h"

#include "base/file.h"
#include "media/signatures.h"
#include "playback/script.h"

struct gim_read_files {
    GHashTable *paths;      /* resolved; these match files that are missing or have been replaced */
    GHashTable *identities; /* these match hard links, and names in another letter case */
};

gim_read_files *gim_read_files_new(void) {
    gim_read_files *read_files = g_new(gim_read_files, 1);
    read_files->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    read_files->identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return read_files;
}

void gim_read_files_free(gim_read_files *read_files) {
    if (!read_files)
        return;
    g_hash_table_unref(read_files->paths);
    g_hash_table_unref(read_files->identities);
    g_free(read_files);
}

void gim_read_files_add(gim_read_files *read_files, const char *path) {
    g_hash_table_add(read_files->paths, gim_file_resolve(path));
    char *identity = gim_file_identity(path);
    if (identity)
        g_hash_table_add(read_files->identities, identity);
}

bool gim_read_files_contain(const gim_read_files *read_files, const char *path) {
    g_autofree char *resolved = gim_file_resolve(path);
    if (g_hash_table_contains(read_files->paths, resolved))
        return true;
    g_autofree char *identity = gim_file_identity(path);
    return identity && g_hash_table_contains(read_files->identities, identity);
}

static bool text_matches(const char *path, const char *pattern) {
    g_autofree char *text = gim_file_read_text(path, GIM_MAX_DATA_BYTES, NULL);
    return text && g_regex_match_simple(pattern, text, G_REGEX_DOTALL, 0);
}

static bool is_shadertoy(const char *path) {
    return text_matches(path, "\\A\\s*[{[].*?\"renderpass\"");
}

/* Only a shader with an entry point counts. A file of helpers or of tests is GLSL too, but it
 * cannot be the output of an earlier `bundle`. */
static bool is_shader(const char *path) {
    return text_matches(path, "\\bmain(Image|Sound)\\b") && !is_shadertoy(path);
}

static bool is_junit(const char *path) {
    return text_matches(path, "\\A(?>\\s+|<\\?.*?\\?>|<!--.*?-->)*<testsuites?\\b");
}

static bool is_lcov(const char *path) {
    return text_matches(path, "\\A(TN|SF):");
}

/* A shader of nothing but directives would read as an events file of nothing but comments. */
static bool is_events(const char *path) {
    g_autoptr(gim_script) script = gim_script_read(path, NULL);
    return script && (script->lines->len || text_matches(path, "\\A# Replay with "));
}

/* Another web page may be somebody's own work. */
static bool is_page(const char *path) {
    enum { HEAD_SIZE = 1024 };
    g_autoptr(GBytes) head = gim_file_read_part(path, 0, HEAD_SIZE, NULL);
    return head && g_strstr_len(g_bytes_get_data(head, NULL), (gssize)g_bytes_get_size(head),
                                "<meta name=\"generator\" content=\"gimbal");
}

/* Each kind has either a signature or a function that recognises it. */
static const struct {
    const char *name;      /* for messages */
    const char *signature; /* a regular expression for the first bytes */
    bool (*recognises)(const char *path);
} KINDS[] = {
    [GIM_FILE_PNG] = {.name = "a PNG picture", .signature = GIM_PNG_SIGNATURE},
    [GIM_FILE_JPEG] = {.name = "a JPEG picture", .signature = GIM_JPEG_SIGNATURE},
    [GIM_FILE_EXR] = {.name = "an EXR picture", .signature = GIM_EXR_SIGNATURE},
    [GIM_FILE_MP4] = {.name = "an MP4 video", .signature = "\\x00...ftyp"},
    [GIM_FILE_WEBM] = {.name = "a WebM video", .signature = "\\x1A\\x45\\xDF\\xA3"},
    [GIM_FILE_MOV] = {.name = "a QuickTime video", .signature = "\\x00...(ftyp|moov|wide|mdat)"},
    [GIM_FILE_GIF] = {.name = "a GIF", .signature = GIM_GIF_SIGNATURE},
    [GIM_FILE_WAV] = {.name = "a WAV file", .signature = "RIFF....WAVE"},
    [GIM_FILE_SHADER] = {.name = "a whole shader", .recognises = is_shader},
    [GIM_FILE_SHADERTOY] = {.name = "Shadertoy JSON", .recognises = is_shadertoy},
    [GIM_FILE_JUNIT] = {.name = "a JUnit report", .recognises = is_junit},
    [GIM_FILE_EVENTS] = {.name = "an events file", .recognises = is_events},
    [GIM_FILE_LCOV] = {.name = "an lcov tracefile", .recognises = is_lcov},
    [GIM_FILE_PAGE] = {.name = "a page that gimbal wrote", .recognises = is_page},
};

/* A file that was cut short inside its signature counts too. */
static bool has_signature(GBytes *head, const char *signature) {
    g_autoptr(GRegex) regex =
        g_regex_new(signature, G_REGEX_RAW | G_REGEX_ANCHORED | G_REGEX_DOTALL, 0, NULL);
    size_t size;
    const char *bytes = g_bytes_get_data(head, &size);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match_full(regex, bytes, (gssize)size, 0, G_REGEX_MATCH_PARTIAL, &match, NULL))
        return true;
    return g_match_info_is_partial_match(match);
}

static bool refuse(const char *path, const char *reason, gim_error *err) {
    return gim_fail(err, GIM_CODE_OVERWRITE, "'%s' %s, so it was not written", path, reason);
}

static bool check_contents(const char *path, gim_file_kind kind, gim_error *err) {
    enum { MAX_SIGNATURE_SIZE = 12 };
    g_autoptr(GBytes) head = gim_file_read_part(path, 0, MAX_SIGNATURE_SIZE, err);
    if (!head)
        return false;
    if (g_bytes_get_size(head) == 0)
        return true;
    bool is_same_kind = KINDS[kind].signature ? has_signature(head, KINDS[kind].signature)
                                              : KINDS[kind].recognises(path);
    if (is_same_kind)
        return true;
    g_autofree char *reason = g_strconcat("exists and is not ", KINDS[kind].name, NULL);
    return refuse(path, reason, err);
}

static bool check_name(const char *path, gim_file_kind kind, const gim_read_files *read_files,
                       gim_error *err) {
    if (!*path)
        return gim_fail(err, GIM_CODE_ARGUMENT, "the name of a file to write is empty");
    if (read_files && gim_read_files_contain(read_files, path))
        return refuse(path, "is one of this command's inputs", err);
    if (kind != GIM_FILE_SHADER && gim_has_extension(path, GIM_GLSL_EXTENSIONS)) {
        g_autofree char *reason = g_strconcat("names a shader and not ", KINDS[kind].name, NULL);
        return refuse(path, reason, err);
    }
    return true;
}

/* For a path at which something already exists. */
static bool check_replaceable(const char *path, gim_file_kind kind, gim_error *err) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return refuse(path, "is a link to nothing", err);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return refuse(path, "is a folder", err);
    if (gim_file_is_special(path))
        return true;
    if (!check_contents(path, kind, err))
        return false;
    return gim_file_check_writable(path, err);
}

bool gim_overwrite_check(const char *path, gim_file_kind kind, const gim_read_files *read_files,
                         gim_error *err) {
    bool is_taken = gim_path_is_taken(path);
    if (kind == GIM_FILE_NEW) {
        if (is_taken)
            return gim_fail(err, GIM_CODE_CANNOT_WRITE,
                            "'%s' already exists, so nothing was written", path);
        return true;
    }
    if (!check_name(path, kind, read_files, err))
        return false;
    if (!is_taken)
        return true;
    return check_replaceable(path, kind, err);
}

bool gim_overwrite_rehearse(const char *path, gim_file_kind kind, const gim_read_files *read_files,
                            gim_error *err) {
    if (!gim_overwrite_check(path, kind, read_files, err))
        return false;
    /* Opening a pipe and closing it again would end its reader. */
    if (gim_file_is_special(path))
        return true;
    g_autoptr(gim_output) output = gim_output_open(path, err);
    return output != NULL;
}
