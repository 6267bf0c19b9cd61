// Comes after a gl-transitions file.
void main() { gl_FragColor = transition(gl_FragCoord.xy / iResolution.xy); }
