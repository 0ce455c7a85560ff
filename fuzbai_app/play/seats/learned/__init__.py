"""An agent whose choices are learned, over skills that are not. docs/training.md says how it plays."""
