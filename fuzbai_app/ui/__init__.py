"""The window. The only place with Qt, OpenGL and SDL."""
