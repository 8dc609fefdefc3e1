"""Find the numbers and times in English text, with the values that AMR gives them."""
