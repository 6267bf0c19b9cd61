#include "base/base.h"

/* Programs that were compiled against an earlier header provide this much room. */
G_STATIC_ASSERT(sizeof(gim_error) == 2316);

static const struct {
    const char *name;
    gim_status status;
} CODES[] = {
    [GIM_CODE_NONE] = {.name = "none", .status = GIM_OK},
    [GIM_CODE_PREPROCESSOR] = {.name = "preprocessor", .status = GIM_ERR_SHADER},
    [GIM_CODE_INCLUDE] = {.name = "include", .status = GIM_ERR_SHADER},
    [GIM_CODE_DIRECTIVE] = {.name = "directive", .status = GIM_ERR_SHADER},
    [GIM_CODE_SYNTAX] = {.name = "syntax", .status = GIM_ERR_SHADER},
    [GIM_CODE_SEMANTIC] = {.name = "semantic", .status = GIM_ERR_SHADER},
    [GIM_CODE_NO_ENTRY] = {.name = "no-entry", .status = GIM_ERR_SHADER},
    [GIM_CODE_INTERFACE] = {.name = "interface", .status = GIM_ERR_SHADER},
    [GIM_CODE_UNTRANSLATABLE] = {.name = "untranslatable", .status = GIM_ERR_SHADER},
    [GIM_CODE_UNPORTABLE] = {.name = "unportable", .status = GIM_ERR_SHADER},
    [GIM_CODE_NO_VALUE] = {.name = "no-value", .status = GIM_ERR_SHADER},
    [GIM_CODE_BAD_TEST] = {.name = "bad-test", .status = GIM_ERR_SHADER},
    [GIM_CODE_NO_TESTS] = {.name = "no-tests", .status = GIM_ERR_SHADER},
    [GIM_CODE_ASSERTION] = {.name = "assertion", .status = GIM_ERR_SHADER},
    [GIM_CODE_GOLDEN_MISSING] = {.name = "golden-missing", .status = GIM_ERR_SHADER},
    [GIM_CODE_GOLDEN_DIFFERS] = {.name = "golden-differs", .status = GIM_ERR_SHADER},
    [GIM_CODE_NON_FINITE] = {.name = "non-finite", .status = GIM_ERR_SHADER},
    [GIM_CODE_UNDEFINED] = {.name = "undefined", .status = GIM_ERR_SHADER},
    [GIM_CODE_TIMEOUT] = {.name = "timeout", .status = GIM_ERR_SHADER},
    [GIM_CODE_ENDLESS_LOOP] = {.name = "endless-loop", .status = GIM_ERR_LOOP_LIMIT},
    [GIM_CODE_ARGUMENT] = {.name = "argument", .status = GIM_ERR_USAGE},
    [GIM_CODE_UNKNOWN_NAME] = {.name = "unknown-name", .status = GIM_ERR_USAGE},
    [GIM_CODE_UNKNOWN_SHADER] = {.name = "unknown-shader", .status = GIM_ERR_USAGE},
    [GIM_CODE_OVERWRITE] = {.name = "overwrite", .status = GIM_ERR_USAGE},
    [GIM_CODE_INTERRUPTED] = {.name = "interrupted", .status = GIM_ERR_USAGE},
    [GIM_CODE_CANNOT_READ] = {.name = "cannot-read", .status = GIM_ERR_FILE},
    [GIM_CODE_CANNOT_WRITE] = {.name = "cannot-write", .status = GIM_ERR_FILE},
    [GIM_CODE_BAD_FILE] = {.name = "bad-file", .status = GIM_ERR_FILE},
    [GIM_CODE_MISSING_MEDIA] = {.name = "missing-media", .status = GIM_ERR_FILE},
    [GIM_CODE_LIMIT] = {.name = "limit", .status = GIM_ERR_LIMIT},
    [GIM_CODE_NO_CONTEXT] = {.name = "no-context", .status = GIM_ERR_GL},
    [GIM_CODE_UNKNOWN_DEVICE] = {.name = "unknown-device", .status = GIM_ERR_GL},
    [GIM_CODE_GL_FAILURE] = {.name = "gl-failure", .status = GIM_ERR_GL},
    [GIM_CODE_HELPER] = {.name = "helper", .status = GIM_ERR_HELPER},
    [GIM_CODE_NO_EFFECT] = {.name = "no-effect", .status = GIM_OK},
    [GIM_CODE_STAND_IN] = {.name = "stand-in", .status = GIM_OK},
    [GIM_CODE_UNSET_PARAMETER] = {.name = "unset-parameter", .status = GIM_OK},
    [GIM_CODE_UNFED_SAMPLER] = {.name = "unfed-sampler", .status = GIM_OK},
    [GIM_CODE_FIXED_CAMERA] = {.name = "fixed-camera", .status = GIM_OK},
    [GIM_CODE_CUT_LOOP] = {.name = "cut-loop", .status = GIM_ERR_LOOP_LIMIT},
    [GIM_CODE_DEVICE_RESET] = {.name = "device-reset", .status = GIM_ERR_GL},
    [GIM_CODE_ABANDONED] = {.name = "abandoned", .status = GIM_ERR_USAGE},
    [GIM_CODE_BAD_HINT] = {.name = "bad-hint", .status = GIM_OK},
    [GIM_CODE_OTHER_HOST] = {.name = "other-host", .status = GIM_OK},
    [GIM_CODE_UNSUPPORTED] = {.name = "unsupported", .status = GIM_ERR_SHADER},
};

static bool is_known(gim_code code) {
    return (size_t)code < G_N_ELEMENTS(CODES);
}

const char *gim_code_name(gim_code code) {
    return CODES[is_known(code) ? code : GIM_CODE_NONE].name;
}

gim_status gim_code_status(gim_code code) {
    return CODES[is_known(code) ? code : GIM_CODE_NONE].status;
}

gim_diagnostic gim_error_diagnostic(const gim_error *error, gim_severity severity) {
    return (gim_diagnostic){.severity = severity,
                            .code = error->code,
                            .message = error->message,
                            .range = {.path = error->path,
                                      .line = error->line,
                                      .column = error->column,
                                      .end_line = error->end_line,
                                      .end_column = error->end_column,
                                      .source_line = error->source_line}};
}

void gim_error_set(gim_error *err, gim_code code, const char *format, ...) {
    if (!err)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    *err = (gim_error){.status = gim_code_status(code), .code = code};
    gim_copy_text(err->message, sizeof err->message, message);
}

void gim_error_set_range(gim_error *err, const gim_range *range) {
    if (!err)
        return;
    gim_copy_text(err->path, sizeof err->path, range->path);
    gim_copy_text(err->source_line, sizeof err->source_line, range->source_line);
    err->line = range->line;
    err->column = range->column;
    err->end_line = range->end_line;
    err->end_column = range->end_column;
}

void gim_error_prefix(gim_error *err, const char *context) {
    if (!err)
        return;
    g_autofree char *message = g_strconcat(context, ": ", err->message, NULL);
    gim_copy_text(err->message, sizeof err->message, message);
}
