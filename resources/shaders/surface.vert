layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in vec4 finish;  // roughness, metalness, the share of the light that arrives, and glow
layout(location = 4) in vec3 place;  // on the texture, and the pose's number
out vec3 world;
out vec3 facing;
out vec3 uv_light;
flat out vec3 paint;
flat out vec3 material;

void main() {
    world = position;
    facing = normal;
    paint = colour;
    material = finish.xyw;
    uv_light = vec3(place.xy, finish.z);
#ifndef STILL
    int number = int(place.z);
    mat3 turn = turn_of(poses[number]);
    world = turn * position + poses[number].xyz;
    facing = turn * normal;
#endif
#ifdef SHAFT
    vec4 tint = shaft_tints[number - FACING];
    paint *= tint.rgb;
    material.z = abs(tint.a);
    uv_light.y *= float(tint.a < 0.0);
#endif
    gl_Position = camera * vec4(world, 1.0);
}
