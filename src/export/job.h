/* Telling the frames of one export from those of another. Each picture carries a label in its
 * metadata, which names the job and the frame. */
#pragma once

#include "export/export.h"

/* A digest of all that decides a frame's pixels: the version, the contents of the shader's files,
 * and the settings. It leaves out where the files are, the machine, and which frames are wanted, so
 * every shard of a job has the same. */
char *gim_job_fingerprint(const gim_export *job);

/* Sets `*is_done` if the frame's file is there and whole. Fails if another job made that file. */
bool gim_job_check_frame(const gim_destination *destination, int frame, bool *is_done,
                         gim_error *err);
