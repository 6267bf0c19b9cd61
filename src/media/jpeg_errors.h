/* Makes libjpeg jump back to its caller, where by default it would print and exit. */
#pragma once

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    char message[JMSG_LENGTH_MAX];
} gim_jpeg_errors;

static inline void gim_jpeg_escape(j_common_ptr codec) {
    gim_jpeg_errors *errors = (gim_jpeg_errors *)codec->err;
    errors->manager.format_message(codec, errors->message);
    longjmp(errors->escape, 1);
}

/* A file that is cut short is only a warning to libjpeg, which would fill the rest with grey. */
static inline void gim_jpeg_warn(j_common_ptr codec, int level) {
    if (level < 0 && codec->err->msg_code == JWRN_JPEG_EOF)
        gim_jpeg_escape(codec);
}

static inline struct jpeg_error_mgr *gim_jpeg_errors_init(gim_jpeg_errors *errors) {
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = gim_jpeg_escape;
    errors->manager.emit_message = gim_jpeg_warn;
    return &errors->manager;
}
