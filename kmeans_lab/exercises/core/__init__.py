"""The functions that the lessons build, and the mistakes that learners make in them."""
