/* Finding the *.test.glsl files that a command line names. */
#pragma once

#include "base/base.h"

/* Adds to `files`, sorted, each of `paths` that is a file and the tests under each that is a
 * folder. With no paths it searches the working folder. `searched` gets the paths and, ending in a
 * slash, every folder. Finding none is an error. After an error the other paths are still searched.
 * Both arrays must free their strings. */
bool gim_find_test_files(const GPtrArray *paths, GPtrArray *files, GPtrArray *searched,
                         gim_error *err);
