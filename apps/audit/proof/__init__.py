"""What an outsider needs to check the record. Imports no Django."""
