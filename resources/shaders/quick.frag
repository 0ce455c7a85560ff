in vec3 shade;
in vec2 uv;
uniform sampler2D picture;
out vec4 pixel;

void main() {
    pixel = vec4(shade, 1.0);
#ifdef STILL
    pixel.rgb *= texture(picture, uv).rgb;
#endif
}
