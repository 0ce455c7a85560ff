"""What a rod can do with the ball and without it. Every agent and a person's assist call these."""
