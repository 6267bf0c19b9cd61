// Copies the picture to a web page's canvas, which has the same size.
precision highp float;
uniform highp sampler2D picture;
out vec4 color;

void main() { color = vec4(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, 1); }
