"""The exercises that end the lessons. Every module here is loaded automatically."""
