in vec4 shade;
in vec2 uv;
uniform sampler2D picture;
out vec4 pixel;

void main() {
#ifdef STILL
    vec3 texel = texture(picture, uv).rgb;
    pixel = vec4(sqrt(shade.rgb * texel * texel + shade.a), 1.0);
#else
    pixel = vec4(shade.rgb, 1.0);
#endif
}
