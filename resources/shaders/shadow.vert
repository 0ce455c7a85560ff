// Spreads a quad over the shadow that a capsule casts on the floor. present/rendering/shadows.py describes the inputs.
layout(location = 0) in vec3 one;
layout(location = 2) in vec3 other;
layout(location = 3) in vec4 capsule;
layout(location = 4) in vec3 corner;  // and the pose's number
out vec2 place;  // along and across the shadow
flat out vec4 ends;  // radius and penumbra at each
flat out vec2 length_darkness;

void main() {
    vec4 pose = poses[int(corner.z)];
    mat3 turn = turn_of(pose);
    vec3 a = turn * one + pose.xyz, b = turn * other + pose.xyz;
    vec2 heights = max(vec2(a.z, b.z), 0.0), slant = capsule.z * LAMP.xy / LAMP.z;
    vec2 from = a.xy - slant * heights.x, way = b.xy - slant * heights.y - from + vec2(1e-5, 0.0);
    vec2 penumbra = 0.001 + heights * mix(0.65, LAMP_SIZE, capsule.z);
    float nearness = mix(1.0 - smoothstep(0.012, 0.045, heights.x), 1.0, capsule.z);
    float reach = max(capsule.x + penumbra.x, capsule.y + penumbra.y) * sign(nearness), span = length(way);
    ends = vec4(capsule.x, penumbra.x, capsule.y, penumbra.y);
    length_darkness = vec2(span, capsule.w * nearness);
    place = vec2(mix(-reach, span + reach, corner.x), mix(-reach, reach, corner.y));
    gl_Position = camera * vec4(from + (place.x * way + place.y * vec2(-way.y, way.x)) / span, 0.0, 1.0);
}
