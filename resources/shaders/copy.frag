in vec2 uv;
uniform sampler2D picture;
out vec4 pixel;

void main() {
    pixel = texture(picture, uv);
}
