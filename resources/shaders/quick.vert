// The light of surface.frag, worked out only at the corners. Software draws a moving camera's pictures with this.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec4 finish;
layout(location = 4) in vec3 place;
out vec4 shade;  // with a texture: the light that it scales, and the sheen that it doesn't
out vec2 uv;

void main() {
#ifdef STILL
    const float TEXEL = 0.6;  // stands in for the texture, which isn't known yet
    vec3 world = position;
    vec3 lit = lit_colour(world, normal, colour * TEXEL, finish.xyw, finish.z);
    float sheen = lit_colour(world, normal, vec3(0.0), finish.xyw, finish.z).g;
    shade = vec4(max(lit * lit - sheen * sheen, 0.0) / (TEXEL * TEXEL), sheen * sheen);
#else
    vec4 pose = poses[int(place.z)];
    mat3 turn = turn_of(pose);
    vec3 world = turn * position + pose.xyz;
    shade = vec4(lit_colour(world, turn * normal, colour, finish.xyw, finish.z), 1.0);
#endif
    uv = place.xy;
    gl_Position = camera * vec4(world, 1.0);
}
