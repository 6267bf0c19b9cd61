/* The extensions of the files that may go with a shader, as gim_has_extension takes them. */
#pragma once

#define GIM_IMAGE_EXTENSIONS                                                                       \
    "png apng jpg jpeg jpe jfif jif pjpeg pjp webp tif tiff bmp dib tga targa hdr rgbe exr"
#define GIM_AUDIO_EXTENSIONS "mp3 wav ogg oga opus flac m4a aac aiff"
#define GIM_VIDEO_EXTENSIONS "mp4 m4v mov webm mkv ogv avi gif"
#define GIM_VERTEX_EXTENSIONS "vert vs vsh"
