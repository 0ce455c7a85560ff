"""The application, its one window, and its menus."""
