/* libgimbal: errors, diagnostics and values, which every other header uses. */
#ifndef GIMBAL_TYPES_H
#define GIMBAL_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(GIM_BUILDING_LIBRARY)
#define GIM_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GIM_API __attribute__((visibility("default")))
#else
#define GIM_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The broad kind of a failure. */
typedef enum {
    GIM_OK,
    GIM_ERR_SHADER,     /* the shader is not valid */
    GIM_ERR_LOOP_LIMIT, /* a loop was cut short, so the result would be wrong */
    GIM_ERR_USAGE,      /* a bad argument, option or name */
    GIM_ERR_FILE,       /* a file cannot be read, understood or written */
    GIM_ERR_LIMIT,      /* the input is past a documented limit */
    GIM_ERR_GL,         /* there is no usable OpenGL or display */
    GIM_ERR_HELPER,     /* ffmpeg is missing or failed */
} gim_status;

/* The cause of an error, a warning or a note. Each code has one status. New ones go at the end. */
typedef enum {
    GIM_CODE_NONE,
    GIM_CODE_PREPROCESSOR,    /* a bad macro or conditional, or #error */
    GIM_CODE_INCLUDE,         /* an #include that is malformed or cannot be found */
    GIM_CODE_DIRECTIVE,       /* a bad #iChannel, #iVertex or #pragma gimbal line */
    GIM_CODE_SYNTAX,          /* GLSL that does not parse */
    GIM_CODE_SEMANTIC,        /* GLSL that parses and has a wrong name or type */
    GIM_CODE_NO_ENTRY,        /* there is no mainImage or other entry point */
    GIM_CODE_INTERFACE,       /* a uniform, sampler, attribute or varying that cannot be fed */
    GIM_CODE_UNTRANSLATABLE,  /* valid GLSL that the driver or GLSL 4.10 cannot take */
    GIM_CODE_UNPORTABLE,      /* shadertoy.com would reject it */
    GIM_CODE_NO_VALUE,        /* an unused uniform, or an expression that discards */
    GIM_CODE_BAD_TEST,        /* a test that cannot be run, or that proves nothing */
    GIM_CODE_NO_TESTS,        /* there is no test to run */
    GIM_CODE_ASSERTION,       /* a value is not the expected one */
    GIM_CODE_GOLDEN_MISSING,  /* a golden image does not exist */
    GIM_CODE_GOLDEN_DIFFERS,  /* a picture is not its golden image */
    GIM_CODE_NON_FINITE,      /* an operation makes NaN or infinity */
    GIM_CODE_UNDEFINED,       /* GLSL does not define the result of a call */
    GIM_CODE_TIMEOUT,         /* the job took longer than it was allowed */
    GIM_CODE_ENDLESS_LOOP,    /* a loop ran into gimbal's limit */
    GIM_CODE_ARGUMENT,        /* a bad argument or option */
    GIM_CODE_UNKNOWN_NAME,    /* there is no pass, parameter or sampler of that name */
    GIM_CODE_UNKNOWN_SHADER,  /* a JSON file does not hold the shader that was picked */
    GIM_CODE_OVERWRITE,       /* writing would replace an input, or a file of another kind */
    GIM_CODE_INTERRUPTED,     /* the user stopped the job */
    GIM_CODE_CANNOT_READ,     /* a file is missing or unreadable */
    GIM_CODE_CANNOT_WRITE,    /* a file cannot be written */
    GIM_CODE_BAD_FILE,        /* a file is damaged, or is not of the expected kind */
    GIM_CODE_MISSING_MEDIA,   /* an input's file or device is not there */
    GIM_CODE_LIMIT,           /* the input is past a documented limit */
    GIM_CODE_NO_CONTEXT,      /* there is no usable OpenGL or display */
    GIM_CODE_UNKNOWN_DEVICE,  /* there is no device of that number */
    GIM_CODE_GL_FAILURE,      /* the driver reported an error */
    GIM_CODE_HELPER,          /* ffmpeg or a sound device is missing or failed */
    GIM_CODE_NO_EFFECT,       /* a directive does nothing where it stands */
    GIM_CODE_STAND_IN,        /* generated media replaces a missing file */
    GIM_CODE_UNSET_PARAMETER, /* a parameter has no default and was not set */
    GIM_CODE_UNFED_SAMPLER,   /* a sampler has no input */
    GIM_CODE_FIXED_CAMERA,    /* a bundle leaves out the camera's motion */
    GIM_CODE_CUT_LOOP,        /* a loop ran into the driver's limit */
    GIM_CODE_DEVICE_RESET,    /* the GPU was reset, and the context can no longer be used */
    GIM_CODE_ABANDONED,       /* a monitor ended the draw */
    GIM_CODE_BAD_HINT,        /* a parameter's range or step makes no sense */
    GIM_CODE_OTHER_HOST,      /* the file was taken to be written for another host */
    GIM_CODE_UNSUPPORTED,     /* the file needs a feature of its host that gimbal lacks */
} gim_code;

/* A plain value that owns no memory. The strings are UTF-8. Its size never changes. */
typedef struct {
    gim_status status;
    char message[1024];
    char path[1024];       /* empty when the error has no place in a file */
    int line, column;      /* from 1; 0 when unknown */
    char source_line[244]; /* the text of that line, shortened if long */
    gim_code code;
    int end_line, end_column; /* just past the last character; 0 when unknown */
} gim_error;

/* A stretch of a source file. Lines and columns count characters from 1, and 0 means unknown. The
 * end is just past the last character. The strings are never NULL. */
typedef struct {
    const char *path; /* empty when there is no file */
    int line, column, end_line, end_column;
    const char *source_line; /* the text of the first line */
} gim_range;

typedef enum { GIM_SEVERITY_ERROR, GIM_SEVERITY_WARNING, GIM_SEVERITY_NOTE } gim_severity;

/* An edit that would mend a problem: `text` in place of `range`, which may be empty. */
typedef struct {
    const char *title;
    gim_range range;
    const char *text;
} gim_fix;

/* More about a problem, such as the macro or the include that led to it. The range may have no
 * line.
 */
typedef struct {
    const char *message;
    gim_range range;
} gim_remark;

/* What it points to belongs to whatever listed it. */
typedef struct {
    gim_severity severity;
    gim_code code;
    const char *message;
    gim_range range;
    const gim_fix *fix; /* NULL if there is none */
    const gim_remark *remarks;
    size_t remark_count;
} gim_diagnostic;

typedef enum { GIM_FLOAT, GIM_INT, GIM_UINT, GIM_BOOL } gim_scalar;

/* A scalar, vector or matrix type, or an array of one. */
typedef struct {
    gim_scalar scalar;
    int rows, columns;
    int length; /* of an array; 0 for anything else */
} gim_type;

/* A scalar, vector or matrix. `data` is column-major; integers are exact. */
typedef struct {
    gim_scalar scalar;
    int rows, columns;
    double data[16];
} gim_value;

GIM_API const char *gim_version(void);
/* Releases a string that the library has handed over. */
GIM_API void gim_free(void *memory);
/* Releases a report or a list that the library has handed over, with all that it points to. */
GIM_API void gim_result_free(void *result);

/* A stable name for programs to match, such as "no-entry". */
GIM_API const char *gim_code_name(gim_code code);
GIM_API gim_status gim_code_status(gim_code code);
/* The error as a diagnostic, whose strings point into it. */
GIM_API gim_diagnostic gim_error_diagnostic(const gim_error *error, gim_severity severity);

#ifdef __cplusplus
}
#endif

#endif
