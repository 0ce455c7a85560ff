"""What both engines share: the drives, a rolling ball, the solids and the cameras."""
