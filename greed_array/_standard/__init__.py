"""The Array API standard, by its chapters."""
