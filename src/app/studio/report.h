/* What the window tells the program that opened it. */
#pragma once

#include "gimbal/gimbal.h"
#include "studio/pixel_trace.h"

/* Each comment names the member of gim_report that the kind uses. */
typedef enum {
    GIM_REPORT_RELOAD,     /* reload: its result is on the screen */
    GIM_REPORT_ERROR,      /* error */
    GIM_REPORT_WARNING,    /* text */
    GIM_REPORT_NOTE,       /* text */
    GIM_REPORT_VIEW,       /* text: the options that reproduce the frame */
    GIM_REPORT_PARAMETERS, /* text: the options that set the parameters */
    GIM_REPORT_BINDINGS,   /* text: the options that restore the learned knobs */
    GIM_REPORT_SCREENSHOT, /* text: the path */
    GIM_REPORT_RECORDING,  /* text: the path */
    GIM_REPORT_PRESET,     /* text: the path */
    GIM_REPORT_WRITTEN,    /* text: what was written into which source files */
    GIM_REPORT_EDIT,       /* edits: the same, for the editor to do */
    GIM_REPORT_UNSAVED,    /* text: the options that restore tuning which has been dropped */
    GIM_REPORT_OPTIMIZED,  /* none: the speed passes have taken effect */
    GIM_REPORT_ADJUSTABLE, /* none: a number edit now needs no compile */
    GIM_REPORT_EXACT,      /* none: exact programs have replaced adjustable ones */
    GIM_REPORT_REFINED,    /* none: a supersampled picture is about to be shown */
    GIM_REPORT_NAN,        /* nan */
    GIM_REPORT_PIN,        /* trace: the pinned pixel's, or NULL once there is none */
    GIM_REPORT_RATE,       /* rate */
} gim_report_kind;

/* What a person is told before the report's text. */
static inline const char *gim_report_prefix(gim_report_kind kind) {
    switch (kind) {
    case GIM_REPORT_SCREENSHOT:
    case GIM_REPORT_RECORDING:
    case GIM_REPORT_PRESET:
    case GIM_REPORT_WRITTEN: return "saved ";
    case GIM_REPORT_BINDINGS: return "to restore the knobs: ";
    default: return "";
    }
}

/* Its pointers are borrowed for the call. */
typedef struct {
    gim_report_kind kind;
    union {
        const char *text;
        const gim_diagnostic *error;
        const gim_write_back *edits;
        const gim_nan_report *nan;
        const gim_pixel_trace *trace;
        struct {
            const char *path;
            bool is_good;
            bool is_compiled; /* false if adjustable programs drew it */
            double seconds;   /* since the save was noticed */
        } reload;
        struct {
            double fps, time;
            int frame, pixel_size;
        } rate;
    };
} gim_report;

typedef struct {
    void (*report)(void *self, const gim_report *report);
    void *self;
} gim_reporter;
