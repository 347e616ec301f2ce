"""The speed targets, and how far a machine reaches them."""
