"""What an instructor does with the lessons: copy, refresh, and derive editions of them."""
