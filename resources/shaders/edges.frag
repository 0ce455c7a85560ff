// Smooths an edge by averaging along it, as FXAA does (Lottes, 2009).
in vec2 uv;
uniform sampler2D picture;
out vec4 pixel;

const float LEAST_CONTRAST = 0.07;

float brightness(ivec2 texel, ivec2 last) {
    return dot(texelFetch(picture, clamp(texel, ivec2(0), last), 0).rgb, vec3(0.5, 0.3, 0.2));
}

void main() {
    ivec2 size = textureSize(picture, 0), texel = ivec2(uv * vec2(size)), last = size - 1;
    vec2 slope = vec2(
        brightness(texel + ivec2(1, 1), last) - brightness(texel - ivec2(1, 1), last),
        brightness(texel + ivec2(-1, 1), last) - brightness(texel - ivec2(-1, 1), last)
    );
    if (max(abs(slope.x), abs(slope.y)) < LEAST_CONTRAST) discard;
    vec2 along = normalize(vec2(slope.x + slope.y, slope.y - slope.x)) * 0.75 / vec2(size);
    pixel = 0.5 * (textureLod(picture, uv + along, 0.0) + textureLod(picture, uv - along, 0.0));
}
