"""What was typed: its operators, words and spans."""
