"""What the command does with its options."""
