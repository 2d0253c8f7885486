"""Finding the formulas in a whole answer, with the words round each."""
