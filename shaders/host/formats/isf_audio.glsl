// Makes an ISF audio picture from ISF_SOURCE, which has the spectrum in row 0 and the waveform in
// row 1. A column that covers several has their mean level, or the sample furthest from silence.

float isf_column(sampler2D audio) {
    float span = float(textureSize(audio, 0).x) / iResolution.x;
    int first = int(floor(gl_FragCoord.x) * span);
    int end = max(int(ceil(gl_FragCoord.x) * span), first + 1);
#ifdef ISF_SPECTRUM
    float sum = 0.0;
    for (int x = first; x < end; x++) sum += texelFetch(audio, ivec2(x, 0), 0).r;
    return sum / float(end - first);
#else
    float peak = 0.5;
    for (int x = first; x < end; x++) {
        float level = texelFetch(audio, ivec2(x, 1), 0).r;
        if (abs(level - 0.5) > abs(peak - 0.5)) peak = level;
    }
    return peak;
#endif
}

void main() { gl_FragColor = vec4(isf_column(ISF_SOURCE)); }
