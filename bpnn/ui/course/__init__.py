"""The pages that show lessons: Course, Join a class, Teach and the Board."""
