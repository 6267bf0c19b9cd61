/* libgimbal: draws and inspects GLSL shaders. This header includes all the others.
 *
 * No function prints, exits or changes a setting of the process. One that can fail returns false,
 * NULL or -1 and fills in `err`, which may be NULL; unless it says otherwise, it has then changed
 * nothing but the list of diagnostics. Use a context and its shaders from one thread at a time.
 * Each call makes the context's OpenGL context current, so a program with a GL context of its own
 * must bind that again. */
#ifndef GIMBAL_H
#define GIMBAL_H

#include "camera_path.h"
#include "context.h"
#include "debug.h"
#include "draw.h"
#include "events.h"
#include "exchange.h"
#include "explore.h"
#include "export.h"
#include "expression.h"
#include "history.h"
#include "inspect.h"
#include "language.h"
#include "live.h"
#include "look.h"
#include "loop.h"
#include "page.h"
#include "refine.h"
#include "shader.h"
#include "testing.h"
#include "types.h"

#endif
