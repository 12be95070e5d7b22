"""PageEntry material that knows no screen: worked examples, explained steps, exercises and labs."""
