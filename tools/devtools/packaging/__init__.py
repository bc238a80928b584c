"""What an installed gyre is made of."""
