"""The course's methods, run on a table that nobody has prepared for them. Lesson 11 shows it."""
