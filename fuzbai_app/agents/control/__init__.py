"""A person's skills with the ball: stopping, holding, moving, aiming and kicking it."""
