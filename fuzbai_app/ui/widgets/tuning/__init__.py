"""The parameter sliders that Play and Calibrate share."""
