"""Operations on values, shared by the array's methods and the functions."""
