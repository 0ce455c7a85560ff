"""What a rod can do with the ball and without it. Every built-in agent and a person's assist call these.

`ahead` is how far the ball is in front of a rod's axis, and an offset is how far it is beside a foot's middle, toward
+y. Both are in metres. A positive angle has the feet back. The numbers were measured or tuned in the simulator.
"""
