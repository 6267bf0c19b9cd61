// How both stages of an ISF file read pictures. The inputs are declared after this.

#define vv_FragNormCoord isf_FragNormCoord

vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 place) { return textureLod(image, place, 0.0); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel) { return IMG_NORM_PIXEL(image, pixel / IMG_SIZE(image)); }
vec4 IMG_THIS_NORM_PIXEL(sampler2D image) { return IMG_NORM_PIXEL(image, isf_FragNormCoord); }
vec4 IMG_THIS_PIXEL(sampler2D image) { return IMG_NORM_PIXEL(image, isf_FragNormCoord); }
