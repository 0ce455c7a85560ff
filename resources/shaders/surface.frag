in vec3 world;
in vec3 facing;
in vec3 uv_light;
flat in vec3 paint;
flat in vec3 material;
uniform sampler2D picture;
out vec4 pixel;

#ifdef BALL
// Twelve spots, at the corners of an icosahedron.
float spots(vec3 normal) {
    vec3 own = abs(normal * ball_orientation);
    vec3 near = 0.5257 * own + 0.8507 * own.zxy;
    float nearest = max(near.x, max(near.y, near.z));
    return clamp((nearest - 0.955) / max(fwidth(nearest), 1e-3) + 0.5, 0.0, 1.0);
}
#endif

void main() {
    vec3 normal = normalize(facing), colour = paint, finish = material;
    float opacity = 1.0;
#if defined(STILL)
    colour *= texture(picture, uv_light.xy).rgb;
#elif defined(SHAFT)
    colour *= fract(uv_light.y * 25.0) > 0.5 ? 0.15 : 1.0;
    opacity = COVERAGE(uv_light.x);
    finish.x = clamp(sqrt(0.5 * fwidth(uv_light.x)), finish.x, 0.5);  // so that no reflection is thinner than a pixel
#elif defined(BALL)
    colour = mix(colour, vec3(0.98, 0.56, 0.16), spots(normal));
#endif
    pixel = vec4(lit_colour(world, normal, colour, finish, uv_light.z), opacity);
}
