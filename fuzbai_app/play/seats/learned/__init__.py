"""An agent whose choices are learned, over skills that are not. docs/explanation/training.md says how it plays."""
