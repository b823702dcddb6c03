"""What the training page does: steps by hand on `tiny`, and runs on a text."""
