"""A company five years old, at two sizes, and how long each call and page takes on it."""
