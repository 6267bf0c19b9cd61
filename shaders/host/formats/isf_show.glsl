// Stretches an ISF file's last target, ISF_SOURCE, over the frame.
void main() { gl_FragColor = texture(ISF_SOURCE, gl_FragCoord.xy / iResolution.xy); }
